//! A restore that is stopped at each of its steps in turn.

use super::*;

/// Returns whether the command was stopped before its end.
fn is_stopped(site: &Site, words: &str, step: usize) -> bool {
    let output = site.command(words).env("CABINET_STOP_AT_STEP", step.to_string()).output();
    let outcome = Outcome::from(output.unwrap());
    assert!([0, 99].contains(&outcome.status), "step {step}: {}", outcome.stderr);
    outcome.status == 99
}

fn copy_of(site: &Site) -> Site {
    let copy = Site::empty();
    copy.shell(&format!("cp -a '{}/.' .", site.0.path().display()));
    copy
}

fn stop_at_every_step(flags: &str) {
    let (original, backed_up) = (Site::played(2), Site::played(1));
    original.write("in.tar.gz", backed_up.backup());
    let data = if flags.is_empty() { &backed_up } else { &original };
    let old = (original.settings(), original.succeeds("audits --json"));
    let new = (backed_up.settings(), data.succeeds("audits --json"));
    let (restore, mut were_new) = (format!("restore in.tar.gz --yes{flags}"), Vec::new());

    for step in 0.. {
        let site = copy_of(&original);
        if !is_stopped(&site, &restore, step) {
            break;
        }
        let found = (site.settings(), site.succeeds("audits --json"));
        assert!(found == old || found == new, "step {step} leaves a mix");
        were_new.push(found == new);

        // What follows a cut is a start, or the same restore again.
        if step % 2 == 0 {
            site.succeeds(&restore);
            assert_eq!(site.settings(), new.0, "step {step}");
        } else {
            site.play("wait 1s");
        }
        let source = if found == new || step % 2 == 0 { data } else { &original };
        assert_eq!(site.read("data/ledger.dat"), source.read("data/ledger.dat"), "step {step}");
        assert_eq!(site.files("data/replays"), source.files("data/replays"), "step {step}");
        if flags.is_empty() && found == new {
            assert_eq!(
                site.read("data/set-aside/0001/ledger.dat"),
                original.read("data/ledger.dat")
            );
            assert_eq!(site.files("data/set-aside/0001/replays"), original.files("data/replays"));
            assert_eq!(site.read("data/set-aside/0001/config/files/words.toml"), "# words.toml 2");
        }
    }
    assert!(were_new.is_sorted(), "{were_new:?}");
    let count = |is_new| were_new.iter().filter(|it| **it == is_new).count();
    assert!(count(false) > 10 && count(true) > 8, "{were_new:?}");
}

#[test]
fn a_restore_stopped_at_any_step_leaves_the_old_cabinet_or_the_new() {
    stop_at_every_step("");
}

#[test]
fn so_does_a_restore_of_the_settings_only() {
    stop_at_every_step(" --settings-only");
}

#[test]
fn data_that_waits_for_one_restore_is_never_committed_by_another_or_by_tidying_up() {
    let original = Site::played(2);
    original.write("in.tar.gz", Site::played(1).backup());
    let stopped = |step| {
        let site = copy_of(&original);
        assert!(is_stopped(&site, "restore in.tar.gz --yes", step));
        site.path("data/restoring/staged").exists().then_some(site)
    };
    let [first, second] = [(); 2].map(|()| (0..).find_map(stopped).unwrap());
    first.succeeds("restore in.tar.gz --yes --settings-only");
    second.shell("rm -r etc/.restore-*");
    for site in [first, second] {
        site.play("wait 1s");
        assert_eq!(site.books(), original.books());
    }
}
