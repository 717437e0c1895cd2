//! The main loop and its clients, met through `cabinet sim`.

mod backup;
mod losses;
mod money;
mod monitoring;
mod panics;
mod reloading;
mod scores;
mod service;
mod slides;
mod socket;
mod terminal;
mod web;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Outcome;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

#[track_caller]
fn eventually(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < TIMEOUT, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A user's home, which is also the folder that their commands run in.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self::with_config("")
    }

    /// No screen times out under a test, however slow the machine.
    fn with_config(text: &str) -> Self {
        let home = Self(TempDir::new().unwrap());
        fs::create_dir(home.path("config")).unwrap();
        home.save_config(&format!("{text}\n[timings]\nmenu_idle = '1h'\ngame_idle = '1h'\n"));
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Saves by renaming, as vim does.
    fn save_config(&self, text: &str) {
        fs::write(self.path("config/new"), text).unwrap();
        fs::rename(self.path("config/new"), self.path("config/cabinet.toml")).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = crate::cabinet();
        command.args(arguments.split(' ')).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("HOME", self.0.path()).env("XDG_RUNTIME_DIR", self.0.path());
        command.env_remove("XDG_DATA_HOME");
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    fn fails(&self, arguments: &str, saying: &str) {
        let outcome = self.run(arguments);
        assert!(outcome.stderr.contains(saying), "{}", outcome.stderr);
        assert_eq!(outcome.status, 1);
    }

    fn sim(&self) -> Server {
        self.start(&mut self.command("sim --port 0"))
    }

    /// Starts a command that prints an address.
    fn start(&self, command: &mut Command) -> Server {
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        let mut process = Process(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let line = BufReader::new(process.0.stdout.take().unwrap()).lines().next();
        Server { process, address: line.unwrap_or_else(|| panic!("{}", self.log())).unwrap() }
    }

    fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }

    fn connect(&self) -> UnixStream {
        let stream = UnixStream::connect(self.path("cabinet/control.sock")).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream
    }

    fn ask(&self, request: &str) -> (UnixStream, Value) {
        let mut stream = self.connect();
        // In one piece, since the cabinet hangs up as soon as a request is too long.
        stream.write_all(format!("{request}\n").as_bytes()).unwrap();
        let answer = BufReader::new(&stream).lines().next().unwrap().unwrap();
        (stream, serde_json::from_str(&answer).unwrap())
    }

    fn status(&self) -> Value {
        self.ask(r#"{"version":1,"request":"status"}"#).1["ok"].take()
    }

    #[track_caller]
    fn reaches(&self, screen: &str) {
        eventually(|| self.status()["screen"] == screen);
    }

    fn player(&self) -> Player {
        Player(self.ask(r#"{"version":1,"request":"watch"}"#).0)
    }
}

struct Player(UnixStream);

impl Player {
    fn act(&mut self, action: Value) {
        writeln!(self.0, "{}", json!({ "act": action })).unwrap();
    }

    fn press(&mut self, control: &str) {
        for pressed in [true, false] {
            self.act(json!({ "control": control, "pressed": pressed }));
        }
    }

    fn tap(&mut self, x: &Value, y: &Value) {
        for phase in ["down", "up"] {
            self.act(json!({ "touch": phase, "finger": 0, "x": x, "y": y }));
        }
    }
}

struct Server {
    process: Process,
    address: String,
}

/// Dropping it is a power cut.
struct Process(Child);

impl Process {
    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    fn end(&mut self) -> ExitStatus {
        eventually(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
