//! The binary as its users meet it. One test program holds every module, because each would
//! otherwise be linked on its own.

mod backup;
mod config;
mod controls;
mod daemon;
mod devices;
mod gallery;
mod languages;
mod look;
mod month;
mod owner;
mod released;
mod scripts;
mod sound;
mod tune;

use std::io::Write;
use std::process::{Command, Output, Stdio};

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("it was killed by a signal"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

/// Out of reach of any simulator that the developer has running, and of their systemd.
pub fn cabinet() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cabinet"));
    command.env("XDG_RUNTIME_DIR", env!("CARGO_TARGET_TMPDIR"));
    command.env_remove("NOTIFY_SOCKET").env_remove("JOURNAL_STREAM");
    command
}

/// Runs `cabinet` to its end with `input` on standard input.
pub fn run(arguments: &[&str], input: &str) -> Outcome {
    let mut child = cabinet()
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
    // The command may stop reading early, or fill its output pipe before it has read everything.
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    child.wait_with_output().unwrap().into()
}

/// The objects that a successful command prints, one a line.
pub fn json_lines(arguments: &[&str]) -> Vec<serde_json::Value> {
    let outcome = run(arguments, "");
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
