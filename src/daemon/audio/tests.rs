//! [`Audio`] as the event loop uses it, with a card that the test can unplug.

use std::path::Path;
use std::sync::Arc;

use super::*;
use crate::config::Config;
use crate::engine::sound::{Mixer, RATE};
use crate::games::sounds;

#[derive(Default)]
struct Card {
    is_unplugged: bool,
    is_open: bool,
    attempts: Vec<(Instant, String)>,
    heard: Vec<Frame>,
}

impl Sink for Arc<Mutex<Card>> {
    fn open(&mut self, device: &str) -> anyhow::Result<Output> {
        let mut card = lock(self);
        card.attempts.push((Instant::now(), device.into()));
        anyhow::ensure!(!card.is_unplugged, "no card");
        card.is_open = true;
        Ok(Output { name: device.into(), buffer_ms: Some(25), ..Output::default() })
    }

    fn write(&mut self, frames: &[Frame]) -> anyhow::Result<()> {
        let mut card = lock(self);
        anyhow::ensure!(!card.is_unplugged, "it has gone");
        card.heard.extend(frames);
        Ok(())
    }

    fn close(&mut self) {
        lock(self).is_open = false;
    }
}

fn settings(text: &str) -> config::Sound {
    Config::parse("cabinet.toml", format!("[sound]\n{text}").as_bytes()).unwrap().sound
}

fn start(text: &str) -> (Audio, Arc<Mutex<Card>>) {
    let card = Arc::<Mutex<Card>>::default();
    (Audio::start(&settings(text), Arc::clone(&card)), card)
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}

/// All that is written to the card until it is closed.
fn heard(card: &Mutex<Card>) -> Vec<Frame> {
    wait_until(|| !lock(card).heard.is_empty());
    wait_until(|| !lock(card).is_open);
    lock(card).heard.clone()
}

fn mixed(names: &[&str]) -> Vec<Frame> {
    let tracks: Vec<_> = names.iter().map(|name| sounds::built_in(name).unwrap()).collect();
    let mut mixer = Mixer::new(70);
    mixer.set_music(Some(Box::new(tracks.into_iter().flatten())));
    mixer.collect()
}

fn write_wav(path: &Path, samples: usize) {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut wav = hound::WavWriter::create(path, spec).unwrap();
    (0..samples).for_each(|_| wav.write_sample(16_384).unwrap());
}

#[test]
fn an_effect_reaches_the_card_whole_and_then_the_card_is_closed() {
    let (mut audio, card) = start("");
    audio.cue(Cue::Effect("coin"));
    assert!(heard(&card).starts_with(&mixed(&["coin"])));
}

#[test]
fn a_playlist_loops_its_count_and_is_not_restarted_by_asking_again_or_reloading() {
    let text = "playlists.menu = ['coin', 'back']\nloops.menu = 2";
    let (mut audio, card) = start(text);
    audio.cue(Cue::Music("menu"));
    wait_until(|| !lock(&card).heard.is_empty());
    audio.cue(Cue::Music("menu"));
    audio.configure(&settings(&format!("{text}\ntracks.win = 'elsewhere.wav'")));
    let (heard, expected) = (heard(&card), mixed(&["coin", "back", "coin", "back"]));
    assert!(heard.starts_with(&expected));
    assert!(heard[expected.len()..].iter().all(|&frame| frame == [0; 2]));
}

#[test]
fn a_lost_card_is_reported_retried_slowly_and_used_again_when_it_returns() {
    let (mut audio, card) = start("");
    audio.cue(Cue::Music("snake"));
    wait_until(|| !lock(&card).heard.is_empty());
    *lock(&card) = Card { is_unplugged: true, ..Card::default() };
    wait_until(|| {
        audio.cue(Cue::Effect("move"));
        lock(&card).attempts.len() >= 2
    });
    assert_eq!(audio.status().error.unwrap(), "no card");
    let attempts = lock(&card).attempts.clone();
    assert!(attempts[1].0 - attempts[0].0 >= Duration::from_secs(1));

    lock(&card).is_unplugged = false;
    wait_until(|| lock(&card).heard.iter().any(|&frame| frame != [0; 2]));
    assert_eq!(audio.status().error, None);
}

