use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;

use super::*;
use crate::arcade::ScoreEdit;
use crate::arcade::tests::saved_with_scores;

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
    last_good_config(folder, Path::new("")).map(|config| config.sound.volume)
}

fn damaged_files(folder: &TempDir) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(folder.path().join("damaged")).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// A folder that holds these scores of the moles, each with its replay.
fn played(scores: &[u32]) -> TempDir {
    let folder = TempDir::new().unwrap();
    Store::open(folder.path()).unwrap().0.save(saved_with_scores(scores));
    folder
}

fn with_credits(mut saved: Saved, credits: u32) -> Saved {
    saved.ledger.credits = credits;
    saved
}

fn without_scores(mut saved: Saved) -> Saved {
    let in_force = saved.scores.in_force_under(None, Config::default);
    saved.edit_scores(&ScoreEdit::Reset { game: None }, &in_force, "").unwrap();
    saved
}

fn reopened(folder: impl AsRef<Path>) -> Saved {
    Store::open(folder.as_ref()).unwrap().1
}

fn replay_names(folder: impl AsRef<Path>) -> Vec<String> {
    replays::read(folder.as_ref()).into_keys().collect()
}

fn set_aside(folder: &TempDir, number: usize) -> PathBuf {
    folder.path().join(format!("set-aside/{number:04}"))
}

/// Writes in place and keeps the times, so only the contents show the change.
fn copy_over(backup: &TempDir, folder: &TempDir) {
    let copied =
        Command::new("cp").arg("-a").args([backup.path().join("."), folder.path().into()]).status();
    assert!(copied.unwrap().success());
}

#[test]
fn replays_are_plain_files_that_come_and_go_with_their_scores() {
    let folder = played(&[5]);
    let (mut store, mut saved) = Store::open(folder.path()).unwrap();
    let on_disk = fs::read_to_string(folder.path().join("replays/moles-1.script")).unwrap();
    assert_eq!(on_disk, *saved.replays["moles-1.script"]);
    saved = without_scores(saved);
    saved.replays.insert("../escaped".into(), "seed 7".into());
    store.save(saved);
    store.flush().unwrap();
    assert_eq!((store.status().unsaved, replay_names(&folder).len()), (0, 0));
    assert!(!folder.path().join("escaped").exists() && !set_aside(&folder, 1).exists());
}

#[test]
fn the_last_of_many_saves_is_what_the_next_start_finds() {
    let folder = TempDir::new().unwrap();
    let (mut store, saved) = Store::open(folder.path()).unwrap();
    (1..=50).for_each(|credits| store.save(with_credits(saved.clone(), credits)));
    drop(store);
    assert_eq!(reopened(&folder), with_credits(saved, 50));
}

