//! The recordings in tests/cases/devices, and `map`. Each was written from a public report's facts.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Outcome, run};

fn recording(name: &str) -> String {
    format!("{}/tests/cases/devices/{name}.evemu", env!("CARGO_MANIFEST_DIR"))
}

struct Config(TempDir);

impl Config {
    fn new(text: &str) -> Self {
        let config = Self(TempDir::new().unwrap());
        fs::write(config.path("cabinet.toml"), text).unwrap();
        config
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        let (config, socket) = (self.path("cabinet.toml"), self.path("socket"));
        run(&[arguments, &["--config", &config, "--socket", &socket]].concat(), "")
    }

    /// What kind of device it is, and each press and each place that a finger comes to.
    fn decode(&self, name: &str) -> (String, String) {
        let Outcome { stdout, stderr, .. } =
            self.run(&["inputs", "--json", "--from", &recording(name)]);
        let word = |input: Value| match input.get("key").or(input.get("control")) {
            Some(name) => (input["pressed"] == true).then(|| name.as_str().unwrap().to_owned()),
            None => (input["touch"] != "up").then(|| format!("{},{}", input["x"], input["y"])),
        };
        let words: Vec<_> = stdout.lines().filter_map(|line| word(line.parse().unwrap())).collect();
        (stderr.split(" \"").next().unwrap().to_owned(), words.join(" "))
    }
}

#[test]
fn each_recording_gives_its_right_result() {
    let turned =
        "[keys]\nup = ['-ABS_X']\nright = ['-ABS_Y']\ndown = ['+ABS_X']\nleft = ['+ABS_Y']";
    let drag = "440,200 426,200 412,201 398,201 384,202 356,203 342,203 328,204 314,204 300,205";
    for (name, config, kind, heard) in [
        ("hdmi-cec", "", "remote control", "up start back"),
        ("zero-delay-start", "", "gamepad", "start"),
        ("stick-turned", turned, "gamepad", "up right down left"),
        ("corner-spike", "", "multitouch screen", drag),
        ("badge-reader", "", "keyboard", ""),
        ("badge-reader", "keys.coin = ['KEY_0']", "keyboard", ""),
        ("qwertz", "keys.layout = 'de'", "keyboard", "z o y"),
        ("qwertz", "keys.layout = 'us'", "keyboard", "y o z"),
        ("ranges-exchanged", "", "multitouch screen", "33,12 799,13 799,276 36,274 666,144"),
    ] {
        assert_eq!(Config::new(config).decode(name), (kind.into(), heard.into()), "{name}");
    }
}

#[test]
fn map_learns_a_turned_stick_and_keeps_the_rest_of_the_file() {
    let config =
        Config::new("# Mine\n[keys]\nstart = ['BTN_TOP', '-ABS_X'] # red\nup = ['KEY_Z']\n");
    let outcome = config.run(&["map", "--from", &recording("stick-turned")]);
    assert!(
        outcome.stderr.contains("Player 1: up?\n  -ABS_X\nPlayer 1: down?"),
        "{}",
        outcome.stderr
    );
    assert_eq!(config.decode("stick-turned").1, "up down left right");
    let file = fs::read_to_string(config.path("cabinet.toml")).unwrap();
    assert!(file.starts_with("# Mine\n[keys]\nstart = [\"BTN_TOP\"] # red\n"), "{file}");

    let outcome = config.run(&["map", "--from", &recording("corner-spike")]);
    assert!(outcome.status == 1 && outcome.stderr.contains("nothing was pressed"));
    assert_eq!(fs::read_to_string(config.path("cabinet.toml")).unwrap(), file);
}

#[test]
fn an_axis_is_set_as_it_is_typed_and_needs_its_side() {
    let config = Config::new("keys.player2.down = ['-ABS_X']");
    assert_eq!(config.run(&["config", "set", "keys.up", "-ABS_X", "abs_hat0y-"]).status, 0);
    assert_eq!(config.run(&["config", "get", "keys.up"]).stdout, "[\"-ABS_X\", \"-ABS_HAT0Y\"]\n");
    assert!(config.run(&["config", "set", "keys.down", "ABS_X"]).stderr.contains("needs its side"));
    assert!(config.run(&["config", "set", "keys.down", "-ABS_X"]).stderr.contains("used twice"));
}

#[test]
fn a_bug_report_has_every_part_and_none_of_the_owners_words() {
    let config = Config::new(
        "cabinet.name = 'Zebedee Arms' # ring Quentin\ncabinet.logo = '/srv/quentin/my logo.png'\n\
         gpio.driver = 'off'\nsound.device = 'absent'\nsound.tracks.zebedee = 'quentin.ogg'\n\
         snake.lives = 3\n[[schedule]]\nwhen = 'Sa'\nset = { 'scores.event' = 'Zebedee Cup' }",
    );
    let warning = "2026-03-01 09:00 cabinet.name was \"Quentin Inn\"; 192.0.2.7 is far away";
    fs::write(config.path("warnings.log"), warning).unwrap();
    let (data, archive) = (config.path(""), config.path("report.tar.gz"));
    assert_eq!(config.run(&["doctor", "--data", &data, "--report", &archive]).status, 0);
    let tar = |flags| std::process::Command::new("tar").args([flags, &*archive]).output().unwrap();
    let [names, text] = ["tzf", "xzOf"].map(|flags| String::from_utf8(tar(flags).stdout).unwrap());
    assert_eq!(names.lines().count(), 7);
    for kept in ["Kernel: ", "\"lives\": 3", "frame_time_us", "is far away", "FAULT sound"] {
        assert!(text.contains(kept), "{kept} in {text}");
    }
    for private in ["zebedee", "quentin", "192.0.2.7"] {
        assert!(!text.to_lowercase().contains(private), "{private} in {text}");
    }
}
