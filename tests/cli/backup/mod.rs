//! `backup` and `restore` with no cabinet running. `daemon/backup.rs` has them under one.

mod archives;
mod power_cuts;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::Outcome;

const CONFIG: &str = "etc/cabinet.toml";
const OWNERS: &str = "# My own.\n[cabinet]\nname = 'Café'\nwords = 'words.toml' # mine\n\
                      [attract]\nslides = './slides'\n[credits]\ncoins_per_game = 1\n\
                      [sound.tracks]\nmenu = 'tunes/a.ogg'\ncoin = 'tunes/a.ogg'\n";

/// A folder that has a cabinet's config in `etc` and its data in `data`.
struct Site(TempDir);

impl Site {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Every file and record differs with `number`.
    fn played(number: usize) -> Self {
        let site = Self::empty();
        site.write(CONFIG, format!("{OWNERS}[sound]\nvolume = {number}\n"));
        for name in
            ["words.toml", "tunes/a.ogg", "slides/1.png", &format!("slides/of {number}.png")]
        {
            site.write(&format!("etc/{name}"), format!("# {name} {number}"));
        }
        let player = ["child", "casual"][number % 2];
        let game = format!("press start\ntap moles\nbot {player}\npress start\nuntil moles.over");
        site.play(&("press coin\n".repeat(number + 1) + &game));
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = crate::cabinet();
        command.args(words.split(' ')).args(["--config", CONFIG, "--data", "data"]);
        command.args(["--socket", "socket"]).current_dir(&self.0).stdin(Stdio::null());
        command.env_remove("SUDO_USER");
        command
    }

    fn run(&self, words: &str) -> Outcome {
        self.command(words).output().unwrap().into()
    }

