//! The page's server. The page itself is tested in a browser, by `tests/browser/run`.

use std::io::Read;
use std::net::{TcpListener, TcpStream};

use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use super::*;

impl Server {
    fn host(&self) -> &str {
        self.address.split('/').nth(2).unwrap()
    }

    fn dial(&self) -> TcpStream {
        let stream = TcpStream::connect(self.host()).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream
    }

    fn get(&self, target: &str, host: &str) -> String {
        let (mut stream, mut response) = (self.dial(), String::new());
        write!(stream, "GET {target} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn open_from(&self, origin: &str, target: &str) -> Option<WebSocket<TcpStream>> {
        let mut request = format!("ws://{}{target}", self.host()).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        Some(tungstenite::client(request, self.dial()).ok()?.0)
    }

    fn open(&self, target: &str) -> Option<WebSocket<TcpStream>> {
        self.open_from(&format!("http://{}", self.host()), target)
    }
}

/// The next frame's description, and how many pixels came with it.
fn next_frame(page: &mut WebSocket<TcpStream>) -> (Value, usize) {
    page.send(Message::text(r#""next""#)).unwrap();
    let message = page.read().unwrap().into_data();
    let (line, rgb) = message.split_at(message.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    (serde_json::from_slice(line).unwrap(), rgb.len() / 3)
}

#[test]
fn the_first_frame_is_whole_and_later_ones_hold_only_what_changed() {
    let home = Home::new();
    let sim = home.sim();
    let mut page = sim.open("/screen").unwrap();
    let (frame, pixels) = next_frame(&mut page);
    assert_eq!((&frame["damage"], pixels), (&json!([[0, 0, 800, 480]]), 800 * 480));
    eventually(|| next_frame(&mut page).1 < 800 * 480 / 2);
}

#[test]
fn the_page_hears_the_mixer() {
    let home = Home::new();
    let sim = home.sim();
    let mut speaker = sim.open("/sound").unwrap();
    home.player().press("start");
    let mut samples = std::iter::repeat_with(|| speaker.read().unwrap().into_data()).take(2000);
    assert!(samples.any(|bytes| bytes.iter().any(|&byte| byte != 0)));
}

#[test]
fn another_site_can_neither_load_nor_watch_nor_listen() {
    let home = Home::new();
    let sim = home.sim();
    assert!(sim.address.starts_with("http://127.0.0.1:"));
    let page = sim.get("/", sim.host());
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("frame-ancestors 'none'"));
    assert!(sim.get("/", "rebound.example").starts_with("HTTP/1.1 403"));
    for target in ["/screen", "/sound"] {
        assert!(sim.open_from("http://other.example", target).is_none());
    }
}

#[test]
fn a_view_needs_the_token_in_its_address() {
    let home = Home::new();
    let _sim = home.sim();
    let view = home.start(&mut home.command("view --port 0"));
    let (_, query) = view.address.split_once('?').unwrap();
    for wrong in ["", "?token=", "?token=00000000000000000000000000000000"] {
        assert!(view.get(&format!("/{wrong}"), view.host()).starts_with("HTTP/1.1 403"));
        assert!(view.open(&format!("/screen{wrong}")).is_none());
    }
    assert!(view.get(&format!("/?{query}"), view.host()).starts_with("HTTP/1.1 200"));
    let mut page = view.open(&format!("/screen?{query}")).unwrap();
    page.send(Message::text(r#"{"act":{"key":"enter","pressed":true}}"#)).unwrap();
    home.reaches("menu");
}

#[test]
fn silent_and_garbage_clients_do_not_keep_the_page_out() {
    let home = Home::new();
    let sim = home.sim();
    let _silent: Vec<_> = (0..100).map(|_| sim.dial()).collect();
    sim.dial().write_all(&[0xff; 1000]).unwrap();
    let mut talker = sim.open("/screen").unwrap();
    talker.send(Message::text("x".repeat(5000))).unwrap();
    eventually(|| talker.read().is_err());
    assert_eq!(next_frame(&mut sim.open("/screen").unwrap()).0["width"], 800);
}

#[test]
fn a_taken_port_is_explained_unless_it_was_only_the_usual_one() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Home::new().fails(&format!("sim --port {port}"), "another program has it");

    let homes = [Home::new(), Home::new()];
    let [first, second] = homes.each_ref().map(|home| home.start(&mut home.command("sim")));
    assert_ne!(first.address, second.address);
}
