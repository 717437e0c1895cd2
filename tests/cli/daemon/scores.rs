//! `cabinet scores`, with the cabinet running and not.

use super::terminal::Terminal;
use super::*;

const MOLES_ONLY: &str = "[cabinet]\ngames = ['moles']\n[moles]\nup_time = '5s'\n";

impl Home {
    /// Starts the only game on the menu, and hits a mole.
    pub fn start_moles(&self) -> Player {
        let mut player = self.player();
        for screen in ["menu", "moles.start", "moles.play"] {
            player.press("start");
            self.reaches(screen);
        }
        eventually(|| {
            let status = self.status();
            let mut holes = status["moles"]["holes"].as_array().unwrap().iter();
            holes
                .find(|hole| hole["up"] == true)
                .inspect(|hole| player.tap(&hole["x"], &hole["y"]));
            status["score"] != 0
        });
        player
    }

    pub fn play_moles(&self) {
        let mut player = self.start_moles();
        eventually(|| {
            player.press("back");
            self.status()["screen"] != "moles.play"
        });
    }
}

/// A cabinet on which somebody has just hit a mole or two and quit.
fn played() -> (Home, Server) {
    let home = Home::with_config(MOLES_ONLY);
    let sim = home.start(&mut home.command("sim --port 0 --data data"));
    home.play_moles();
    eventually(|| home.status()["store"]["unsaved"] == 0);
    (home, sim)
}

#[test]
fn a_score_is_listed_while_the_cabinet_runs_and_after() {
    let (home, sim) = played();
    let running = home.succeeds("scores --json");
    let score: Value = serde_json::from_str(&running).unwrap();
    assert_eq!([&score["game"], &score["initials"]], ["moles", "---"]);
    assert_eq!(score["rank"], 1);
    drop(sim);
    assert_eq!(home.succeeds("scores --json --data data"), running);
    assert!(home.succeeds("scores --data data").starts_with("moles, 9 holes\n   1  ---"));
}

#[test]
fn a_removal_from_a_running_cabinet_survives_a_power_cut() {
    let (home, sim) = played();
    home.fails("scores remove moles 2", "2");
    assert!(home.succeeds("scores remove moles 1 --data data").contains("by --- from moles"));
    drop(sim);
    assert_eq!(home.succeeds("scores --json --data data"), "");
}

#[test]
fn a_reset_with_no_cabinet_running_empties_only_the_game_named() {
    let (home, sim) = played();
    drop(sim);
    home.succeeds("scores reset snake --data data");
    assert_ne!(home.succeeds("scores --json --data data"), "");
    home.succeeds("scores reset --data data");
    assert!(home.succeeds("scores --data data").starts_with("No scores yet"));
}

#[test]
fn a_table_made_under_other_rules_is_listed_only_on_request() {
    let (home, _sim) = played();
    home.save_config(&MOLES_ONLY.replace("5s", "2s"));
    home.succeeds("reload");
    eventually(|| home.succeeds("scores --json").is_empty());
    assert!(home.succeeds("scores --all").contains("under other rules"));
}

/// A data folder with a game of the moles for each of these switch positions. Its one mole stays
/// up, and every hole is struck.
fn played_on(boards: &[&str]) -> Home {
    let home = Home::with_config("[moles]\nup_time = '30s'\nstun = '0s'");
    let keys: String = (1..=9).map(|key| format!("key kp{key}\n")).collect();
    for switches in boards {
        let script = format!(
            "switches {switches}\npress start\ntap moles\npress start\nwait 5s\n{keys}press back"
        );
        fs::write(home.path("game.script"), script).unwrap();
        home.succeeds(&format!("script game.script {KEPT}"));
    }
    home
}

const KEPT: &str = "--config config/cabinet.toml --data data";

#[test]
fn a_rank_needs_no_board_unless_several_have_it_and_then_the_owner_chooses() {
    let home = played_on(&["1001", "0110", "0110", "0100"]);
    let remove = |words| format!("scores remove moles {words} {KEPT}");
    assert!(home.succeeds(&remove("2")).contains("6 holes"));
    home.fails(&remove("1"), "--board 6    1 by ---");
    assert!(home.succeeds(&remove("1 --board 4")).contains("4 holes"));

    for (answer, status) in [("\n", 1), ("6\n", 0)] {
        let mut terminal = Terminal::start(&home, &remove("1"));
        terminal.shows("which board?");
        terminal.types(answer);
        assert_eq!(terminal.process.end().code(), Some(status));
    }
    let left: Value =
        serde_json::from_str(&home.succeeds(&format!("scores --json {KEPT}"))).unwrap();
    assert_eq!(left["board"], 9);
}

#[test]
fn a_flag_for_listing_never_makes_an_edit_remove_other_scores_than_those_meant() {
    let home = played_on(&["1001"]);
    for edit in ["--today reset", "--all reset", "--all remove moles 1"] {
        assert_eq!(home.run(&format!("scores {edit} {KEPT}")).status, 2, "{edit}");
    }
    home.fails(&format!("scores --today remove moles 2 {KEPT}"), "`cabinet scores --today`");
    assert_eq!(home.succeeds(&format!("scores --json {KEPT}")).lines().count(), 1);
}

#[test]
fn a_wrong_game_rank_or_folder_is_explained() {
    let home = Home::new();
    let outcome = home.run("scores reset snek --data data");
    assert!(outcome.status == 2 && outcome.stderr.contains("snake"), "{}", outcome.stderr);
    assert_eq!(home.run("scores remove snake 0 --data data").status, 2);
    home.fails("scores --data data", "cannot read the data folder data");
}
