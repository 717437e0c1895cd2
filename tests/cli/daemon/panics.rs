//! A real panic in the running loop. Only a debug build can be told to have one.

#![cfg(debug_assertions)]

use super::*;

fn panicking_on(screen: &str, config: &str) -> (Home, Server) {
    let home = Home::new();
    fs::write(home.path("config/cabinet.toml"), config).unwrap();
    let sim = home.start(home.command("sim --port 0 --data data").env("CABINET_PANIC_ON", screen));
    (home, sim)
}

#[test]
fn a_panic_in_a_game_leads_to_attract_mode_and_a_replay_and_play_goes_on() {
    let config = "cabinet.games = ['moles']\ntimings = { menu_idle = '1h', attract_title = '1h' }";
    let (home, _sim) = panicking_on("moles.play", config);
    let mut player = home.player();
    for screen in ["menu", "moles.start", "attract.title"] {
        player.press("start");
        home.reaches(screen);
    }
    eventually(|| home.log().contains("moles.play failed"));
    eventually(|| home.path("data/replays/crash-moles.script").exists());
    home.succeeds("script data/replays/crash-moles.script");
    player.press("start");
    home.reaches("menu");
}

#[test]
fn a_demo_that_panics_is_skipped_from_then_on() {
    let timings = "{ attract_title = '100ms', attract_demo = '1h', attract_scores = '1h' }";
    let config = format!("cabinet.games = ['snake']\ntimings = {timings}");
    let (home, _sim) = panicking_on("attract.demo", &config);
    home.reaches("attract.scores");
    eventually(|| home.log().contains("attract.demo failed"));
}
