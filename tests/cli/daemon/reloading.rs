//! What a running cabinet makes of its config file.

use super::service::Systemd;
use super::*;

const BAD: &str = "[sound]\nvolume = 700\n";

fn volume(percent: u32) -> String {
    format!("[sound]\nvolume = {percent}\n")
}

fn volume_in_force(home: &Home) -> Value {
    home.status()["config"]["sound"]["volume"].take()
}

#[test]
fn each_save_applies_and_the_log_lists_old_and_new() {
    let home = Home::with_config(&volume(10));
    let _sim = home.sim();
    assert_eq!(volume_in_force(&home), 10);
    for percent in [20, 30, 40] {
        home.save_config(&volume(percent));
        eventually(|| home.status()["sound"]["volume"] == percent);
        eventually(|| home.log().contains(&format!("sound.volume: {} -> {percent}", percent - 10)));
    }
}

#[test]
fn a_bad_file_changes_nothing_and_everything_says_why() {
    let home = Home::with_config(&volume(10));
    let (systemd, _sim) = Systemd::start(&home);
    systemd.hears("READY=1");
    home.save_config(BAD);

    let line = systemd.hears("STATUS=Running on the previous config");
    assert!(line.contains("cabinet.toml:2") && line.trim_end().lines().count() == 1, "{line}");
    assert!(home.status()["config_error"].as_str().unwrap().contains("volume = 700"));
    assert!(home.succeeds("status").contains("volume = 700"));
    eventually(|| home.log().contains("volume = 700"));
    home.fails("reload", "volume = 700");
    assert_eq!(volume_in_force(&home), 10);

    home.save_config(&volume(10));
    systemd.hears("STATUS=Running\n");
    assert_eq!(home.status()["config_error"], Value::Null);
}

#[test]
fn a_restart_with_a_bad_file_runs_on_the_last_good_config() {
    let home = Home::with_config(&volume(10));
    let sim = home.sim();
    home.save_config(&volume(20));
    eventually(|| volume_in_force(&home) == 20 && home.status()["store"]["unsaved"] == 0);
    home.save_config(BAD);
    drop(sim);

    let _sim = home.sim();
    assert_eq!(volume_in_force(&home), 20);
    assert!(home.status()["config_error"].is_string());
}

#[test]
fn an_empty_or_missing_file_applies_only_when_asked() {
    let home = Home::with_config(&volume(10));
    let sim = home.sim();
    assert_eq!(volume_in_force(&home), 10);
    home.save_config("");
    eventually(|| home.log().contains("is empty or missing"));
    assert_eq!(volume_in_force(&home), 10);
    assert!(home.succeeds("reload").contains("sound.volume: 10 -> 70"));

    home.save_config(&volume(20));
    eventually(|| volume_in_force(&home) == 20);
    fs::remove_file(home.path("config/cabinet.toml")).unwrap();
    sim.process.signal(Signal::HUP);
    eventually(|| volume_in_force(&home) == 70);
}

#[test]
fn commands_use_the_file_that_the_running_cabinet_uses() {
    let home = Home::with_config(&volume(10));
    fs::write(home.path("other.toml"), "sound.tracks.anthem = 'a.ogg'").unwrap();
    let _sim = home.start(&mut home.command("sim --port 0 --config other.toml"));
    home.succeeds("config set sound.volume 33");
    eventually(|| volume_in_force(&home) == 33);
    assert!(home.succeeds("play --list").contains("anthem"));
    assert_eq!(home.succeeds("config get sound.volume --config config/cabinet.toml"), "10\n");
}

#[test]
fn a_maze_too_fine_for_this_screen_is_refused_and_still_after_a_restart() {
    let home = Home::new();
    let start = || home.start(&mut home.command("sim --port 0 --size 320x240"));
    let sim = start();
    eventually(|| home.status()["store"]["unsaved"] == 0);
    home.save_config("[labyrinth]\ncolumns = 50\nrows = 40\nlast_columns = 50\nlast_rows = 40\n");
    home.fails("reload", "320x240");

    drop(sim);
    let _sim = start();
    let status = home.status();
    assert_ne!(status["config"]["labyrinth"]["columns"], 50);
    assert!(status["config_error"].as_str().unwrap().contains("320x240"));
}
