//! `inputs`, `run` and `doctor`, as far as they go with no devices. The rest is in tests/vm.
//! The recordings here are synthetic.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, cabinet, run};

/// A multitouch panel whose axes run from 100 to 1100, tapped once.
const TAP: &str = "# EVEMU 1.3
N: Synthetic #1 panel
I: 0018 0000 0000 0000
P: 02 00 00 00 00 00 00 00
B: 03 00 00 00 00 00 80 60 02
A: 2f 0 9 0 0 0
A: 35 100 1100 0 0 0
A: 36 100 1100 0 0 0
A: 39 0 65535 0 0 0
E: 1700000000.000000 0003 0039 0007\t# EV_ABS / ABS_MT_TRACKING_ID 7
E: 1700000000.000000 0003 0035 0350
E: 1700000000.000000 0003 0036 0600
E: 1700000000.000250 0000 0000 0000
E: 1700000001.250000 0003 0039 -001
E: 1700000001.250000 0000 0000 0000
";

/// A keyboard on which Enter is pressed.
const ENTER: &str = "N: Synthetic keyboard
B: 01 fe ff ff ff ff ff ff ff
E: 0.500000 0001 001c 0001
E: 0.500000 0000 0000 0000
";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn file(&self, name: &str, text: &str) -> String {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    /// The command with paths of its own. It is kept off this machine's pins and speaker.
    fn command(&self, name: &str, config: &str) -> Vec<String> {
        let config = format!("gpio.driver = 'off'\nsound.device = 'absent'\n{config}");
        let (config, data) = (self.file("cabinet.toml", &config), self.path("data"));
        [name, "--config", &config, "--data", &data, "--socket", &self.path("socket")]
            .map(String::from)
            .into()
    }
}

fn run_owned(arguments: &[String]) -> Outcome {
    run(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), "")
}

fn decode(recording: &str, flags: &[&str]) -> Outcome {
    let folder = Folder::new();
    run(&[&["inputs", "--from", &folder.file("test.evemu", recording)], flags].concat(), "")
}

fn objects(outcome: &Outcome) -> Vec<Value> {
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_recordings_touches_are_scaled_to_the_size_asked_for() {
    assert_eq!(
        objects(&decode(TAP, &["--json", "--size", "480x320"])),
        [
            json!({"t": 0.00025, "touch": "down", "x": 120, "y": 160, "finger": 0}),
            json!({"t": 1.25, "touch": "up", "x": 120, "y": 160, "finger": 0}),
        ]
    );
}

#[test]
fn a_recording_is_decoded_under_the_config_named() {
    let folder = Folder::new();
    let config = folder.file("cabinet.toml", "touch.invert_x = true\nkeys.coin = ['KEY_ENTER']");
    assert!(decode(TAP, &["--config", &config]).stdout.contains("touch down at 600, 240"));
    assert_eq!(decode(ENTER, &["--config", &config]).stdout.trim(), "0.000  coin pressed");
}

#[test]
fn a_key_is_shown_with_the_control_that_it_works() {
    assert_eq!(
        objects(&decode(ENTER, &["--json"])),
        [json!({"t": 0.0, "control": "start", "pressed": true, "key": "enter"})]
    );
}

#[test]
fn the_second_players_control_is_marked() {
    let folder = Folder::new();
    let config = folder.file("cabinet.toml", "keys.player2.start = ['KEY_ENTER']");
    let words = decode(ENTER, &["--config", &config]).stdout;
    assert_eq!(words.trim(), "0.000  start pressed (player 2)");
    assert_eq!(
        objects(&decode(ENTER, &["--json", "--config", &config])),
        [json!({"t": 0.0, "control": "start", "pressed": true, "player": 2})]
    );
}

#[test]
fn what_is_not_a_recording_is_refused_with_the_cause_and_the_cure() {
    let torn = TAP.replace("0035 0350", "0035");
    for (text, cause) in [(&*torn, "line 11: expected E:"), ("hello", "line 1"), ("", "no device")]
    {
        let Outcome { status, stdout, stderr } = decode(text, &[]);
        assert_eq!((status, &*stdout), (1, ""));
        assert!(stderr.contains(cause) && stderr.contains("evemu-record"), "{stderr}");
    }
    assert!(run(&["inputs", "--from", "/dev/zero"], "").stderr.contains("over 64 MiB"));
    assert_eq!(decode(TAP, &["--size", "wide"]).status, 2);
}

#[test]
fn run_refuses_a_path_that_is_not_a_framebuffer() {
    for path in ["/dev/null", "/no/such/screen"] {
        let folder = Folder::new();
        let outcome = run_owned(&folder.command("run", &format!("display.device = '{path}'")));
        assert_eq!(outcome.status, 1);
        assert!(outcome.stderr.contains(&format!("\"{path}\", which is not a framebuffer")));
    }
}

#[test]
fn run_waits_for_a_missing_screen_and_answers_meanwhile() {
    let folder = Folder::new();
    let arguments = folder.command("run", "display.device = '/dev/fb31'");
    let mut daemon = cabinet().args(arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(daemon.stderr.take().unwrap()).lines().map(Result::unwrap);
    let warning = log.find(|line| line.contains("waiting for"));
    let status = run(&["status", "--json", "--socket", &folder.path("socket")], "");
    daemon.kill().unwrap();
    daemon.wait().unwrap();
    let warning = warning.unwrap();
    assert!(warning.contains("cabinet sim") || warning.contains("display.device auto"));
    assert!(status.stdout.contains("/dev/fb31"), "{}", status.stderr);
}

#[test]
fn the_doctor_shows_a_bad_config_and_fails() {
    let folder = Folder::new();
    let outcome = run_owned(&folder.command("doctor", "display.device = 7"));
    assert_eq!(outcome.status, 1);
    for words in ["FAULT config", "display.device = 7", "sudoedit", "storage"] {
        assert!(outcome.stdout.contains(words), "{}", outcome.stdout);
    }
}