#[test]
fn volume_0_leaves_the_card_alone_and_new_settings_take_effect_at_once() {
    let (mut audio, card) = start("volume = 0\ndevice = 'first'");
    audio.cue(Cue::Music("moles"));
    audio.configure(&settings("device = 'second'"));
    wait_until(|| lock(&card).heard.iter().any(|&frame| frame != [0; 2]));
    assert!(lock(&card).attempts.iter().all(|(_, device)| device == "second"));
    assert_eq!(audio.status().device.unwrap(), "second");
    audio.configure(&settings("device = 'second'\nvolume = 0"));
    wait_until(|| !lock(&card).is_open);
}

#[test]
fn a_card_that_hangs_never_blocks_the_caller() {
    let (mut audio, card) = start("");
    let _hung = lock(&card);
    (0..10_000).for_each(|_| audio.cue(Cue::Effect("coin")));
    audio.cue(Cue::Music("menu"));
    assert_eq!(audio.status().music.unwrap(), "menu");
    assert!(audio.effects.len() <= MOST_WAITING_EFFECTS);
    drop(audio);
}

#[test]
fn a_missing_file_is_named_in_the_status_and_played_once_it_is_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ping.wav");
    let (mut audio, card) = start(&format!("volume = 100\ntracks.coin = {path:?}"));
    wait_until(|| audio.status().unreadable.concat().contains("ping.wav"));
    write_wav(&path, 4800);
    audio.cue(Cue::Effect("coin"));
    assert!(heard(&card).contains(&[16_384; 2]));
    assert!(audio.status().unreadable.is_empty());
}

#[test]
fn an_effect_follows_its_file_when_that_is_changed_or_removed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ping.wav");
    let player = Player::new(&settings(&format!("tracks.coin = {path:?}")));
    let play = || player.decoded_effect("coin", &path).count();
    for length in [100, 200] {
        write_wav(&path, length);
        let expected = player.playlist(&["coin".into()], Some(1), None).flatten().count();
        assert_eq!([play(), play()], [expected; 2]);
    }
    std::fs::remove_file(&path).unwrap();
    assert_eq!([play(), play()], [sounds::built_in("coin").unwrap().flatten().count(); 2]);
}

#[test]
fn the_built_in_music_stands_in_for_an_added_track_that_is_unreadable() {
    let player = Player::new(&settings("tracks.mine = '/nowhere.ogg'"));
    let played = player.playlist(&["mine".into()], None, Some("snake")).flatten();
    assert!(played.take(10_000).eq(sounds::built_in("snake").unwrap().flatten().take(10_000)));
}

#[test]
fn a_tiny_file_looped_for_ever_is_read_only_four_times_a_second() {
    let file = tempfile::NamedTempFile::new().unwrap();
    write_wav(file.path(), 1);
    let player = Player::new(&settings(&format!("tracks.menu = {:?}", file.path())));
    let endless = player.playlist(&["menu".into()], None, None).flatten();
    let under_a_second = endless.take(RATE as usize * 9 / 10);
    assert_eq!(under_a_second.filter(|&sample| sample == [0.5; 2]).count(), 4);
}

#[test]
fn no_damage_to_a_file_panics_or_hangs_its_reader() {
    let mut random = crate::engine::random::Random::new(3);
    let file = tempfile::NamedTempFile::new().unwrap();
    write_wav(file.path(), 200);
    let ogg = include_bytes!("../../../tests/cli/sound/tone.ogg").to_vec();
    let player = Player::new(&settings(&format!("tracks.move = {:?}", file.path())));
    let mp3 = include_bytes!("../../../tests/cases/tone.mp3").to_vec();
    let flac = include_bytes!("../../../tests/cli/sound/24-bit.flac").to_vec();
    let wav = std::fs::read(file.path()).unwrap();
    for (reach, whole) in [(44, wav), (ogg.len(), ogg), (mp3.len(), mp3), (100, flac)] {
        for _ in 0..40 {
            let mut bytes = whole.clone();
            bytes[random.index(reach)] = [0, 1, 255, random.below(256) as u8][random.index(4)];
            if random.chance(200) {
                bytes.truncate(random.index(whole.len()));
            }
            std::fs::write(file.path(), bytes).unwrap();
            let samples: Vec<_> =
                player.playlist(&["move".into()], Some(1), None).flatten().collect();
            assert!(!samples.is_empty() && samples.iter().flatten().all(|s| s.is_finite()));
        }
    }
}
