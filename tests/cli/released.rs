//! What commit 609138c released must go on working. `tests/released` holds its files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::scripts::state_after;
use crate::{json_lines, run};

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/609138c");
/// The config under which the stored scores were made. It differs from the defaults in one rule.
const ITS_CONFIG: &str = "credits.coins_per_game = 1\nmoles.hits_per_level = 12\n";

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] })
        .collect()
}

fn released(folder: &str) -> Vec<String> {
    let paths = files(&Path::new(RELEASE).join(folder));
    paths.iter().map(|path| path.to_str().unwrap().into()).collect()
}

/// A copy of the released data folder, which a test may play in, and its config.
struct Upgraded {
    _home: TempDir,
    data: String,
    config: String,
}

impl Upgraded {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        let path = |name| home.path().join(name).to_str().unwrap().to_owned();
        let (data, config) = (path("data"), path("cabinet.toml"));
        let copied = Command::new("cp").args(["-r", &format!("{RELEASE}/data"), &data]).status();
        assert!(copied.unwrap().success());
        fs::write(&config, ITS_CONFIG).unwrap();
        Self { _home: home, data, config }
    }

    fn play(&self, size: &str, script: &str) -> Value {
        state_after(&["--data", &self.data, "--config", &self.config, "--size", size], script)
    }

    /// The game, initials and score of each entry in force.
    fn scores(&self) -> Vec<Value> {
        let listed =
            json_lines(&["scores", "--json", "--data", &self.data, "--config", &self.config]);
        listed.iter().map(|it| json!([it["game"], it["initials"], it["score"]])).collect()
    }
}

fn its_scores() -> [Value; 3] {
    [json!(["snake", "ABC", 130]), json!(["labyrinth", "---", 150]), json!(["moles", "---", 92])]
}

#[test]
fn its_files_are_unchanged() {
    let mut checksum = crc32fast::Hasher::new();
    let all = files(Path::new(RELEASE));
    all.iter().for_each(|path| checksum.update(&fs::read(path).unwrap()));
    assert_eq!((all.len(), checksum.finalize()), (33, 0xd539_f1f7));
}

#[test]
fn its_scripts_pass() {
    for script in released("scripts") {
        let outcome = run(&["script", &script], "");
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    }
}

#[test]
fn its_examples_load_with_no_warning_but_that_a_keyboard_could_give_free_games() {
    for example in released("examples") {
        let outcome = run(&["check", &example], "");
        let others = outcome.stderr.replace("warning: a keyboard's", "");
        assert!(outcome.status == 0 && !others.contains("warning"), "{}", outcome.stderr);
    }
}

#[test]
fn its_data_opens_whole_and_its_replays_give_their_scores() {
    let data = format!("{RELEASE}/data");
    let listing = run(&["scores", "--json", "--all", "--data", &data], "");
    assert_eq!((listing.stdout.lines().count(), listing.stderr.as_str()), (3, ""));
    for entry in listing.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let replay = format!("{data}/replays/{}", entry["replay"].as_str().unwrap());
        assert_eq!(state_after(&[], &fs::read_to_string(replay).unwrap())["score"], entry["score"]);
    }
    let audits = run(&["audits", "--data", &data], "").stdout;
    assert!(audits.contains("Coins taken: 4. Not yet spent: 1."));
}

#[test]
fn each_of_its_tables_is_in_force_on_whatever_screen_the_cabinet_has() {
    for size in ["800x480", "720x1280", "1920x480"] {
        let cabinet = Upgraded::new();
        assert_eq!(cabinet.scores(), its_scores());
        let demos = "until attract.demo\nexpect demo.champion ABC\nwait 20s\n\
                     expect demo.champion ---\nwait 20s\nexpect demo.champion ---";
        let state = cabinet.play(size, demos);
        assert_eq!([&state["credits"], &state["volume"]], [1, 80]);
        assert_eq!(cabinet.scores(), its_scores());
    }
}

#[test]
fn new_scores_join_its_tables_and_nothing_is_lost_when_they_are_saved_again() {
    let cabinet = Upgraded::new();
    let before = json_lines(&["audits", "--json", "--data", &cabinet.data]);
    let game = "press start\ntap moles\nbot child\npress start\nuntil moles.over";
    let score = cabinet.play("800x480", game)["score"].clone();

    let scores = cabinet.scores();
    assert!(its_scores().iter().all(|old| scores.contains(old)));
    assert!(scores.len() == 4 && scores.contains(&json!(["moles", "---", score])));
    assert_eq!(files(&Path::new(&cabinet.data).join("replays")).len(), 4);
    let after = json_lines(&["audits", "--json", "--data", &cabinet.data]);
    assert!(before.iter().filter(|line| line["day"].is_string()).all(|old| after.contains(old)));
}
