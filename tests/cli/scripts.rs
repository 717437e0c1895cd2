//! `cabinet script`, and the scripts in `tests/scripts`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;

use crate::{cabinet, run};

pub fn state_after(flags: &[&str], script: &str) -> Value {
    let outcome = run(&[&["script"], flags].concat(), &format!("{script}\nstate"));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn every_script_passes() {
    let mut count = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts")).unwrap() {
        let outcome = run(&["script", entry.unwrap().path().to_str().unwrap()], "");
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        count += 1;
    }
    assert!(count >= 16);
}

#[test]
fn the_same_seed_and_script_give_the_same_state_and_pixels_however_time_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    let look = |seed, waits: &str| {
        let file = folder.path().join("look.png");
        let script = format!("{waits}\nscreenshot {}", file.display());
        let state = state_after(&["--seed", seed, "--size", "320x240"], &script);
        (state, fs::read(file).unwrap())
    };
    let glance =
        format!("wait 7s\nscreenshot {}\nwait 5s", folder.path().join("glance.png").display());
    assert!(look("1", "wait 12s") == look("1", &glance));
    assert!(look("1", "wait 12s") == look("2", "seed 1\nwait 12s"));
    assert!(look("1", "wait 12s").0 != look("2", "wait 12s").0);
}

#[test]
fn another_program_can_play_through_a_pipe() {
    let mut child =
        cabinet().arg("script").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |lines: &str| -> Value {
        writeln!(input, "{lines}\nstate").unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };

    // Waits for two moles at once, and lands a finger on each.
    ask("set moles.hits_per_level 1\nset moles.up_time 5s\npress start\ntap moles\ntap start");
    for moles in [1, 2] {
        let holes = loop {
            let state = ask("wait 50ms");
            let up: Vec<_> = state["moles"]["holes"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|hole| hole["up"] == true)
                .cloned()
                .collect();
            if up.len() == moles {
                break up;
            }
        };
        for (finger, hole) in holes.iter().enumerate() {
            ask(&format!("touch {} down {} {}", moles + finger, hole["x"], hole["y"]));
        }
    }
    // Those fingers rest where they are, and hit nothing more.
    let state = ask("wait 30s");
    assert_eq!(state["moles"]["hits"], 3);
    assert!(state["moles"]["misses"].as_u64() > Some(9));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_line_exits_1_and_names_the_line_the_cause_and_the_cure() {
    for (line, expected) in [
        ("wiat 1s", "did you mean `wait`?"),
        ("wait 30", "30s"),
        ("wait", "`wait 1.5s`"),
        ("press fire", "up, down, left, right, start, back, coin, service"),
        ("key f13", "a-z"),
        ("tap 800 10", "x runs from 0 to 799"),
        ("tap pinball", "it has snake, labyrinth, moles"),
        ("touch 1 up", "touch 1 down X Y"),
        ("switches 2", "such as 0110"),
        ("size 0x0", "such as 800x480"),
        ("seed 4", "must come before"),
        ("set snake.stpe 1s", "step"),
        ("set snake.step 0ms", "10ms"),
        ("expect screen moles.play", "expected screen to be moles.play, but it is menu"),
        ("expect moles.hits 3", "the state has no moles.hits"),
        ("screenshot /nowhere/at/all.png", "folder exists"),
        ("replay 9 snake", "version 1"),
        (&"x".repeat(8193), "longer than 8192 bytes"),
    ] {
        let outcome = run(&["script"], &format!("# a comment\npress start\n{line}\nstate\n"));
        assert_eq!((outcome.status, outcome.stdout.as_str()), (1, ""), "{line}");
        assert!(
            outcome.stderr.contains("line 3") && outcome.stderr.contains(expected),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_script_may_have_a_byte_order_mark_crlf_tabs_and_a_quoted_hash() {
    let script = "\u{feff}set cabinet.name \"Joe's #1\" # the best\r\n\tpress\tstart # go\r\n";
    assert_eq!(state_after(&[], script)["screen"], "menu");
}

#[test]
fn a_board_too_fine_for_the_screen_is_refused_as_check_refuses_it() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("fine.toml");
    fs::write(&config, "snake.columns = 90").unwrap();
    let flags = ["script", "--config", config.to_str().unwrap(), "--size", "320x240"];
    for (flags, script) in [
        (&flags[..], ""),
        (&flags, "press start"),
        (&flags[..3], "press start\nsize 320x240\npress start"),
        (&flags[..1], "set snake.rows 90"),
    ] {
        let outcome = run(flags, script);
        assert!(
            outcome.status == 1 && outcome.stderr.contains("90 cells are too fine"),
            "{script}"
        );
    }
    state_after(&flags[1..], "size 800x480");
    state_after(&[], "press start\nset snake.rows 90\nsize 480x800");
}

#[test]
fn a_wrong_flag_exits_2_and_a_missing_file_exits_1() {
    assert_eq!(run(&["script", "--size", "big"], "").status, 2);
    let outcome = run(&["script", "no-such.script"], "");
    assert!(outcome.status == 1 && outcome.stderr.contains("no-such.script"));
}

#[test]
fn a_kept_record_is_listed_shown_in_attract_mode_and_replayed_to_the_same_score() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().to_str().unwrap();
    let played = include_str!("../scripts/snake-by-keyboard.script");
    state_after(&["--data", data], played);

    let listed: Value =
        serde_json::from_str(&run(&["scores", "--json", "--data", data], "").stdout).unwrap();
    assert_eq!(
        (&listed["game"], &listed["rank"], &listed["initials"]),
        (&"snake".into(), &1.into(), &"ZOE".into())
    );
    assert_eq!(state_after(&["--data", data], "until attract.demo")["demo"]["champion"], "ZOE");

    let replay = fs::read_dir(folder.path().join("replays")).unwrap().next().unwrap().unwrap();
    assert_eq!(
        state_after(&[], &fs::read_to_string(replay.path()).unwrap())["score"],
        listed["score"]
    );
}
