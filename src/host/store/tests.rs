use std::os::unix::fs::MetadataExt;
use std::time::Instant;

use tempfile::TempDir;

use super::*;

fn config(volume: u8) -> Config {
    Config::default().with("sound.volume", &volume.to_string()).unwrap()
}

/// A folder whose last good config has this volume. Every record is stored in the same way.
fn folder_with(volume: u8) -> TempDir {
    let folder = TempDir::new().unwrap();
    Store::open(folder.path()).unwrap().0.keep_config(&config(volume));
    folder
}

fn stored_volume(folder: &Path) -> Option<u8> {
    last_good_config(folder).map(|config| config.sound.volume)
}

fn damaged_files(folder: &TempDir) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(folder.path().join("damaged")).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

fn replay(name: &str) -> Effect {
    Effect::SaveReplay { name: name.into(), script: "seed 7\n".into() }
}

#[test]
fn replays_are_plain_files_that_come_and_go() {
    let folder = TempDir::new().unwrap();
    let (store, _) = Store::open(folder.path()).unwrap();
    for name in ["kept", "dropped", "../escaped"] {
        store.apply(replay(name));
    }
    store.flush().unwrap();
    store.apply(Effect::DropReplay { name: "dropped".into() });
    store.flush().unwrap();
    assert_eq!(store.status().unsaved, 0);
    assert_eq!(fs::read_to_string(replay_path(folder.path(), "kept")).unwrap(), "seed 7\n");
    assert_eq!(read(folder.path()).0.replays.keys().collect::<Vec<_>>(), ["kept"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_last_of_many_saves_is_what_the_next_start_finds() {
    let folder = TempDir::new().unwrap();
    let (store, mut saved) = Store::open(folder.path()).unwrap();
    for _ in 0..50 {
        saved.ledger.credits += 1;
        store.apply(Effect::SaveLedger(saved.ledger.clone()));
    }
    drop(store);
    assert_eq!(Store::open(folder.path()).unwrap().1, saved);
}

#[test]
fn a_start_with_nothing_new_writes_nothing() {
    let folder = folder_with(5);
    let inode = || fs::metadata(folder.path().join(LAST_GOOD.file)).unwrap().ino();
    let before = inode();
    let (mut store, _) = Store::open(folder.path()).unwrap();
    store.keep_config(&config(5));
    drop(store);
    assert_eq!((inode(), fs::read_dir(folder.path()).unwrap().count()), (before, 2));
}

#[test]
fn no_cut_or_flipped_bit_passes_for_other_data() {
    let folder = folder_with(5);
    let path = folder.path().join(LAST_GOOD.file);
    let (good, text) = (fs::read(&path).unwrap(), config(5).text().to_owned());
    for bit in 0..8 * good.len() {
        let mut flipped = good.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        for bytes in [&good[..bit / 8], &flipped] {
            fs::write(&path, bytes).unwrap();
            let found = LAST_GOOD.read(folder.path(), |text| Ok(text.to_owned()));
            assert_eq!((found.value.as_deref(), found.newer), (Some(text.as_str()), None));
        }
    }
    assert!(damaged_files(&folder).is_empty(), "reading alone must move nothing");
}

#[test]
fn a_damaged_file_is_set_aside_and_made_again_from_its_copy() {
    let folder = folder_with(5);
    let path = folder.path().join(LAST_GOOD.file);
    let good = fs::read(&path).unwrap();
    fs::write(&path, "rubbish").unwrap();
    let (store, _) = Store::open(folder.path()).unwrap();
    store.flush().unwrap();
    assert!(store.status().notes[0].contains("last-good.toml is damaged"));
    assert_eq!(store.last_good_config(Path::new("")), Some(config(5)));
    assert_eq!((fs::read(&path).unwrap(), damaged_files(&folder)), (good, vec![b"rubbish".into()]));
}

#[test]
fn only_the_latest_damaged_files_are_kept() {
    let folder = TempDir::new().unwrap();
    for round in 0..30 {
        fs::write(folder.path().join(SCORES.file), [round]).unwrap();
        Store::open(folder.path()).unwrap();
    }
    let latest: Vec<_> =
        (0..30).rev().take(disk::MOST_DAMAGED).rev().map(|round| vec![round]).collect();
    assert_eq!(damaged_files(&folder), latest);
}

#[test]
fn a_newer_format_is_left_untouched_while_the_rest_is_saved() {
    let folder = TempDir::new().unwrap();
    let (path, newer) = (folder.path().join(SCORES.file), b"# cabinet scores.dat version 99\n\xff");
    fs::write(&path, newer).unwrap();
    let (store, saved) = Store::open(folder.path()).unwrap();
    store.apply(Effect::SaveScores(Scores::clone(&saved.scores)));
    store.apply(Effect::SaveLedger(saved.ledger));
    assert!(store.flush().unwrap_err().to_string().contains("newer release"));
    assert!(store.status().notes[0].contains("format 99"));
    assert_eq!(fs::read(&path).unwrap(), newer);
    assert!(folder.path().join(LEDGER.file).exists() && damaged_files(&folder).is_empty());
}

#[test]
fn a_failing_disk_is_reported_and_saving_resumes_by_itself() {
    // Unlike a mode, a file in the folder's place stops root too.
    let outer = TempDir::new().unwrap();
    let folder = outer.path().join("data");
    fs::write(&folder, "").unwrap();
    let (mut store, _) =
        Store::retrying_after(Duration::from_millis(10), &folder, Arc::new(|| Ok(()))).unwrap();
    for volume in 1..=9 {
        store.keep_config(&config(volume));
    }
    assert!(store.flush().is_err());
    assert_eq!(store.status().unsaved, 1);
    assert!(store.status().error.unwrap().starts_with("cannot save in"));

    fs::remove_file(&folder).unwrap();
    let start = Instant::now();
    while store.status().error.is_some() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!((store.status().unsaved, stored_volume(&folder)), (0, Some(9)));
}

#[test]
fn a_draft_left_by_a_cut_is_neither_read_nor_written_through() {
    let folder = folder_with(5);
    let bystander = folder.path().join("bystander");
    fs::write(&bystander, "mine").unwrap();
    std::os::unix::fs::symlink(&bystander, folder.path().join(".last-good.toml.new")).unwrap();
    assert_eq!(stored_volume(folder.path()), Some(5));
    Store::open(folder.path()).unwrap().0.keep_config(&config(6));
    assert_eq!(stored_volume(folder.path()), Some(6));
    assert_eq!(fs::read_to_string(bystander).unwrap(), "mine");
}

#[test]
fn the_replays_of_a_newer_release_are_left_untouched_too() {
    let folder = TempDir::new().unwrap();
    Store::open(folder.path()).unwrap().0.apply(replay("theirs"));
    fs::write(folder.path().join(SCORES.file), "# cabinet scores.dat version 99\n").unwrap();
    let (store, _) = Store::open(folder.path()).unwrap();
    store.apply(Effect::DropReplay { name: "theirs".into() });
    store.apply(replay("ours"));
    drop(store);
    assert_eq!(replays(folder.path()).into_keys().collect::<Vec<_>>(), ["theirs"]);
}

#[test]
fn replays_that_came_and_went_while_the_disk_failed_do_not_pile_up() {
    let outer = TempDir::new().unwrap();
    let folder = outer.path().join("data");
    fs::write(&folder, "").unwrap();
    let (store, _) = Store::open(&folder).unwrap();
    for name in (0..50).map(|number| number.to_string()) {
        store.apply(replay(&name));
        store.apply(Effect::DropReplay { name });
    }
    store.flush().unwrap();
    assert_eq!(store.status().unsaved, 0);
}

#[test]
fn a_half_written_replay_is_cleared_away_at_the_next_start() {
    let folder = TempDir::new().unwrap();
    Store::open(folder.path()).unwrap().0.apply(replay("kept"));
    fs::write(replay_path(folder.path(), ".cut.new"), "se").unwrap();
    Store::open(folder.path()).unwrap();
    assert_eq!(fs::read_dir(replay_path(folder.path(), "")).unwrap().count(), 1);
}

#[test]
fn data_that_turns_up_after_the_start_is_not_overwritten() {
    let (outer, real) = (TempDir::new().unwrap(), folder_with(5));
    {
        let (store, saved) = Store::open(real.path()).unwrap();
        store.apply(Effect::SaveScores(Scores::clone(&saved.scores)));
        store.apply(replay("first"));
    }
    let folder = outer.path().join("mounted-late");
    let (mut store, saved) = Store::open(&folder).unwrap();
    std::os::unix::fs::symlink(real.path(), &folder).unwrap();
    store.keep_config(&config(6));
    store.apply(Effect::SaveLedger(saved.ledger));
    store.apply(Effect::SaveReplay { name: "first".into(), script: "seed 8\n".into() });
    assert!(store.flush().unwrap_err().to_string().contains("until a restart"));
    store.apply(Effect::DropReplay { name: "first".into() });
    drop(store);
    assert_eq!((stored_volume(&folder), &*replays(&folder)["first"]), (Some(5), "seed 7\n"));
    assert!(folder.join(LEDGER.file).exists() && damaged_files(&real).is_empty());
}

#[test]
fn a_folder_that_takes_the_place_of_ours_is_not_overwritten() {
    let (ours, real) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let save_credits = |store: &Store, credits| {
        let mut ledger = Ledger::default();
        ledger.credits = credits;
        store.apply(Effect::SaveLedger(ledger));
        store.flush()
    };
    save_credits(&Store::open(real.path()).unwrap().0, 3).unwrap();
    let (store, _) = Store::open(ours.path()).unwrap();
    save_credits(&store, 1).unwrap();
    fs::remove_dir_all(&ours).unwrap();
    fs::rename(&real, &ours).unwrap();
    assert!(save_credits(&store, 2).is_err());
    assert_eq!(read(ours.path()).0.ledger.credits, 3);

    fs::remove_dir_all(&ours).unwrap();
    save_credits(&store, 4).unwrap();
    assert_eq!(read(ours.path()).0.ledger.credits, 4);
}

#[test]
fn nothing_is_written_in_a_folder_that_cannot_be_claimed() {
    let folder = TempDir::new().unwrap();
    let claim = Arc::new(|| Err(io::Error::other("another has it")));
    let (mut store, _) = Store::open_unclaimed(folder.path(), claim).unwrap();
    store.keep_config(&config(6));
    store.apply(replay("ours"));
    assert!(store.flush().unwrap_err().to_string().contains("another has it"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn what_must_follow_a_save_waits_while_that_save_fails() {
    let folder = TempDir::new().unwrap();
    let (store, saved) = Store::open(folder.path()).unwrap();
    store.apply(replay("named"));
    store.flush().unwrap();
    // A folder in the place of a draft stops that one file.
    let obstacles = [".scores.dat.new", ".days.dat.new"].map(|name| folder.path().join(name));
    obstacles.iter().for_each(|obstacle| fs::create_dir(obstacle).unwrap());
    store.apply(Effect::SaveScores(Scores::clone(&saved.scores)));
    store.apply(Effect::DropReplay { name: "named".into() });
    store.apply(Effect::SaveDays(Days::clone(&saved.days)));
    store.apply(Effect::SaveLedger(saved.ledger));
    let on_disk = || ["replays/named", LEDGER.file].map(|name| folder.path().join(name).exists());
    assert!(store.flush().is_err());
    assert_eq!(on_disk(), [true, false]);

    obstacles.iter().for_each(|obstacle| fs::remove_dir(obstacle).unwrap());
    store.flush().unwrap();
    assert_eq!(on_disk(), [false, true]);
}
