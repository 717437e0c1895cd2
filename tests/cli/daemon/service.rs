//! Starting, stopping, and what systemd is told.

use std::os::unix::net::UnixDatagram;
use std::sync::mpsc::{self, Receiver};

use super::*;

/// systemd's end of the notification socket.
pub struct Systemd(Receiver<String>);

impl Systemd {
    pub fn start(home: &Home) -> (Self, Server) {
        let socket = UnixDatagram::bind(home.path("notify")).unwrap();
        let (sender, messages) = mpsc::channel();
        // The kernel queues as few as ten messages, and then holds up whoever sends another.
        std::thread::spawn(move || {
            let mut message = [0; 4096];
            while let Ok(length) = socket.recv(&mut message) {
                let _ = sender.send(String::from_utf8_lossy(&message[..length]).into_owned());
            }
        });
        let mut command = home.command("sim --port 0");
        command.env("NOTIFY_SOCKET", home.path("notify")).env("WATCHDOG_USEC", "900000");
        (Self(messages), home.start(command.env_remove("WATCHDOG_PID")))
    }

    /// The next message that begins so.
    pub fn hears(&self, start: &str) -> String {
        let mut heard = None;
        eventually(|| {
            heard = self.0.try_iter().find(|text| text.starts_with(start));
            heard.is_some()
        });
        heard.unwrap()
    }
}

#[test]
fn the_owner_opens_the_service_menu_and_the_crosses_from_a_shell() {
    let home = Home::with_config("service.access = \"locked\"");
    home.fails("service --socket nobody.sock", "no cabinet is running");
    let _sim = home.sim();
    home.succeeds("service");
    assert!(home.status()["targets"].to_string().contains("shutdown"));
    home.succeeds("calibrate");
    assert!(home.succeeds("status").contains("crosses to be touched (service.calibrate)"));
}

#[test]
fn systemd_hears_of_readiness_then_pings_then_the_end() {
    let home = Home::new();
    let (systemd, mut sim) = Systemd::start(&home);
    for message in ["STATUS=Running", "READY=1", "WATCHDOG=1", "WATCHDOG=1"] {
        systemd.hears(message);
    }
    sim.process.signal(Signal::TERM);
    systemd.hears("STOPPING=1");
    assert!(sim.process.end().success());
}

#[test]
fn a_signal_stops_it_cleanly_and_its_socket_goes() {
    for signal in [Signal::TERM, Signal::INT] {
        let home = Home::new();
        let mut sim = home.sim();
        sim.process.signal(signal);
        assert!(sim.process.end().success());
        home.fails("status --socket cabinet/control.sock", "no cabinet is running");
        assert!(!home.path("cabinet/control.sock").exists());
    }
}

#[test]
fn a_second_cabinet_says_who_has_the_data_or_the_socket() {
    let home = Home::new();
    let first = home.sim();
    let who = format!("`cabinet sim` (process {})", first.process.0.id());
    home.fails("sim --port 0 --socket other.sock", &format!("{who} has the data folder"));
    home.fails("sim --port 0 --data other", &format!("{who} has the socket"));
    assert_eq!(home.status()["pid"], first.process.0.id());
}

#[test]
fn every_command_takes_all_three_path_flags_but_never_uses_the_wrong_one() {
    let home = Home::new();
    let paths = "--config config/cabinet.toml --data data --socket socket";
    let _sim = home.start(&mut home.command(&format!("sim --port 0 {paths}")));
    for command in ["status", "reload", "check", "config get snake", "scores", "play --list"] {
        home.succeeds(&format!("{command} {paths}"));
    }
    let outcome = home.run("service --data data");
    assert!(outcome.status == 2 && outcome.stderr.contains("--socket"), "{}", outcome.stderr);
}

#[test]
fn a_killed_cabinet_leaves_nothing_in_the_way_of_the_next() {
    let home = Home::new();
    drop(home.sim());
    let second = home.sim();
    assert_eq!(home.status()["pid"], second.process.0.id());
}

#[test]
fn a_wrong_path_is_explained_and_left_as_it_was() {
    let home = Home::new();
    fs::write(home.path("notes"), "mine").unwrap();
    home.fails("sim --port 0 --socket notes", "notes exists and is not a socket");
    home.fails("sim --port 0 --data notes", "--data needs a folder");
    home.fails(&format!("sim --port 0 --socket {}", "s".repeat(200)), "at most 107 bytes");
    assert_eq!(fs::read_to_string(home.path("notes")).unwrap(), "mine");
}

#[test]
fn status_speaks_plainly_or_in_json() {
    let home = Home::with_config("[cabinet]\nname = 'PIER 9'\n");
    let _sim = home.sim();
    home.player().press("start");
    home.reaches("menu");
    // The frame that answers the press may be waiting for its art.
    while home.succeeds("status").contains("no input yet") {}

    let words = home.succeeds("status");
    for phrase in ["PIER 9, up for", "choosing a game", "free play", "has no errors", "99th"] {
        assert!(words.contains(phrase), "{words}");
    }
    let status: Value = serde_json::from_str(&home.succeeds("status --json")).unwrap();
    let checked = home.succeeds("check config/cabinet.toml --json");
    assert_eq!(status["config"], serde_json::from_str::<Value>(&checked).unwrap());
    assert_eq!(status.get("config_error"), Some(&Value::Null));
    for times in [&status["frame_time_us"], &status["input_latency_us"]] {
        assert!(["median", "p99", "worst"].map(|key| times[key].as_u64().unwrap()).is_sorted());
    }
}

#[test]
fn a_screenshot_is_a_png_of_the_screens_size() {
    let home = Home::new();
    let _sim = home.start(&mut home.command("sim --port 0 --size 240x320"));
    home.succeeds("screenshot now.png");
    let mut png = png::Decoder::new(File::open(home.path("now.png")).unwrap()).read_info().unwrap();
    let mut rgb = vec![0; png.output_buffer_size()];
    let frame = png.next_frame(&mut rgb).unwrap();
    assert_eq!((frame.width, frame.height), (240, 320));
    assert!(rgb.chunks(3).any(|pixel| pixel != &rgb[..3]));
    home.fails("screenshot nowhere/now.png", "cannot write nowhere/now.png");
}