#[test]
fn saves_without_end_are_slowed_and_none_is_lost() {
    let (folder, start) = (TempDir::new().unwrap(), Instant::now());
    let (mut store, saved) = Store::open(folder.path()).unwrap();
    for credits in 0..=100 {
        store.save(with_credits(saved.clone(), credits));
        while store.is_busy() {
            std::thread::yield_now();
        }
    }
    assert!(start.elapsed() > Duration::from_millis(1900));
    assert_eq!(read(folder.path()).0.ledger.credits, 100);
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
fn a_newer_format_and_its_replays_are_left_untouched_while_the_rest_is_saved() {
    let folder = played(&[5]);
    let (path, newer) = (folder.path().join(SCORES.file), b"# cabinet scores.dat version 99\n\xff");
    fs::write(&path, newer).unwrap();
    fs::remove_file(folder.path().join("scores.dat.copy")).unwrap();
    let theirs = replays::read(folder.path());
    let (mut store, _) = Store::open(folder.path()).unwrap();
    let ours = with_credits(saved_with_scores(&[7, 8]), 1);
    store.save(ours.clone());
    assert!(store.flush().unwrap_err().to_string().contains("newer release"));
    assert!(store.status().notes[0].contains("format 99"));
    store.close(ours.clone()).unwrap();
    assert_eq!((fs::read(&path).unwrap(), replays::read(folder.path())), (newer.into(), theirs));
    assert!(folder.path().join(LEDGER.file).exists() && damaged_files(&folder).is_empty());
    assert_eq!(reopened(set_aside(&folder, 1)), ours);
}

#[test]
fn a_failing_disk_is_reported_and_saving_resumes_by_itself() {
    // Unlike a mode, a file in the folder's place stops root too.
    let outer = TempDir::new().unwrap();
    let folder = outer.path().join("data");
    fs::write(&folder, "").unwrap();
    let (mut store, _) =
        Store::retrying_after(Duration::from_millis(10), &folder, Box::new(|| Ok(()))).unwrap();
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
fn a_temporary_file_left_by_a_power_cut_is_neither_read_nor_written_through() {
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
fn replays_that_came_and_went_while_the_disk_failed_do_not_pile_up() {
    let outer = TempDir::new().unwrap();
    let folder = outer.path().join("data");
    fs::write(&folder, "").unwrap();
    let (mut store, _) = Store::open(&folder).unwrap();
    let saved = saved_with_scores(&[1, 2, 3]);
    store.save(saved.clone());
    assert!(store.flush().is_err() && store.status().unsaved == 4);
    store.save(without_scores(saved));
    assert!(store.flush().is_err() && store.status().unsaved == 1);
}

#[test]
fn a_half_written_replay_is_cleared_away_at_the_next_start() {
    let folder = played(&[5]);
    fs::write(folder.path().join("replays/.cut.new"), "se").unwrap();
    reopened(&folder);
    assert_eq!(fs::read_dir(folder.path().join("replays")).unwrap().count(), 1);
}

#[test]
fn data_that_turns_up_after_the_start_is_not_overwritten() {
    let (outer, real) = (TempDir::new().unwrap(), played(&[5]));
    Store::open(real.path()).unwrap().0.keep_config(&config(5));
    let folder = outer.path().join("mounted-late");
    let (mut store, _) = Store::open(&folder).unwrap();
    std::os::unix::fs::symlink(real.path(), &folder).unwrap();
    store.keep_config(&config(6));
    store.save(with_credits(saved_with_scores(&[7]), 1));
    assert!(store.flush().unwrap_err().to_string().contains("until a restart"));
    drop(store);
    assert_eq!(reopened(&real), with_credits(saved_with_scores(&[5]), 1));
    assert!(stored_volume(&folder) == Some(5) && damaged_files(&real).is_empty());
}

#[test]
fn a_folder_that_takes_the_place_of_ours_is_not_overwritten() {
    let (ours, real) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let save_credits = |store: &mut Store, credits| {
        store.save(with_credits(Saved::default(), credits));
        store.flush()
    };
    save_credits(&mut Store::open(real.path()).unwrap().0, 3).unwrap();
    let (mut store, _) = Store::open(ours.path()).unwrap();
    save_credits(&mut store, 1).unwrap();
    fs::remove_dir_all(&ours).unwrap();
    fs::rename(&real, &ours).unwrap();
    assert!(save_credits(&mut store, 2).is_err());
    assert_eq!(read(ours.path()).0.ledger.credits, 3);

    fs::remove_dir_all(&ours).unwrap();
    save_credits(&mut store, 4).unwrap();
    assert_eq!(read(ours.path()).0.ledger.credits, 4);
}

#[test]
fn nothing_is_written_in_a_folder_that_cannot_be_locked() {
    let folder = TempDir::new().unwrap();
    let lock = Box::new(|| Err(io::Error::other("another has it")));
    let (mut store, _) = Store::open_with_lock(folder.path(), lock).unwrap();
    store.keep_config(&config(6));
    store.save(saved_with_scores(&[5]));
    assert!(
        store.close(saved_with_scores(&[5])).unwrap_err().to_string().contains("another has it")
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn what_must_follow_a_save_waits_while_that_save_fails() {
    let folder = played(&[5]);
    let (mut store, saved) = Store::open(folder.path()).unwrap();
    // A folder at the name of its temporary file makes that one save fail.
    let obstacles = [".scores.dat.new", ".days.dat.new"].map(|name| folder.path().join(name));
    obstacles.iter().for_each(|obstacle| fs::create_dir(obstacle).unwrap());
    let mut saved = without_scores(saved);
    ["01", "02"].into_iter().for_each(|date| saved.ledger.turn_to(date, &mut saved.days));
    store.save(saved);
    let on_disk =
        || ["replays/moles-1.script", LEDGER.file].map(|name| folder.path().join(name).exists());
    assert!(store.flush().is_err());
    assert_eq!(on_disk(), [true, false]);

    obstacles.iter().for_each(|obstacle| fs::remove_dir(obstacle).unwrap());
    store.flush().unwrap();
    assert_eq!(on_disk(), [false, true]);
}

#[test]
fn a_backup_copied_in_behind_us_is_set_aside_whole_by_the_next_save_of_anything() {
    for our_scores in [&[][..], &[5]] {
        let (folder, backup) = (played(our_scores), played(&[7, 8]));
        let (mut store, ours) = Store::open(folder.path()).unwrap();
        copy_over(&backup, &folder);
        let warnings = store.inspect(ours.clone())().warnings;
        assert!(warnings[0].contains("restart it before") && !set_aside(&folder, 1).exists());

        store.save(with_credits(ours.clone(), 1));
        store.flush().unwrap();
        assert!(store.status().notes[0].contains("is set aside in"));
        assert!(store.inspect(ours.clone())().warnings.is_empty());
        drop(store);
        assert_eq!(reopened(&folder), with_credits(ours, 1));
        assert_eq!(reopened(set_aside(&folder, 1)), reopened(&backup));
    }
}

#[test]
fn a_backup_copied_in_before_a_stop_is_there_for_the_next_start_and_ours_is_set_aside() {
    let (folder, backup) = (played(&[5]), played(&[7, 8]));
    let (mut store, ours) = Store::open(folder.path()).unwrap();
    copy_over(&backup, &folder);
    store.close(with_credits(ours.clone(), 1)).unwrap();
    assert!(store.status().notes[0].contains("left for the next start"));
    assert_eq!(reopened(&folder), reopened(&backup));
    assert_eq!(reopened(set_aside(&folder, 1)), with_credits(ours, 1));
}

#[test]
fn files_deleted_or_damaged_behind_us_are_written_again() {
    let folder = played(&[5]);
    let (mut store, ours) = Store::open(folder.path()).unwrap();
    fs::remove_dir_all(folder.path().join("replays")).unwrap();
    fs::write(folder.path().join("scores.dat"), "rubbish").unwrap();
    store.close(with_credits(ours.clone(), 1)).unwrap();
    assert_eq!(reopened(&folder), with_credits(ours, 1));
    assert!(damaged_files(&folder).is_empty());
}

#[test]
fn missing_files_or_another_last_good_config_do_not_divert_the_last_save() {
    fn remove(record: Record, folder: &Path) {
        record.copies(folder).iter().for_each(|path| fs::remove_file(path).unwrap());
    }
    let harms: [fn(&Path); 5] = [
        |folder| remove(LAST_GOOD, folder),
        |folder| remove(SCORES, folder),
        |folder| fs::remove_dir_all(folder).unwrap(),
        |folder| {
            fs::remove_dir_all(folder).unwrap();
            fs::create_dir(folder).unwrap();
        },
        |folder| _ = LAST_GOOD.write(folder, config(6).text()).unwrap(),
    ];
    for (index, harm) in harms.into_iter().enumerate() {
        for last_credits in [1, 2] {
            let folder = played(&[5]);
            let (mut store, ours) = Store::open(folder.path()).unwrap();
            store.keep_config(&config(5));
            store.save(with_credits(ours.clone(), 1));
            store.flush().unwrap();
            harm(folder.path());
            let last = with_credits(ours, last_credits);
            store.close(last.clone()).unwrap();
            assert!(!store.status().notes.concat().contains("left for the next start"), "{index}");
            assert_eq!(reopened(&folder), last, "{index}");
        }
    }
}

#[test]
fn a_backup_that_is_set_aside_has_copies_of_the_files_that_did_not_differ() {
    let (folder, backup) = (played(&[5]), TempDir::new().unwrap());
    let (mut store, ours) = Store::open(folder.path()).unwrap();
    store.save(with_credits(ours.clone(), 1));
    store.flush().unwrap();
    copy_over(&folder, &backup);
    store.save(with_credits(ours.clone(), 2));
    store.flush().unwrap();

    copy_over(&backup, &folder);
    store.save(with_credits(without_scores(ours.clone()), 3));
    store.flush().unwrap();
    assert_eq!(reopened(set_aside(&folder, 1)), with_credits(ours, 1));
    assert_eq!(read(folder.path()).0.ledger.credits, 3);
}

#[test]
fn replays_whose_scores_are_gone_are_set_aside() {
    for harm in [|path| fs::remove_file(path), |path: PathBuf| fs::write(path, "rubbish")] {
        let folder = played(&[5, 6]);
        let orphans = replays::read(folder.path());
        SCORES.copies(folder.path()).into_iter().try_for_each(harm).unwrap();
        let (mut store, _) = Store::open(folder.path()).unwrap();
        store.save(saved_with_scores(&[9]));
        store.flush().unwrap();
        assert!(store.status().notes.iter().any(|note| note.contains("found 2 replays")));
        assert_eq!(replays::read(&set_aside(&folder, 1)), orphans);
        assert_eq!(replay_names(&folder), ["moles-1.script"]);
    }
}

#[test]
fn only_the_latest_folders_stay_set_aside_and_the_owner_is_told() {
    let folder = played(&[5]);
    (1..=set_aside::MOST).for_each(|it| fs::create_dir_all(set_aside(&folder, it)).unwrap());
    fs::write(folder.path().join("replays/mine.script"), "seed 7").unwrap();
    let (store, _) = Store::open(folder.path()).unwrap();
    store.flush().unwrap();
    assert_eq!(replay_names(set_aside(&folder, set_aside::MOST + 1)), ["mine.script"]);
    assert!(store.status().notes[1].contains("0001 is deleted") && set_aside(&folder, 2).exists());
}
