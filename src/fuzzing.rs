//! What the targets in `fuzz/` do with their bytes. Each gives the same bytes to a family of
//! parsers, so any real file is a seed, and then uses whatever they accept.

use std::io::{Cursor, Write};
use std::sync::{Arc, LazyLock};

use crate::arcade::script::{EPOCH, Script};
use crate::arcade::{Arcade, Days, Period, Saved, Scores, Setup};
use crate::config::{self, Config};
use crate::control::protocol::{self, LONGEST_REQUEST, Request, VersionedRequest, ViewerMessage};
use crate::daemon::audio::file::SoundFile;
use crate::daemon::pictures::decode::{self, Format, Purpose};
use crate::daemon::store::record::Record;
use crate::engine::geometry::{Rect, Rotation, Size};
use crate::engine::scene::Scene;
use crate::engine::sound::notation::Sheet;
use crate::games::Replay;
use crate::input::Input;
use crate::input::devices::{Recording, Settings};
use crate::schema::hours::{self, Hours};
use crate::schema::{format_duration, parse_duration};
use crate::viewer::web::request::HttpRequest;

static DEFAULTS: LazyLock<Arc<Config>> = LazyLock::new(Arc::default);

fn setup() -> Setup {
    let (config, size) = (DEFAULTS.clone(), Size::DEFAULT_SCREEN);
    let equipment = crate::engine::equipment::Equipment::EVERYTHING;
    Setup { config, size, seed: 0, equipment, saved: Saved::default() }
}

fn look_at(arcade: &Arcade) {
    arcade.draw(&mut Scene::default());
    serde_json::to_string(&arcade.state()).expect("the state is JSON");
}

/// A config in any encoding, an edit of it, the owner's words, a duration, hours and a size.
pub fn config(bytes: &[u8]) {
    match Config::parse_for(Some(&Size::DEFAULT_SCREEN.into()), "fuzz.toml", bytes) {
        Ok(config) => {
            drop(config.warnings().map(|warnings| warnings.to_string()));
            // This is how the last good config is kept.
            let again = Config::parse("fuzz.toml", config.text().as_bytes());
            assert!(again.is_ok_and(|again| again == config));
        }
        Err(problems) => drop((problems.summary(), problems.to_string())),
    }
    let Ok(text) = config::text_of(bytes) else { return };
    drop(DEFAULTS.owner_files.text.reworded(&text));

    // A first line such as `#sound.volume 9` is also an edit of the file, and a value alone.
    let Some(edit) = text.lines().next().and_then(|line| line.strip_prefix('#')) else { return };
    let (key, value) = edit.split_once(' ').map_or((edit, None), |(key, to)| (key, Some(to)));
    drop(Config::edit("fuzz.toml", bytes, key, value).map_err(|problems| problems.to_string()));
    let value = value.unwrap_or(key);
    if let Ok(time) = parse_duration(value) {
        drop(format_duration(time));
    }
    drop(value.parse::<Hours>().map(|it| hours::includes(&[it], EPOCH)));
    drop(value.parse::<Size>());
}

/// A script, and a replay as the store gives it to attract mode.
pub fn script(bytes: &[u8]) {
    /// Time that is played takes time, and finds nothing that less of it would not.
    const LONGEST_WAIT: u64 = 30_000;

    let text = String::from_utf8_lossy(bytes);
    if let Some(replay) = Replay::parse(&text).ok().filter(|replay| replay.length < LONGEST_WAIT) {
        replay.gives(replay.score);
    }
    let (mut script, mut played) = (Script::new(setup(), EPOCH), 0);
    for line in text.lines() {
        let plain = line.split('#').next().unwrap_or_default().trim();
        let (verb, rest) = plain.split_once(char::is_whitespace).unwrap_or((plain, ""));
        let asked = match verb {
            "wait" => parse_duration(rest.trim()).ok(),
            "end" => rest.split_whitespace().next().and_then(|time| time.parse().ok()),
            // A screen that never comes is awaited for an hour.
            "until" if rest.trim() != script.arcade().state().screen => continue,
            _ => None,
        };
        if played + asked.unwrap_or(0).min(LONGEST_WAIT) >= LONGEST_WAIT {
            continue;
        }
        let before = script.arcade().now();
        drop(script.play(line, &mut drop));
        played += if verb == "jump" { 0 } else { script.arcade().now().saturating_sub(before) };
    }
    look_at(script.arcade());
    drop(script.finish());
}

/// An evemu recording, and through it every decoder of input events.
pub fn recording(bytes: &[u8]) {
    let Ok(recording) = Recording::parse(&String::from_utf8_lossy(bytes)) else { return };
    let turned = Settings { rotation: Rotation::Quarter, settle: Some(9), ..Settings::default() };
    for settings in [Settings::default(), Settings { swap_xy: true, invert_x: true, ..turned }] {
        for (_, input) in recording.decode(&settings) {
            if let Input::Touch { at, .. } | Input::Pointer(at) = input {
                assert!(Rect::of(settings.picture).contains(at));
            }
        }
    }
}

