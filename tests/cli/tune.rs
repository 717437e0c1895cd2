//! `tune --player` and `--apply`.

use std::fs;

use crate::{Outcome, json_lines, run};

/// Returns the config file as it is afterwards too.
fn tune(config: &str, words: &str) -> (Outcome, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, config).unwrap();
    let flags = ["--config", file.path().to_str().unwrap(), "--socket", "none"];
    let words: Vec<_> = ["tune"].into_iter().chain(words.split(' ')).chain(flags).collect();
    (run(&words, ""), fs::read_to_string(&file).unwrap())
}

#[test]
fn apply_writes_what_gives_that_player_the_target_and_keeps_the_comments() {
    let config = "# Ours.\n[moles]\nmax_misses = 9 # generous\n";
    let (outcome, written) = tune(config, "moles --target 30s --player expert --apply");
    assert!(outcome.stdout.contains("moles.max_misses: 9 -> "), "{}", outcome.stdout);
    assert!(outcome.stderr.contains("starts a new score table for moles"), "{}", outcome.stderr);
    assert!(written.starts_with("# Ours.\n") && written.contains(" # generous\n"), "{written}");

    let (forecast, _) = tune(&written, "moles --player expert --json");
    let line: serde_json::Value = serde_json::from_str(&forecast.stdout).unwrap();
    assert!(line["median_s"].as_u64().unwrap().abs_diff(30) <= 3, "{line}");
    assert_eq!(tune(config, "moles --target 30s --player expert").1, config);
}

#[test]
fn apply_writes_a_modes_own_keys_and_json_stays_one_object() {
    let (outcome, written) = tune("", "moles --mode rush --target 20s --apply --json");
    let line: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let length = format!("length = {}", line["set"]["moles.rush.length"]);
    assert!(written.contains("[moles.rush]") && written.contains(&length), "{written}");
}

#[test]
fn apply_writes_nothing_where_it_cannot_do_what_is_asked() {
    for (config, words, saying) in [
        ("", "moles --mode duel --target 10s --apply", "follows Classic's"),
        ("timings.longest_game = '30s'", "moles --target 2min --apply", "timings.longest_game"),
        ("typo = 1", "moles --target 30s --apply", "typo"),
        ("", "moles --apply", "--target"),
        ("", "moles --target 30s --player toddler", "child, casual"),
    ] {
        let (outcome, written) = tune(config, words);
        assert!(outcome.status > 0 && outcome.stderr.contains(saying), "{}", outcome.stderr);
        assert_eq!(written, config);
    }
}

#[test]
fn only_a_game_with_levels_has_a_column_for_them() {
    assert!(!tune("", "snake --player child").0.stdout.contains("levels"));
    assert!(tune("", "moles --player child").0.stdout.contains("levels"));
    let lines = json_lines(&["tune", "snake", "--player", "masher", "--json"]);
    assert_eq!(lines[0]["mean_levels_cleared"], 0.0);
}
