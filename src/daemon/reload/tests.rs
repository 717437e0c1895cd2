use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

use super::*;

struct Fixture {
    folder: TempDir,
    watcher: Watcher,
}

fn volume(volume: u8) -> String {
    format!("[sound]\nvolume = {volume}\n")
}

impl Fixture {
    /// Watches `etc/cabinet.toml` after `prepare` has filled the folder.
    fn new(prepare: impl FnOnce(&Path)) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("etc")).unwrap();
        prepare(folder.path());
        let (watcher, _) = Watcher::start(&folder.path().join("etc/cabinet.toml")).unwrap();
        Self { folder, watcher }
    }

    fn with_file() -> Self {
        Self::new(|folder| fs::write(folder.join("etc/cabinet.toml"), volume(1)).unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn file(&self) -> PathBuf {
        self.path("etc/cabinet.toml")
    }

    fn save_by_rename(&self, name: &str, text: &str) {
        fs::write(self.path("new"), text).unwrap();
        fs::rename(self.path("new"), self.path(name)).unwrap();
    }

    fn within(&mut self, time: Duration) -> Option<Reload> {
        let mut fds = [PollFd::new(&self.watcher, PollFlags::IN)];
        poll(&mut fds, Some(&Timespec::try_from(time).unwrap())).unwrap();
        self.watcher.take().pop()
    }

    fn next(&mut self) -> Reload {
        // The descriptor may be readable for a result that has already been taken.
        (0..2).find_map(|_| self.within(Duration::from_secs(60))).expect("no result came")
    }

    /// On a slow machine the watcher may see the empty file in the middle of a save.
    fn next_volume(&mut self) -> u8 {
        match self.next().outcome {
            Outcome::Good(config) => config.sound.volume,
            Outcome::Bad(problems) => panic!("{problems}"),
            Outcome::Empty => self.next_volume(),
        }
    }
}

#[test]
fn saves_in_place_and_by_rename_each_apply() {
    let mut fixture = Fixture::with_file();
    for wanted in 2..5 {
        fixture.save_by_rename("etc/cabinet.toml", &volume(wanted));
        assert_eq!(fixture.next_volume(), wanted);
    }
    fs::write(fixture.file(), volume(9)).unwrap();
    assert_eq!(fixture.next_volume(), 9);
}

#[test]
fn a_symbolic_link_is_followed_wherever_it_comes_to_point() {
    let mut fixture = Fixture::new(|folder| {
        for name in ["home", "other"] {
            fs::create_dir(folder.join(name)).unwrap();
        }
        fs::write(folder.join("home/mine.toml"), volume(1)).unwrap();
        symlink("home", folder.join("current")).unwrap();
        symlink("../current/mine.toml", folder.join("etc/cabinet.toml")).unwrap();
    });
    fs::write(fixture.file(), volume(2)).unwrap();
    assert_eq!(fixture.next_volume(), 2);
    fixture.save_by_rename("home/mine.toml", &volume(3));
    assert_eq!(fixture.next_volume(), 3);

    fs::write(fixture.path("other/mine.toml"), volume(4)).unwrap();
    symlink("other", fixture.path("next")).unwrap();
    fs::rename(fixture.path("next"), fixture.path("current")).unwrap();
    assert_eq!(fixture.next_volume(), 4);
    fixture.save_by_rename("other/mine.toml", &volume(5));
    assert_eq!(fixture.next_volume(), 5);
}

#[test]
fn a_file_or_its_folder_may_be_deleted_and_made_again() {
    let mut fixture = Fixture::with_file();
    fs::remove_file(fixture.file()).unwrap();
    assert!(matches!(fixture.next().outcome, Outcome::Empty));
    fs::write(fixture.file(), volume(2)).unwrap();
    assert_eq!(fixture.next_volume(), 2);

    fs::remove_dir_all(fixture.path("etc")).unwrap();
    assert!(matches!(fixture.next().outcome, Outcome::Empty));
    fs::create_dir(fixture.path("etc")).unwrap();
    fs::write(fixture.file(), volume(3)).unwrap();
    assert_eq!(fixture.next_volume(), 3);
}

#[test]
fn half_a_file_is_not_read_while_its_writer_has_it_open() {
    let mut fixture = Fixture::with_file();
    let mut file = File::create(fixture.file()).unwrap();
    file.write_all(b"[sound]\nvolume = 4").unwrap();
    assert!(fixture.within(file_watcher::QUIET * 3).is_none());
    file.write_all(b"2\n").unwrap();
    drop(file);
    assert_eq!(fixture.next_volume(), 42);
}

#[test]
fn an_empty_file_gives_the_defaults_only_on_request() {
    let mut fixture = Fixture::with_file();
    fs::write(fixture.file(), "\n").unwrap();
    assert!(matches!(fixture.next().outcome, Outcome::Empty));
    let request = fixture.watcher.reload_now();
    let reload = fixture.next();
    assert_eq!(reload.last_request, request);
    assert!(matches!(reload.outcome, Outcome::Good(config) if *config == Config::default()));
}

#[test]
fn a_bad_save_is_explained_and_so_is_its_undoing() {
    let mut fixture = Fixture::with_file();
    fixture.save_by_rename("etc/cabinet.toml", &volume(101));
    let Outcome::Bad(problems) = fixture.next().outcome else { panic!("it was accepted") };
    assert!(problems.summary().contains("cabinet.toml:2: sound.volume: 101 is out of range"));
    fixture.save_by_rename("etc/cabinet.toml", &volume(1));
    assert_eq!(fixture.next_volume(), 1);
}

#[test]
fn the_words_that_the_config_names_apply_when_they_arrive_and_at_each_save() {
    let config = "cabinet.words = '../words.toml'";
    let mut fixture =
        Fixture::new(|folder| fs::write(folder.join("etc/cabinet.toml"), config).unwrap());
    for name in ["Worm", "Adder"] {
        fixture.save_by_rename("words.toml", &format!("snake.name = '{name}'"));
        let Outcome::Good(config) = fixture.next().outcome else { panic!("it was refused") };
        assert_eq!(config.owner_files.text.home().words.get("snake.name"), name);
    }
}

#[test]
fn a_save_is_noticed_without_inotify() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("cabinet.toml");
    let mut file_watcher = FileWatcher::with(&path, None);
    fs::write(&path, volume(1)).unwrap();
    let (_near, far) = UnixStream::pair().unwrap();
    assert!(!file_watcher.wait_for_save_or(far.as_fd()));
    assert!(!file_watcher.has_changed());
}
