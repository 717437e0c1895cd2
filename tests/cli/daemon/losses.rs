//! Ordinary things that an owner does, none of which may lose a score, a price or a coin.

use super::*;

const PAID: &str = "cabinet.games = ['moles']\nmoles.up_time = '5s'\ncredits.coins_per_game = 1";
const SIM: &str = "sim --port 0 --data data";

impl Home {
    pub(super) fn paid() -> (Self, Server) {
        let home = Self::with_config(PAID);
        let sim = home.restart();
        (home, sim)
    }

    pub(super) fn restart(&self) -> Server {
        let sim = self.start(&mut self.command(SIM));
        self.is_saved();
        sim
    }

    pub(super) fn is_saved(&self) {
        eventually(|| self.status()["store"]["unsaved"] == 0);
    }

    pub(super) fn pay(&self) {
        let credits = self.status()["credits"].as_u64().unwrap();
        self.player().press("coin");
        eventually(|| self.status()["credits"] == credits + 1);
    }

    pub(super) fn price(&self) -> Value {
        self.status()["config"]["credits"]["coins_per_game"].take()
    }

    pub(super) fn lines(&self, command: &str) -> Vec<Value> {
        self.succeeds(command).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(super) fn scores(&self, folder: &str) -> Vec<Value> {
        let listed = self.lines(&format!("scores --json --all --data {folder}"));
        listed.iter().map(|entry| entry["score"].clone()).collect()
    }

    fn script(&self, flags: &str, script: &str) -> Outcome {
        fs::write(self.path("game.script"), script.replace("; ", "\n")).unwrap();
        let outcome = self.run(&format!("script game.script {flags}"));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome
    }

    /// Fills a folder with a game of the moles by each of three modelled players.
    pub(super) fn three_scores(&self, folder: &str) -> Vec<Value> {
        for player in ["child", "casual", "expert"] {
            let game =
                format!("press start; tap moles; bot {player}; press start; until moles.over");
            self.script(&format!("--data {folder}"), &game);
        }
        self.scores(folder)
    }

    /// A folder at the name of a record's temporary file makes its saves fail, for root too.
    pub(super) fn block_saves(&self) {
        for record in ["scores", "ledger"] {
            fs::create_dir(self.path(&format!("data/.{record}.dat.new"))).unwrap();
        }
    }
}

impl Server {
    pub(super) fn stop(mut self) -> Option<i32> {
        self.process.signal(Signal::TERM);
        self.process.end().code()
    }
}

#[test]
fn forty_changes_to_one_game_cost_no_table() {
    let home = Home::new();
    let mut script =
        "press start; tap labyrinth; bot casual; press start; until attract.title".to_owned();
    for up_time in 1000..1040 {
        script += &format!("; set moles.up_time {up_time}ms; press start; tap moles; bot expert");
        script += "; press start; wait 5s; press back; jump 1min";
    }
    home.script("--data data", &script);
    assert_eq!(home.scores("data").len(), 41);
    let in_force = home.lines("scores --json --data data");
    assert_eq!(in_force.iter().map(|it| &it["game"]).collect::<Vec<_>>(), ["labyrinth", "moles"]);
    assert_eq!(fs::read_dir(home.path("data/replays")).unwrap().count(), 41);
}

#[test]
fn removals_at_the_same_time_each_remove_the_score_that_they_name() {
    for is_running in [false, true] {
        let home = Home::new();
        let mut expected = home.three_scores("data");
        let _sim = is_running.then(|| home.restart());
        let remove = || {
            let mut command = home.command("scores remove moles 1 --data data");
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        };
        for child in [remove(), remove(), remove()] {
            let outcome = Outcome::from(child.wait_with_output().unwrap());
            if outcome.status == 0 {
                let is_named =
                    |score: &Value| outcome.stdout.starts_with(&format!("Removed {score} "));
                expected.remove(expected.iter().position(is_named).unwrap());
            } else {
                assert!(outcome.stderr.contains("nothing is removed"), "{}", outcome.stderr);
            }
        }
        assert!(expected.len() < 3);
        assert_eq!(home.scores("data"), expected);
    }
}

#[test]
fn while_saving_fails_commands_show_what_the_cabinet_has_and_a_stop_says_what_is_lost() {
    let (home, sim) = Home::paid();
    home.block_saves();
    (0..2).for_each(|_| home.pay());
    home.play_moles();
    let score = home.status()["score"].take();
    let unsaved = format!("1 score (moles {score} by ---), 2 coins, 1 game");

    let listed = home.run("scores");
    assert!(listed.stdout.trim_end().ends_with("unsaved"), "{}", listed.stdout);
    assert!(listed.stderr.contains(&format!("not saved: {unsaved}")), "{}", listed.stderr);
    assert_eq!(home.lines("scores --json")[0]["unsaved"], true);
    let audits = home.run("audits");
    assert!(audits.stdout.contains("Coins taken: 2.") && audits.stderr.contains(&unsaved));

    assert_eq!(sim.stop(), Some(1));
    assert!(home.log().contains(&format!("lost, because it could not be saved: {unsaved}")));
}

#[test]
fn a_backup_copied_over_a_running_cabinet_is_set_aside_by_a_coin_or_taken_up_by_a_restart() {
    let (home, sim) = Home::paid();
    home.pay();
    home.play_moles();
    home.is_saved();
    let (ours, backup) = (home.scores("data"), home.three_scores("backup"));
    let copy = || {
        let status =
            Command::new("cp").args(["-a", "backup/.", "data"]).current_dir(&home.0).status();
        assert!(status.unwrap().success());
    };

    copy();
    assert!(home.run("scores").stderr.contains("another program has changed the files"));
    assert_eq!(home.scores("data"), ours);
    home.pay();
    home.is_saved();
    assert!(home.succeeds("status").contains("is set aside in data/set-aside/0001"));
    assert_eq!(home.scores("data/set-aside/0001"), backup);

    copy();
    assert_eq!(sim.stop(), Some(0));
    let _sim = home.restart();
    assert_eq!([home.scores("data"), home.scores("data/set-aside/0002")], [backup, ours]);
    assert!(home.log().contains("credits and audits are set aside in data/set-aside/0002"));
}

#[test]
fn replays_outlast_the_loss_of_their_scores() {
    let home = Home::new();
    home.three_scores("data");
    for copy in ["data/scores.dat", "data/scores.dat.copy"] {
        fs::remove_file(home.path(copy)).unwrap();
    }
    assert!(home.script("--data data", "wait 1s").stderr.contains("found 3 replays"));
    home.succeeds("script data/set-aside/0001/replays/moles-3.script");
}

#[test]
fn a_change_to_an_empty_or_missing_file_starts_from_the_config_in_force() {
    let (home, sim) = Home::paid();
    let file = home.path("config/cabinet.toml");
    home.save_config("");
    assert_eq!(home.succeeds("config get credits.coins_per_game"), "1\n");
    assert_eq!(home.succeeds("config set sound.volume 7"), "sound.volume: 70 -> 7\n");
    assert_eq!(home.price(), 1);
    fs::remove_file(&file).unwrap();
    assert_eq!(home.succeeds("config unset sound.volume"), "sound.volume: 7 -> 70\n");
    assert_eq!(home.price(), 1);

    assert_eq!(sim.stop(), Some(0));
    home.save_config("\n");
    home.succeeds("config set sound.volume 8 --config config/cabinet.toml --data data");
    assert!(fs::read_to_string(file).unwrap().contains("coins_per_game = 1"));
}

#[test]
fn a_change_returns_with_the_running_cabinets_verdict() {
    let (home, _sim) = Home::paid();
    for volume in 1..=5 {
        home.succeeds(&format!("config set sound.volume {volume}"));
        assert_eq!(home.status()["config"]["sound"]["volume"], volume);
    }
    home.succeeds("config set cabinet.games snake");
    home.fails("config set snake.rows 90 --size 480x800", "too fine for a screen of 800x480");
}

#[test]
fn a_script_never_becomes_the_last_good_config() {
    let (home, sim) = Home::paid();
    assert_eq!(sim.stop(), Some(0));
    home.three_scores("data");
    home.save_config("credits.coins_per_gaem = 1");
    let _sim = home.restart();
    assert_eq!(home.price(), 1);
}

#[test]
fn a_cabinet_starts_with_a_damaged_logo() {
    let home = Home::with_config("cabinet.logo = 'logo.png'");
    let logo = include_bytes!("../../../fuzz/seeds/media/short-palette.png");
    fs::write(home.path("config/logo.png"), logo).unwrap();
    let _sim = home.restart();
    eventually(|| home.log().contains("logo.png is not used: its palette is damaged"));
    assert_eq!(home.status()["config_error"], Value::Null);
}

#[test]
fn a_paid_game_gives_its_credit_back_after_a_stop_or_a_power_cut() {
    let (home, sim) = Home::paid();
    home.pay();
    home.start_moles();
    assert_eq!(sim.stop(), Some(0));
    assert_eq!(home.scores("data").len(), 1);

    let sim = home.restart();
    home.start_moles();
    home.is_saved();
    assert_eq!(home.lines("audits --json")[1]["coins_in_play"], 1);
    drop(sim);
    let _sim = home.restart();
    let audits = home.lines("audits --json");
    assert_eq!([&audits[0]["plays"], &audits[0]["cut_short"]], [2, 2]);
    assert_eq!(audits[1], json!({ "day": null, "coins": 1, "credits": 1, "refunded_coins": 2 }));
    eventually(|| home.log().matches("is given back").count() == 2);
}