    #[track_caller]
    fn succeeds(&self, words: &str) -> String {
        let outcome = self.run(words);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    fn shell(&self, line: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", line]).env("CABINET", env!("CARGO_BIN_EXE_cabinet"));
        assert!(shell.current_dir(&self.0).status().unwrap().success(), "{line}");
    }

    fn play(&self, script: &str) {
        self.write("game.script", script);
        self.succeeds("script game.script");
    }

    fn backup(&self) -> Vec<u8> {
        let output = self.command("backup -").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    #[track_caller]
    fn restore(&self, archive: &[u8], flags: &str) -> String {
        self.write("in.tar.gz", archive);
        self.succeeds(format!("restore in.tar.gz --yes {flags}").trim())
    }

    /// Every file under a folder, by its path from there.
    fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().map(Result::unwrap) {
            let name = PathBuf::from(entry.file_name());
            if entry.path().is_dir() {
                let inner = self.files(Path::new(folder).join(&name).to_str().unwrap());
                files.extend(inner.into_iter().map(|(path, bytes)| (name.join(path), bytes)));
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }

    /// The settings in force, with the contents of each file in place of its name.
    fn settings(&self) -> Value {
        let mut config: Value = serde_json::from_str(&self.succeeds("check --json")).unwrap();
        for key in ["/cabinet/words", "/attract/slides", "/sound/tracks/menu", "/sound/tracks/coin"]
        {
            let value = config.pointer_mut(key).unwrap();
            let path = Path::new("etc").join(value.as_str().unwrap());
            let path = path.to_str().unwrap();
            *value = match self.path(path).is_dir() {
                true => format!("{:?}", self.files(path)),
                false => self.read(path),
            }
            .into();
        }
        config
    }

    fn books(&self) -> String {
        self.succeeds("audits --json") + &self.succeeds("scores --json --all")
    }
}

#[test]
fn a_backup_restored_on_an_empty_machine_gives_the_same_files() {
    let (first, second) = (Site::played(1), Site::empty());
    let said = first.succeeds("backup out.tar.gz");
    assert!(said.contains("\"Café\", with 4 files; 1 score, 1 game played and 2 coins"), "{said}");
    let archive = fs::File::open(first.path("out.tar.gz")).unwrap();
    assert!(second.command("restore - --yes").stdin(archive).output().unwrap().status.success());

    assert_eq!(second.files("etc"), first.files("etc"));
    let mut data = second.files("data");
    data.retain(|path, _| {
        !path.starts_with("set-aside") && !path.to_str().unwrap().contains("good")
    });
    assert_eq!(data, first.files("data"));
    second.succeeds("script data/replays/moles-1.script");
}

#[test]
fn a_restore_says_what_it_replaces_and_the_command_that_it_prints_undoes_it() {
    let (old, new) = (Site::played(2), Site::played(1));
    let before = (old.files("etc"), old.books(), old.files("data/replays"));
    let said = old.restore(&new.backup(), "");
    for part in ["replace etc/words.toml", "the folder etc/slides, with 2 files", "1 coin more"] {
        assert!(said.contains(part), "{said}");
    }
    assert_eq!((old.files("etc"), old.books()), (new.files("etc"), new.books()));

    let undo = said.lines().last().unwrap().trim().replace("cabinet r", "$CABINET r");
    old.shell(&format!("{undo} --yes >/dev/null"));
    assert_eq!((old.files("etc"), old.books(), old.files("data/replays")), before);
}

#[test]
fn with_no_terminal_and_no_yes_nothing_changes() {
    let site = Site::played(2);
    site.write("in.tar.gz", Site::played(1).backup());
    let before = site.files("");
    let outcome = site.run("restore in.tar.gz");
    assert!(outcome.status == 1 && outcome.stderr.contains("add --yes"), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("replace the data in data, which has 1 score"));
    assert_eq!(site.files(""), before);
}

#[test]
fn settings_only_leaves_the_data_untouched_and_can_be_undone() {
    let (old, new) = (Site::played(2), Site::played(1));
    let (settings, data) = (old.settings(), old.files("data"));
    old.restore(&new.backup(), "--settings-only");
    assert_eq!((old.settings(), &old.files("data")), (new.settings(), &data));
    assert!(old.restore(&new.backup(), "--settings-only").contains("already"));

    old.succeeds("restore etc/set-aside/0001 --yes");
    assert_eq!((old.settings(), old.files("data")), (settings, data));
}

#[test]
fn files_from_outside_the_configs_folder_come_to_lie_beside_it() {
    let (first, second) = (Site::played(1), Site::played(2));
    first.shell(
        "mkdir art .tunes; mv etc/slides art/; mv etc/words.toml art/; echo x >.tunes/a.ogg",
    );
    let config = (first.read(CONFIG).replace("./slides", "../art/slides"))
        .replace("'words.toml'", &format!("{:?}", first.path("art/words.toml")))
        .replace("coin = 'tunes/a.ogg'", "coin = '../.tunes/a.ogg'");
    first.write(CONFIG, config.replace('\n', "\r\n"));
    let (archive, settings) = (first.backup(), first.settings());
    first.shell("rm -r art");

    let said = second.restore(&archive, "");
    assert!(said.contains("have attract.slides name etc/2-slides, in place of ../art"), "{said}");
    assert_eq!(second.settings(), settings);
    assert!(second.read(CONFIG).contains("words = \"2-words.toml\" # mine\r\n"));
    assert_eq!(second.read("etc/words.toml"), "# words.toml 2");
    assert!(!first.path("art").exists() && !second.path("art").exists());

    let files = second.files("etc");
    second.restore(&archive, "");
    assert_eq!(second.files("etc"), files);
}

#[test]
fn no_file_is_written_through_a_link_or_over_the_config_or_the_data() {
    let first = Site::played(1);
    first.shell("mv etc/words.toml etc/ledger.dat; mv etc/slides/1.png etc/other.toml");
    let config = first.read(CONFIG).replace("'words.toml'", "'ledger.dat'\nlogo = 'other.toml'");
    first.write(CONFIG, config.replace("./slides", "."));
    let second = Site::empty();
    second.write("in.tar.gz", first.backup());
    second.write("elsewhere/a.ogg", "not the cabinet's");
    fs::create_dir(second.path("all")).unwrap();
    symlink("../elsewhere", second.path("all/tunes")).unwrap();

    let flags = "--config all/other.toml --data all --socket socket";
    second.shell(&format!("$CABINET restore in.tar.gz --yes {flags} >/dev/null"));
    second.shell(&format!("$CABINET audits {flags} | grep -q 'Coins taken: 2'"));
    assert_eq!(second.read("elsewhere/a.ogg"), "not the cabinet's");
    assert_eq!(second.read("all/a.ogg"), "# tunes/a.ogg 1");
    assert_eq!(second.read("all/2-ledger.dat"), "# words.toml 1");
    assert_eq!(second.read("all/2-other.toml"), "# slides/1.png 1");
    assert_eq!(second.files("all/slides").len(), 2);
}

#[test]
fn the_config_keeps_its_mode_and_its_link_and_new_files_are_readable_whatever_the_umask() {
    let site = Site::played(2);
    site.write("in.tar.gz", Site::played(1).backup());
    site.shell("rm -r etc/tunes; chmod 775 etc; chmod 770 data; mv etc/cabinet.toml real.toml");
    site.shell("chmod 640 real.toml; ln -s ../real.toml etc/cabinet.toml");
    site.shell(&format!("umask 077; $CABINET restore in.tar.gz -y --config {CONFIG} --data data"));
    let mode = |name| site.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let names = ["real.toml", "etc/tunes", "etc/tunes/a.ogg", "data/replays", "data/ledger.dat"];
    assert_eq!(names.map(mode), [0o640, 0o775, 0o664, 0o770, 0o644]);
    assert!(site.path(CONFIG).is_symlink() && site.read("real.toml").contains("volume = 1"));
}

#[test]
fn a_missing_file_or_a_refused_config_is_warned_of_and_the_rest_is_backed_up() {
    let (site, second) = (Site::played(1), Site::empty());
    site.restore(&site.backup(), "");
    let good = (site.read(CONFIG), site.books());
    site.shell("rm etc/words.toml etc/tunes/a.ogg; mkfifo etc/tunes/a.ogg");
    site.write(CONFIG, "typo = 1");
    let outcome = site.run("backup out.tar.gz");
    for part in ["is refused", "words.toml is left out", "a.ogg is left out: it is not a file"] {
        assert!(outcome.stderr.contains(part), "{}", outcome.stderr);
    }
    second.restore(&fs::read(site.path("out.tar.gz")).unwrap(), "");
    assert_eq!((second.read(CONFIG), second.books()), good);
    site.shell("tar -xzOf out.tar.gz config/refused.toml | grep -q typo");
}

#[test]
fn a_backup_that_fails_leaves_the_last_one_and_none_overwrites_the_cabinets_own_files() {
    let site = Site::played(1);
    site.write("out.tar.gz", "the last one");
    let before = site.files("");
    let backup = format!("$CABINET backup out.tar.gz --config {CONFIG} --data data");
    site.shell(&format!("trap '' XFSZ; ulimit -f 1; {backup} 2>&1 | grep -q 'cannot write'"));
    for own in [CONFIG, "etc/words.toml", "data/scores.dat", "etc"] {
        assert_eq!(site.run(&format!("backup {own}")).status, 1);
    }
    assert_eq!(site.files(""), before);

    site.write("data/ledger.dat", "# cabinet ledger.dat version 99\n");
    assert!(site.run("backup out.tar.gz").stderr.contains("from a newer release"));
    site.shell("rm -r data");
    assert!(site.run("backup out.tar.gz").stderr.contains("check --data"));
}

#[test]
fn a_restore_that_cannot_write_changes_nothing() {
    let site = Site::played(2);
    site.write("in.tar.gz", Site::played(1).backup());
    let before = site.files("");
    let restore = format!("$CABINET restore in.tar.gz --yes --config {CONFIG} --data data");
    site.shell(&format!(
        "trap '' XFSZ; ulimit -f 1; {restore} 2>&1 | grep -q 'nothing has changed'"
    ));
    assert_eq!(site.files(""), before);
}

/// The sample was written by the first release that had `backup`. Never write it again.
#[test]
fn the_sample_of_format_1_is_restored() {
    let site = Site::empty();
    site.restore(include_bytes!("format-1.tar.gz"), "");
    assert_eq!(site.succeeds("config get cabinet.name"), "Café\n");
    assert_eq!(site.succeeds("config get cabinet.logo"), "logo.png\n");
    assert!(!site.run("check").stderr.contains("is not used"));
    assert_eq!(site.files("etc/slides").len(), 1);
    assert!(site.succeeds("audits").contains("Coins taken: 3."));
    assert_eq!(site.succeeds("scores --json --all").lines().count(), 3);
    assert_eq!(site.files("data/replays").len(), 3);
}
