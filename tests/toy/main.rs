//! Where the toy game in this folder appears, with nothing but one line added outside it:
//! `cargo test --features toy-game --test toy`.

#![cfg(feature = "toy-game")]

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

fn run(home: &TempDir, arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cabinet"));
    command.args(arguments.split(' ')).current_dir(home).env("XDG_RUNTIME_DIR", home.path());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn lines(home: &TempDir, arguments: &str) -> Vec<Value> {
    run(home, arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn play(home: &TempDir, script: &str) {
    fs::write(home.path().join("test.script"), script.replace("; ", "\n")).unwrap();
    run(home, "script test.script --data data");
}

#[test]
fn the_toy_game_is_on_the_menu_with_a_table_and_a_replay_for_each_mode() {
    let home = TempDir::new().unwrap();
    for mode in ["start", "sprint"] {
        play(&home, &format!("press start; tap toy; bot casual; tap {mode}; until toy.over"));
    }
    let scores = lines(&home, "scores --json --data data");
    assert_eq!([&scores[0]["mode"], &scores[1]["mode"]], ["classic", "sprint"]);
    for score in &scores {
        assert!(score["game"] == "toy" && score["rank"] == 1);
        run(&home, &format!("script data/replays/{}", score["replay"].as_str().unwrap()));
    }
    let demo = "set cabinet.games toy; until attract.demo; expect demo.champion ---";
    play(&home, &format!("{demo}; expect demo.game toy"));

    assert!(run(&home, "scores remove toy 1 --mode sprint --data data").contains("toy, sprint"));
    assert_eq!(lines(&home, "scores --json --data data"), scores[..1]);
    assert_eq!(run(&home, "scores --json --mode sprint --data data"), "");
}

#[test]
fn the_toy_game_has_a_demo_after_the_others() {
    play(&TempDir::new().unwrap(), "until attract.demo; wait 61s; expect demo.game toy");
}

#[test]
fn the_toy_game_has_keys_words_and_music_and_can_be_tuned() {
    let home = TempDir::new().unwrap();
    run(&home, "config set toy.sprint_length 7s --config toy.toml");
    assert_eq!(run(&home, "config get sound.playlists.toy --config toy.toml"), "[\"toy\"]\n");
    assert!(run(&home, "words de").contains("Sterne"));
    assert!(run(&home, "play --list --config toy.toml").contains("toy-catch"));
    let forecasts = lines(&home, "tune toy --mode sprint --json --config toy.toml");
    assert!(forecasts.len() == 4 && forecasts.iter().all(|line| line["median_s"] == 7));
    assert!(run(&home, "tune toy --target 30s --config toy.toml").contains("[toy]\nstars = "));
}

#[test]
fn the_toy_game_is_in_the_gallery() {
    let written = run(&TempDir::new().unwrap(), "gallery out --still --size 200x120");
    for screen in ["start", "play", "over", "sprint"] {
        assert!(written.contains(&format!("toy-{screen}.png")));
    }
}
