//! `cabinet play`, heard through `--wav`.

mod formats;

use std::f64::consts::TAU;
use std::fs;

use hound::{SampleFormat, WavSpec};
use tempfile::TempDir;

use crate::{Outcome, run};

/// Made by `sox -n -r 22050 -c 1 -C 0 tone.ogg synth 0.5 sine 440 vol 0.5`.
const TONE_OGG: &[u8] = include_bytes!("tone.ogg");

/// A folder with a config in it.
struct Owner(TempDir);

impl Owner {
    fn with(sound: &str) -> Self {
        let owner = Self(tempfile::tempdir().unwrap());
        fs::write(owner.path("cabinet.toml"), format!("[sound]\nvolume = 100\n{sound}")).unwrap();
        owner
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn play(&self, arguments: &[&str]) -> Outcome {
        run(&[&["play", "--config", &self.path("cabinet.toml")], arguments].concat(), "")
    }

    /// The left channel, and the warnings.
    fn record(&self, arguments: &[&str]) -> (Vec<i16>, String) {
        let path = self.path("out.wav");
        let outcome = self.play(&[arguments, &["--wav", &path]].concat());
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        let wav = hound::WavReader::open(path).unwrap();
        assert_eq!((wav.spec().sample_rate, wav.spec().channels), (48_000, 2));
        (wav.into_samples().step_by(2).map(Result::unwrap).collect(), outcome.stderr)
    }
}

/// Half a second of 440 Hz at half of full scale, in the first channel.
fn write_tone(path: &str, spec: WavSpec) {
    let mut wav = hound::WavWriter::create(path, spec).unwrap();
    for at in 0..spec.sample_rate / 2 {
        let tone = 0.5 * (TAU * 440.0 * f64::from(at) / f64::from(spec.sample_rate)).sin();
        for value in (0..spec.channels).map(|channel| if channel == 0 { tone } else { 0.0 }) {
            let whole = (value * 2f64.powi(i32::from(spec.bits_per_sample) - 1)) as i32;
            match spec.sample_format {
                SampleFormat::Float => wav.write_sample(value as f32).unwrap(),
                SampleFormat::Int => wav.write_sample(whole).unwrap(),
            }
        }
    }
}

fn assert_is_the_tone((samples, warnings): (Vec<i16>, String), level: f64) {
    assert_eq!(warnings, "");
    assert!((23_990..24_500).contains(&samples.len()), "{} samples", samples.len());
    let sine = |at: usize| (TAU * 440.0 * at as f64 / 48_000.0).sin();
    let sum: f64 = (0..23_990).map(|at| sine(at) * f64::from(samples[at]) / 32_768.0).sum();
    assert!((sum / 12_000.0 - level).abs() < 0.02, "the tone is at {}", sum / 12_000.0);
}

#[test]
fn the_list_has_the_music_then_the_effects_then_the_owners_tracks() {
    let listed = Owner::with("tracks = { coin = 'a.wav', anthem = 'b.ogg' }").play(&["--list"]);
    let expected = "attract menu snake labyrinth moles move select back denied coin letter go \
        level-up record win game-over snake-turn snake-eat snake-eat-exotic snake-eat-ultra \
        snake-crash maze-step maze-bump maze-exit maze-hint maze-tick mole-up mole-hit mole-miss \
        mole-stray anthem ";
    let names: Vec<_> = listed.stdout.lines().collect();
    let released = names.iter().filter(|name| expected.split(' ').any(|it| it == **name));
    assert!(released.copied().eq(expected.split_whitespace()), "{names:?}");
    assert_eq!((names[3], names.last()), ("snake-feast", Some(&"anthem")));
}

#[test]
fn a_playlist_plays_in_order_as_many_times_as_asked() {
    let owner = Owner::with("");
    let [(coin, _), (back, _)] = [owner.record(&["coin"]), owner.record(&["back"])];
    let (played, _) = owner.record(&["coin", "back", "--loop", "3"]);
    let expected = [coin, back].concat().repeat(3);
    assert_eq!(played.len(), expected.len());
    // Only a recording's first millisecond is faded in.
    assert!(played.iter().zip(&expected).filter(|(a, b)| a != b).count() < 5 * 48);
}

#[test]
fn a_wav_of_any_common_kind_replaces_a_track() {
    use SampleFormat::{Float, Int};
    let owner = Owner::with("tracks.menu = 'mine.wav'");
    for (sample_rate, channels, bits_per_sample, sample_format) in [
        (8000, 1, 8, Int),
        (44_100, 2, 16, Int),
        (48_000, 6, 24, Int),
        (96_000, 2, 32, Int),
        (192_000, 1, 32, Float),
    ] {
        let spec = WavSpec { sample_rate, channels, bits_per_sample, sample_format };
        write_tone(&owner.path("mine.wav"), spec);
        assert_is_the_tone(owner.record(&["menu"]), if channels > 2 { 0.25 } else { 0.5 });
    }
}

#[test]
fn a_wav_plays_with_tags_of_odd_length_or_as_written_to_a_pipe() {
    let owner = Owner::with("tracks.menu = 'mine.wav'");
    let (path, sample_format) = (owner.path("mine.wav"), SampleFormat::Int);
    write_tone(
        &path,
        WavSpec { sample_rate: 44_100, channels: 2, bits_per_sample: 16, sample_format },
    );
    let plain = fs::read(&path).unwrap();
    let data = plain.windows(4).position(|name| name == b"data").unwrap();
    let tagged = [&plain[..data], b"LIST\x07\0\0\0INFOabc\0", &plain[data..]].concat();
    let piped = [&plain[..data + 4], &[0xff; 4], &plain[data + 8..]].concat();
    for bytes in [tagged, piped] {
        fs::write(&path, bytes).unwrap();
        assert_is_the_tone(owner.record(&["menu"]), 0.5);
    }
}

#[test]
fn an_ogg_file_adds_a_track() {
    let owner = Owner::with("tracks.anthem = 'mine.ogg'");
    fs::write(owner.path("mine.ogg"), TONE_OGG).unwrap();
    assert_is_the_tone(owner.record(&["anthem"]), 0.5);
}

#[test]
fn an_unreadable_file_is_named_and_the_built_in_track_plays() {
    let (built_in, _) = Owner::with("").record(&["coin"]);
    let check = |reason: &str, make: fn(&str)| {
        let owner = Owner::with("tracks.coin = 'mine.wav'");
        make(&owner.path("mine.wav"));
        let (played, warnings) = owner.record(&["coin"]);
        assert!(warnings.contains("mine.wav") && warnings.contains(reason), "{warnings}");
        assert!(played == built_in, "{reason}");
    };
    check("No such file", |_| {});
    check("neither WAV nor Ogg", |path| fs::write(path, "ID3 and so on").unwrap());
    check("damaged", |path| fs::write(path, &TONE_OGG[..500]).unwrap());
    check("over 512 MiB", |path| fs::File::create(path).unwrap().set_len(1 << 30).unwrap());
    check("tags, pictures or junk", |path| {
        fs::write(path, [&b"RIFF\0\0\0\0WAVE"[..], &vec![0; 3 << 20]].concat()).unwrap();
    });
    check("not an ordinary file", |path| {
        rustix::fs::mkfifoat(rustix::fs::CWD, path, 0o600.into()).unwrap();
    });
}

#[test]
fn an_added_track_that_is_unreadable_is_a_failure() {
    let owner = Owner::with("tracks.anthem = 'mine.ogg'");
    let outcome = owner.play(&["anthem", "--wav", &owner.path("out.wav")]);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("mine.ogg"), "{}", outcome.stderr);
}

#[test]
fn a_recording_never_overwrites_the_owners_file() {
    let owner = Owner::with("tracks.menu = 'mine.ogg'");
    fs::write(owner.path("mine.ogg"), TONE_OGG).unwrap();
    assert_eq!(owner.play(&["menu", "--wav", &owner.path("./mine.ogg")]).status, 1);
    assert_eq!(fs::read(owner.path("mine.ogg")).unwrap(), TONE_OGG);
}

#[test]
fn mistakes_get_a_cause_and_a_cure() {
    let owner = Owner::with("device = 'no-such-card'");
    for (arguments, status, message) in [
        (&["labrynth"][..], 1, "did you mean \"labyrinth\"?"),
        (&["xyzzy"], 1, "cabinet play --list"),
        (&["coin"], 1, "--wav FILE needs no sound card"),
        (&["coin", "--wav", "/nowhere/out.wav"], 1, "cannot write \"/nowhere/out.wav\""),
        (&["coin", "--wav", "-"], 1, "name a file"),
        (&["coin", "--loop", "0"], 2, "1..=1000"),
        (&[], 2, "TRACK"),
    ] {
        let outcome = owner.play(arguments);
        assert_eq!(outcome.status, status, "{arguments:?}");
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}
