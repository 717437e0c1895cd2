//! `check`, `config` and `manual`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Outcome, run};

/// A config file of its own, and no running cabinet.
struct Fixture(TempDir);

impl Fixture {
    fn with(text: &str) -> Self {
        let fixture = Self(TempDir::new().unwrap());
        fs::write(fixture.file(), text).unwrap();
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self) -> PathBuf {
        self.path("cabinet.toml")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }

    fn run(&self, command: &str) -> Outcome {
        let (file, socket) = (self.file(), self.path("none.sock"));
        let paths = ["--config", file.to_str().unwrap(), "--socket", socket.to_str().unwrap()];
        run(&command.split(' ').chain(paths).collect::<Vec<_>>(), "")
    }
}

#[test]
fn check_prints_the_config_in_force_as_one_json_line() {
    let outcome = Fixture::with("[cabinet]\ndifficulty = 'Hard'\n[snake]\nstep = '0.1 s'")
        .run("check --json");
    assert_eq!((outcome.status, outcome.stdout.lines().count()), (0, 1));
    let json: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(json["snake"]["step"], 100);
    assert_eq!(json["moles"]["difficulty"], "hard");
    assert!(outcome.stderr.contains("snake.step = \"100ms\" overrides cabinet.difficulty"));
}

#[test]
fn check_fails_with_every_error_on_standard_error() {
    let outcome = Fixture::with("[sound]\nvolume = 101\nvolme = 1").run("check");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, ""));
    assert!(outcome.stderr.starts_with("error: sound.volume"), "{}", outcome.stderr);
    assert!(
        outcome.stderr.contains("cabinet.toml:2:10") && outcome.stderr.contains("cabinet.toml:3:1")
    );
}

