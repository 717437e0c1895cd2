//! `backup` and `restore` while people play.

use super::terminal::Terminal;
use super::*;

const FREE: &str = "cabinet.name = 'RESTORED'\ncabinet.games = ['moles']\nmoles.up_time = '5s'";

impl Home {
    /// Writes `other.tar.gz`, of a cabinet on free play. Returns its scores.
    fn back_up_another(&self) -> Vec<Value> {
        fs::write(self.path("other.toml"), format!("{FREE}\ncabinet.words = 'words'")).unwrap();
        fs::write(self.path("words"), "# None.").unwrap();
        let scores = self.three_scores("other");
        self.succeeds("backup other.tar.gz --config other.toml --data other");
        scores
    }

    fn coins(&self, folder: &str) -> [Value; 2] {
        let lines = self.lines(&format!("audits --json --data {folder}"));
        let totals = lines.iter().find(|line| line.get("coins").is_some()).unwrap();
        [totals["coins"].clone(), totals["credits"].clone()]
    }
}

#[test]
fn a_backup_has_what_the_cabinet_could_not_save_and_the_game_goes_on() {
    let (home, _sim) = Home::paid();
    home.block_saves();
    home.pay();
    home.play_moles();
    home.pay();
    let outcome = home.run("backup all.tar.gz");
    assert!(outcome.status == 0 && outcome.stderr.contains("not saved"), "{}", outcome.stderr);
    assert_eq!(home.status()["screen"], "moles.over");

    home.succeeds("restore all.tar.gz --yes --config copy.toml --data copy");
    assert_eq!(home.scores("copy"), home.scores("data"));
    assert_eq!(home.coins("copy"), [2, 1]);
    assert_eq!(fs::read_dir(home.path("copy/replays")).unwrap().count(), 1);
}

#[test]
fn a_running_cabinet_takes_a_restore_up_at_once_and_its_paid_game_is_accounted_for() {
    let (home, sim) = Home::paid();
    let scores = home.back_up_another();
    (0..2).for_each(|_| home.pay());
    home.start_moles();

    let said = home.succeeds("restore other.tar.gz --yes");
    assert!(said.contains("Players had credit for 2 coins"), "{said}");
    let status = home.status();
    assert_eq!(
        [&status["screen"], &status["config"]["cabinet"]["name"]],
        ["attract.title", "RESTORED"]
    );
    assert_eq!(status["config"]["cabinet"]["words"], "words");
    assert_eq!((home.scores("data"), home.coins("data")), (scores.clone(), [0.into(), 0.into()]));
    assert_eq!(home.coins("data/set-aside/0001"), [2, 2]);
    assert_eq!(home.scores("data/set-aside/0001").len(), 1);

    home.play_moles();
    home.is_saved();
    assert_eq!(home.status()["store"], json!({ "unsaved": 0, "error": null, "notes": [] }));
    assert_eq!(sim.stop(), Some(0));
    assert_eq!(home.scores("data").len(), scores.len() + 1);
    assert_eq!(fs::read_dir(home.path("data/replays")).unwrap().count(), scores.len() + 1);
    assert_eq!(fs::read_dir(home.path("data/set-aside")).unwrap().count(), 1);
}

#[test]
fn every_coin_that_drops_during_a_restore_is_in_the_old_books_or_the_new() {
    let (home, _sim) = Home::paid();
    home.succeeds("backup empty.tar.gz");
    let mut restore = home.command("restore empty.tar.gz --yes");
    let mut restore = Process(restore.stdout(Stdio::null()).spawn().unwrap());
    let (mut player, mut coins) = (home.player(), 0);
    while restore.0.try_wait().unwrap().is_none() {
        player.press("coin");
        coins += 1;
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(restore.end().success());
    let taken = |folder| home.coins(folder)[0].as_u64().unwrap();
    eventually(|| taken("data") + taken("data/set-aside/0001") == coins);
}

#[test]
fn a_cabinet_takes_up_a_restore_whose_command_was_killed_once_it_was_committed() {
    let (home, _sim) = Home::paid();
    let scores = home.back_up_another();
    home.pay();
    for step in 0.. {
        let mut restore = home.command("restore other.tar.gz --yes");
        let output = restore.env("CABINET_STOP_AT_STEP", step.to_string()).output().unwrap();
        assert_eq!(output.status.code(), Some(99));
        if fs::read_to_string(home.path("config/cabinet.toml")).unwrap().contains("RESTORED") {
            break;
        }
        assert_eq!([&home.status()["credits"], &home.price()], [1, 1]);
    }
    eventually(|| home.scores("data") == scores && !home.path("data/restoring").exists());
    assert_eq!([&home.status()["credits"], &home.price()], [0, 0]);
    assert_eq!(home.coins("data/set-aside/0001"), [1, 1]);
}

#[test]
fn a_start_finishes_a_restore_that_a_power_cut_stopped() {
    let (home, sim) = Home::paid();
    let scores = home.back_up_another();
    home.pay();
    home.is_saved();
    drop(sim);
    for step in 0.. {
        let mut restore = home.command("restore other.tar.gz --yes --data data");
        restore.args(["--config", "config/cabinet.toml"]);
        let output = restore.env("CABINET_STOP_AT_STEP", step.to_string()).output().unwrap();
        assert_eq!(output.status.code(), Some(99));
        if home.path("data/restoring/committed").exists() {
            break;
        }
    }
    let _sim = home.restart();
    assert_eq!((home.scores("data"), home.price()), (scores, 0.into()));
    assert_eq!(home.coins("data/set-aside/0001"), [1, 1]);
    assert_eq!(home.status()["store"]["notes"], json!([]));
}

#[test]
fn settings_only_leaves_a_game_and_its_credit_alone_and_must_fit_the_screen() {
    let (home, _sim) = Home::paid();
    home.back_up_another();
    (0..2).for_each(|_| home.pay());
    home.start_moles();
    home.succeeds("restore other.tar.gz --yes --settings-only");
    let status = home.status();
    assert_eq!(
        [&status["screen"], &status["config"]["cabinet"]["name"]],
        ["moles.play", "RESTORED"]
    );
    assert_eq!(status["credits"], 1);

    fs::write(home.path("other.toml"), "snake.rows = 90").unwrap();
    home.succeeds("backup other.tar.gz --config other.toml --data other");
    home.fails("restore other.tar.gz --yes", "does not suit this cabinet's screen");
}

#[test]
fn on_a_terminal_it_asks_first_and_writes_no_archive() {
    let (home, _sim) = Home::paid();
    home.back_up_another();
    for (answer, status, price) in [("\n", 1, 1), ("y\n", 0, 0)] {
        let mut terminal = Terminal::start(&home, "restore other.tar.gz");
        terminal.shows("[y/N]");
        terminal.types(answer);
        assert_eq!((terminal.process.end().code(), home.price()), (Some(status), price.into()));
    }
    Terminal::start(&home, "backup -").shows("a terminal would spoil");
}
