//! The control socket, with clients good and bad.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn strangers_may_not_use_the_socket() {
    let home = Home::new();
    let _sim = home.sim();
    let mode = fs::metadata(home.path("cabinet/control.sock")).unwrap().permissions().mode();
    assert_eq!(mode & 0o707, 0o600);
}

#[test]
fn a_bad_request_is_told_what_is_wrong() {
    let home = Home::new();
    let _sim = home.sim();
    for (request, refusal) in [
        ("hello", "not understood"),
        (r#"{"version":1,"request":"dance"}"#, "unknown variant `dance`"),
        (r#"{"version":2,"request":"dance"}"#, "speaks version 1"),
        (&"[".repeat(5000), "over 4096 bytes"),
    ] {
        let answer = home.ask(request).1;
        assert!(answer["error"].as_str().unwrap().contains(refusal), "{answer}");
    }
}

#[test]
fn silent_and_unreading_clients_hold_up_neither_play_nor_other_clients() {
    let home = Home::new();
    let _sim = home.sim();
    let mut player = home.player();
    let mut unreading = [home.player().0, home.connect()];
    writeln!(unreading[0], r#""next""#).unwrap();
    writeln!(unreading[1], r#"{{"version":1,"request":"screenshot"}}"#).unwrap();
    unreading.iter_mut().for_each(|stream| stream.read_exact(&mut [0]).unwrap());
    let mut silent: Vec<_> = (0..100).map(|_| home.connect()).collect();

    player.press("start");
    home.reaches("menu");
    assert_eq!(silent[0].read(&mut [0]).unwrap(), 0, "the oldest is disconnected");
}

#[test]
fn viewers_are_limited_and_another_may_join_when_one_leaves() {
    let home = Home::new();
    let _sim = home.sim();
    let watch = || home.ask(r#"{"version":1,"request":"watch"}"#).1;
    let mut viewers: Vec<_> = (0..8).map(|_| home.player()).collect();
    assert_eq!(watch()["error"], "8 others are watching; close one of them");
    viewers.pop();
    eventually(|| watch().get("ok").is_some());
}