#[test]
fn check_explains_a_file_that_it_cannot_read() {
    for (file, cause) in
        [("/no/such.toml", "check the name"), ("/", "directory"), ("/dev/zero", "1 MiB")]
    {
        let outcome = Fixture::with("").run(&format!("check {file}"));
        assert_eq!(outcome.status, 1);
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn check_says_which_score_tables_a_draft_would_start() {
    let fixture = Fixture::with("");
    fs::write(fixture.path("draft.toml"), "moles.max_misses = 3").unwrap();
    let outcome = fixture.run(&format!("check {}", fixture.path("draft.toml").display()));
    assert_eq!(outcome.stderr.matches("new score table").count(), 1);
    assert!(outcome.stderr.contains("for moles"));
}

#[test]
fn a_key_is_set_read_and_unset() {
    let fixture = Fixture::with("# Ours\n[snake]\nstep = \"1s\"\n");
    let set = fixture.run("config set cabinet.difficulty hard");
    assert!(set.stdout.starts_with("cabinet.difficulty: \"normal\" -> \"hard\"\n"));
    assert!(
        set.stderr.contains("snake.step = \"1s\" overrides")
            && set.stderr.contains("new score table")
    );
    assert_eq!(fixture.run("config get moles.difficulty").stdout, "hard\n");
    assert_eq!(fixture.run("config set timings.game_idle 2 min").status, 0);
    assert!(fixture.run("config get timings").stdout.contains("timings.game_idle = \"2min\"\n"));
    for key in ["cabinet", "timings.game_idle"] {
        assert_eq!(fixture.run(&format!("config unset {key}")).status, 0);
    }
    assert_eq!(fixture.text(), "# Ours\n[snake]\nstep = \"1s\"\n\n\n[timings]\n");
}

#[test]
fn a_change_to_an_empty_or_missing_file_says_that_the_rest_are_defaults() {
    let fixture = Fixture::with("");
    let has_note = |flags: &str| {
        let Outcome { status, stderr, .. } =
            fixture.run(&format!("config set sound.volume 5{flags}"));
        assert_eq!(status, 0, "{stderr}");
        stderr.contains("every other key has its default") && stderr.contains("--data")
    };
    assert!(has_note(""));
    assert!(!has_note(""), "the file is no longer empty");
    fs::remove_file(fixture.file()).unwrap();
    assert!(has_note(""));
    fs::remove_file(fixture.file()).unwrap();
    assert!(!has_note(&format!(" --data {}", fixture.path("data").display())));
}

#[test]
fn a_key_may_be_named_with_the_quotes_that_it_has_in_the_file() {
    let fixture = Fixture::with("");
    assert_eq!(fixture.run("config set moles.boards.\"1001\" 4").status, 0);
    assert_eq!(fixture.run("config get moles.boards.\"1001\"").stdout, "4\n");
}

#[test]
fn setting_a_track_that_cannot_be_played_brings_a_warning() {
    let outcome = Fixture::with("").run("config set sound.tracks.menu gone.ogg");
    assert!(outcome.status == 0 && outcome.stderr.contains("warning: cannot play"));
}

#[test]
fn a_refused_change_leaves_the_file_alone() {
    let fixture = Fixture::with("# Ours\n");
    for command in [
        "set sound.volume -1",
        "set sound.volme 1",
        "set gpio.holes 17",
        "unset nothing",
        "get nothing",
    ] {
        assert_eq!(fixture.run(&format!("config {command}")).status, 1, "{command}");
    }
    assert!(
        fixture.run("config set gpio.holes 17").stderr.ends_with("cabinet.toml is unchanged\n")
    );
    assert_eq!(fixture.run("config set sound.volume").status, 2);
    assert_eq!(fixture.text(), "# Ours\n");
}

#[test]
fn a_change_keeps_the_files_owner_mode_and_links() {
    let fixture = Fixture::with("");
    let real = fixture.path("real.toml");
    fs::rename(fixture.file(), &real).unwrap();
    symlink("real.toml", fixture.file()).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    // Only root may give a file away. For others, the test holds with their own name on it.
    let _ = chown(&real, Some(1234), Some(4321));
    let ownership = || {
        fs::metadata(&real)
            .map(|metadata| (metadata.uid(), metadata.gid(), metadata.mode()))
            .unwrap()
    };
    let before = ownership();

    assert_eq!(fixture.run("config set sound.volume 100").status, 0);
    assert!(fixture.file().is_symlink());
    fs::hard_link(&real, fixture.path("twin.toml")).unwrap();
    assert_eq!(fixture.run("config set sound.volume 5").status, 0);
    assert_eq!(fixture.run("config set sound.attract never").status, 0);
    let expected = "[sound]\nvolume = 5\nattract = \"never\"\n";
    assert_eq!(fs::read_to_string(fixture.path("twin.toml")).unwrap(), expected);
    assert_eq!(ownership(), before);
}

#[test]
fn changes_made_at_the_same_time_are_all_kept() {
    let fixture = Fixture::with("");
    fs::remove_file(fixture.file()).unwrap();
    assert_eq!(fixture.run("config set sound.volume -1").status, 1);
    assert!(!fixture.file().exists());
    std::thread::scope(|scope| {
        for track in 0..30 {
            let fixture = &fixture;
            scope.spawn(move || {
                // Refusals among them remove the file again while it is empty.
                fixture.run("config set sound.volume -1");
                assert_eq!(
                    fixture.run(&format!("config set sound.tracks.t{track} a.ogg")).status,
                    0
                );
            });
        }
    });
    assert_eq!(fixture.text().matches("a.ogg").count(), 30);
}

#[test]
fn the_manual_covers_each_public_command() {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(&["manual", folder.path().to_str().unwrap()], "").status, 0);
    let read = |name| fs::read_to_string(folder.path().join(name));
    assert!(read("man/cabinet.1").unwrap().contains("cabinet\\-check(1)"));
    assert!(read("man/cabinet-check.1").unwrap().contains(".SH EXAMPLES"));
    assert!(read("man/cabinet-config-set.1").unwrap().contains("\\-\\-config"));
    assert!(read("man/cabinet-manual.1").is_err());
    for script in ["completions/cabinet.bash", "completions/_cabinet", "completions/cabinet.fish"] {
        let script = read(script).unwrap();
        assert!(script.contains("unset") && !script.contains("manual"));
    }
}