/// A stored record, a client's lines on the control socket, and an HTTP request.
pub fn messages(bytes: &[u8]) {
    stored(bytes);
    control(bytes);
    if let Ok(visit) = HttpRequest::read(&mut &*bytes) {
        assert!(!visit.has_token("no address has a space in it"));
    }
}

fn stored(bytes: &[u8]) {
    drop(Record { file: "scores.dat", version: 1 }.parse(bytes));
    // No fuzzer guesses a checksum, so the text is taken as if it had passed.
    let text = bytes.splitn(2, |&byte| byte == b'\n').last().unwrap_or_default();
    let saved = Saved {
        scores: serde_json::from_slice::<Scores>(text).map(Into::into).unwrap_or_default(),
        ledger: serde_json::from_slice(text).unwrap_or_default(),
        days: serde_json::from_slice::<Days>(text).map(Into::into).unwrap_or_default(),
        adjustments: serde_json::from_slice(text).unwrap_or_default(),
        ..Saved::default()
    };
    if saved == Saved::default() {
        return;
    }
    let in_force = saved.scores.in_force_under(None, || Config::clone(&DEFAULTS));
    saved.scores.listing(&in_force, Period::AllTime, "");
    for control in saved.ledger.presses.keys() {
        saved.ledger.silence_of(control);
    }
    let mut script = Script::new(Setup { saved, ..setup() }, EPOCH);
    let visit = "jump 6s; jump 20s; jump 20s; jump 20s; key f2; tap audits; jump 1min; tap 9 9; \
                 press start; bot expert; press start; wait 3s; press back; wait 2s";
    for line in visit.split(';') {
        drop(script.play(line, &mut drop));
        look_at(script.arcade());
    }
}

fn control(mut bytes: &[u8]) {
    let Ok(VersionedRequest { request, .. }) = protocol::read_line(&mut bytes, LONGEST_REQUEST)
    else {
        return;
    };
    let mut arcade = Arcade::new(setup());
    if let Request::EditScores { edit } = request {
        drop(arcade.edit_scores(&edit));
    }
    let mut held = crate::control::held_inputs::HeldInputs::default();
    while let Ok(wish) = protocol::read_line(&mut bytes, LONGEST_REQUEST) {
        let ViewerMessage::Act(action) = wish else { continue };
        if let Some(input) = action.try_into().ok().and_then(|input| held.accept(input)) {
            arcade.advance_to(arcade.now() + 700);
            arcade.input(input);
            look_at(&arcade);
        }
    }
}

/// A tune, a line of lettering, a PNG or JPEG, and a sound file.
pub fn media(bytes: &[u8]) {
    if let Ok(text) = std::str::from_utf8(bytes) {
        drop(Sheet::default().read(text).and_then(|sheet| sheet.tune()));
        crate::engine::paint::lettering::Font::default().read(text.trim_end());
    }
    // An SVG may take any time and memory, which only the limits of its own process bound.
    if Format::of(&mut Cursor::new(bytes)).is_ok_and(|format| format != Format::Svg) {
        for purpose in [Purpose::Logo, Purpose::Slide] {
            if let Ok(picture) = decode::picture(Cursor::new(bytes), purpose, Size::square(40)) {
                assert_eq!(picture.width().max(picture.height()), 40);
            }
        }
    }
    if let Ok(font) = crate::engine::typeset::OwnerFont::parse(bytes) {
        crate::engine::typeset::undrawable("画面 لعبة שָׁלוֹם", Some(&font));
    }
    if [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3", b"\xff"].iter().any(|it| bytes.starts_with(it)) {
        let file = rustix::fs::memfd_create("sound", rustix::fs::MemfdFlags::CLOEXEC);
        let mut file = std::fs::File::from(file.expect("a file in memory"));
        file.write_all(bytes).expect("room in memory");
        let path = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
        if let Ok(mut sound) = SoundFile::open(path.as_ref()) {
            let blocks = std::iter::from_fn(|| sound.next_block().ok()?).take(20);
            assert!(blocks.flatten().flatten().all(f32::is_finite));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    /// Whatever once made a target fail is among them.
    #[test]
    fn each_target_survives_its_seeds() {
        for (name, target) in [
            ("config", super::config as fn(&[u8])),
            ("script", super::script),
            ("recording", super::recording),
            ("messages", super::messages),
            ("media", super::media),
        ] {
            let folder = format!("{}/fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
            for seed in fs::read_dir(folder).unwrap() {
                target(&fs::read(seed.unwrap().path()).unwrap());
            }
        }
    }
}
