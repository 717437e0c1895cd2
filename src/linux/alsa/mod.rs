//! The speaker. ALSA is loaded at run time, so a build needs none of its headers and a machine
//! without it merely stays silent.

#![allow(unsafe_code)]

mod buffer_length;
mod controls;
mod library;

use std::ffi::{CString, c_int, c_ulong};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, io, ptr, thread};

use anyhow::{Context, Result, anyhow};

use self::buffer_length::BufferLength;
use self::library::{Alsa, Handle, checked};
use crate::daemon::audio::{Output, Sink};
use crate::engine::sound::{Frame, RATE};
use crate::os::clock;

/// How far a card may round its buffer up.
const ROUNDING_MS: u32 = 5;
const JACK: &str = "Headphones";
/// A card that takes no samples for this long has failed.
const TIMEOUT: Duration = Duration::from_secs(2);
/// For this long `auto` tries a card last, after it opened but failed within a second of sound.
const DEMOTION: Duration = Duration::from_secs(600);

const STREAM_PLAYBACK: c_int = 0;
const MODE_NONBLOCK: c_int = 1;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;
/// The kernel's ENOTSUPP, which HDMI gives while no screen with speakers is attached.
const NO_HDMI_AUDIO: c_int = 524;

/// A sound card, which is held only while there is something to play.
#[derive(Default)]
pub struct Speaker {
    pcm: Option<Pcm>,
    /// The card that `auto` chose, and the frames that it has taken.
    chosen: Option<(String, usize)>,
    /// When each card last failed within its first second.
    failed_cards: Vec<(String, Instant)>,
    buffer: BufferLength,
    /// What is wrong with the open card's own mixer.
    mixer_fault: Option<String>,
    has_changed: bool,
}

impl Speaker {
    fn output(&self) -> Option<Output> {
        let pcm = self.pcm.as_ref()?;
        Some(Output {
            name: pcm.name.clone(),
            buffer_ms: Some(pcm.buffer_ms),
            underruns: self.buffer.underruns,
            mixer_fault: self.mixer_fault.clone(),
            is_slow_to_start: is_hdmi(&pcm.name),
        })
    }

    fn note_underrun(&mut self) -> io::Result<()> {
        self.has_changed = true;
        let has_grown = self.buffer.note_underrun(clock::now());
        if let Some(old) = self.pcm.take_if(|_| has_grown) {
            let (alsa, name) = (old.alsa, old.name.clone());
            drop(old);
            let pcm = self.pcm.insert(Pcm::open(alsa, &name, self.buffer.wanted_ms(clock::now()))?);
            log::info!("{name} keeps running dry, so its buffer is now {} ms", pcm.buffer_ms);
        }
        Ok(())
    }

    fn note_write(&mut self, frames: usize, has_worked: bool) {
        let Some((id, played)) = self.chosen.take() else { return };
        if !has_worked {
            self.failed_cards.retain(|(failed_id, _)| *failed_id != id);
            self.failed_cards.push((id, Instant::now()));
        } else if played < RATE as usize {
            self.chosen = Some((id, played + frames));
        }
    }

    fn put_failed_cards_last(&mut self, cards: &mut [Card]) {
        self.failed_cards.retain(|(_, failed)| failed.elapsed() < DEMOTION);
        for (failed_id, _) in &self.failed_cards {
            if let Some(index) = cards.iter().position(|card| card.id == *failed_id) {
                cards[index..].rotate_left(1);
            }
        }
    }
}

impl Sink for Speaker {
    fn open(&mut self, device: &str) -> Result<Output> {
        (self.pcm, self.chosen) = (None, None);
        let alsa = Alsa::get()?;
        let (mut cards, wanted_ms) = (cards(alsa), self.buffer.wanted_ms(clock::now()));
        self.put_failed_cards_last(&mut cards);
        let (pcm, card) = if device == "auto" {
            let (pcm, card) = open_any(alsa, &cards, wanted_ms)?;
            self.chosen = card.map(|card| (card.id.clone(), 0));
            (pcm, card)
        } else if let Some(card) = cards.iter().find(|card| card.id.eq_ignore_ascii_case(device)) {
            let pcm = open_card(alsa, &card.id, wanted_ms);
            (pcm.map_err(|error| explain(error, &card.id, &cards))?, Some(card))
        } else {
            let pcm = Pcm::open(alsa, device, wanted_ms);
            (pcm.map_err(|error| explain(error, device, &cards))?, None)
        };
        self.mixer_fault = card.and_then(|Card { id, number, .. }| {
            let fault = controls::check_level(alsa, *number, id == JACK)?;
            Some(format!("{fault}; turn it up with `alsamixer -c {id}`, and `sudo alsactl store`"))
        });
        alsa.forget_config();
        self.pcm = Some(pcm);
        self.output().context("the sound card is not open")
    }

    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        let pcm = self.pcm.as_mut().context("the sound card is not open")?;
        let ran_dry = pcm.write(frames).with_context(|| format!("{} stopped playing", pcm.name));
        self.note_write(frames.len(), ran_dry.is_ok());
        if ran_dry? {
            self.note_underrun().context("cannot lengthen the sound card's buffer")?;
        }
        Ok(())
    }

    fn take_change(&mut self) -> Option<Output> {
        std::mem::take(&mut self.has_changed).then(|| self.output())?
    }

    fn close(&mut self) {
        self.pcm = None;
    }
}

/// Whether a failure to open means only that another program holds the card.
pub fn is_busy(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.raw_os_error() == Some(libc::EBUSY))
}

struct Card {
    id: String,
    number: u32,
    may_have_speakers: bool,
}

/// The cards that can play, the likeliest first. Their numbers have no say in the order.
fn cards(alsa: &Alsa) -> Vec<Card> {
    let entries = fs::read_dir("/sys/class/sound").into_iter().flatten().flatten();
    let mut cards: Vec<Card> = entries
        .filter_map(|entry| {
            let number = entry.file_name().to_str()?.strip_prefix("card")?.parse().ok()?;
            let id = fs::read_to_string(entry.path().join("id")).ok()?.trim().to_owned();
            let plays = fs::read_dir(entry.path()).ok()?.flatten().any(|part| {
                part.file_name().to_str().is_some_and(|n| n.starts_with("pcm") && n.ends_with('p'))
            });
            let may_have_speakers = !is_hdmi(&id) || controls::may_have_speakers(alsa, number);
            plays.then_some(Card { id, number, may_have_speakers })
        })
        .collect();
    cards.sort_unstable_by(|a, b| (rank(a), &a.id).cmp(&(rank(b), &b.id)));
    cards
}

/// USB cards and HATs come first, since the owner added them. A screen says whether it has
/// speakers, so one that does goes before the jack, which opens even with nothing plugged in.
fn rank(card: &Card) -> u8 {
    match card.id.as_str() {
        "Loopback" | "Dummy" => 4,
        _ if !card.may_have_speakers => 3,
        JACK => 2,
        id if is_hdmi(id) => 1,
        _ => 0,
    }
}

fn is_hdmi(id: &str) -> bool {
    id.to_ascii_lowercase().contains("hdmi")
}

fn open_any<'a>(
    alsa: &'static Alsa,
    cards: &'a [Card],
    wanted_ms: u32,
) -> Result<(Pcm, Option<&'a Card>)> {
    // On a desktop the cards belong to the sound server, which "default" leads to.
    let on_desktop = env::var_os("XDG_RUNTIME_DIR")
        .is_some_and(|folder| Path::new(&folder).join("pulse/native").exists());
    if let Some(Ok(pcm)) = on_desktop.then(|| Pcm::open(alsa, "default", wanted_ms)) {
        return Ok((pcm, None));
    }
    let mut first_failure = None;
    for card in cards {
        match open_card(alsa, &card.id, wanted_ms) {
            Ok(pcm) => return Ok((pcm, Some(card))),
            Err(error) => _ = first_failure.get_or_insert_with(|| explain(error, &card.id, cards)),
        }
    }
    Err(first_failure.unwrap_or_else(|| {
        anyhow!("there is no sound card; plug one in, or enable HDMI audio or the headphone jack")
    }))
}

/// A card's default route converts what HDMI needs converted, but on most other cards it leads
/// through a software mixer with a long buffer. Those are played directly unless they are in use.
fn open_card(alsa: &'static Alsa, id: &str, wanted_ms: u32) -> io::Result<Pcm> {
    if !is_hdmi(id) {
        let direct = Pcm::open(alsa, &format!("plughw:CARD={id}"), wanted_ms);
        if let Some(pcm) = direct.ok().filter(|pcm| pcm.buffer_ms <= wanted_ms + ROUNDING_MS) {
            return Ok(pcm);
        }
    }
    Pcm::open(alsa, &format!("sysdefault:CARD={id}"), wanted_ms)
}

fn explain(error: io::Error, device: &str, cards: &[Card]) -> anyhow::Error {
    let is_forbidden = |card: &Card| {
        let control = fs::File::open(format!("/dev/snd/controlC{}", card.number));
        control.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    };
    let cure = match error.raw_os_error() {
        Some(libc::EBUSY) => "another program, perhaps the cabinet, is playing on it".to_owned(),
        Some(NO_HDMI_AUDIO) => "attach a screen with speakers, or change sound.device".to_owned(),
        _ if cards.is_empty() => "this machine has no sound card".to_owned(),
        // ALSA reports a card that it may not open as missing.
        _ if cards.iter().any(is_forbidden) => "add this user to the group audio".to_owned(),
        _ => {
            let ids: Vec<&str> = cards.iter().map(|card| card.id.as_str()).collect();
            format!("sound.device can be auto, {}", ids.join(", "))
        }
    };
    anyhow::Error::new(error).context(format!("cannot open the sound device {device:?} ({cure})"))
}

/// An open playback stream.
struct Pcm {
    alsa: &'static Alsa,
    handle: Handle,
    name: String,
    buffer_ms: u32,
}

// SAFETY: a stream is tied to no thread, and `&mut self` lets only one use it at a time.
unsafe impl Send for Pcm {}

impl Pcm {
    fn open(alsa: &'static Alsa, name: &str, wanted_ms: u32) -> io::Result<Self> {
        let c_name = CString::new(name)?;
        let mut handle = ptr::null_mut();
        // SAFETY: both pointers outlive the call.
        let status = unsafe {
            (alsa.snd_pcm_open)(&mut handle, c_name.as_ptr(), STREAM_PLAYBACK, MODE_NONBLOCK)
        };
        alsa.forget_config();
        checked(status)?;
        let mut pcm = Self { alsa, handle, name: name.to_owned(), buffer_ms: 0 };
        let (channels, may_resample, latency_us) = (2, 1, wanted_ms * 1000);
        let (format, access) = (FORMAT_S16, ACCESS_RW_INTERLEAVED);
        let (mut buffer, mut period) = (0, 0);
        // SAFETY: the handle is open, and the two results point to live integers.
        unsafe {
            let set = alsa.snd_pcm_set_params;
            checked(set(handle, format, access, channels, RATE, may_resample, latency_us))?;
            checked((alsa.snd_pcm_get_params)(handle, &mut buffer, &mut period))?;
        }
        pcm.buffer_ms = (buffer as u32).div_ceil(RATE / 1000);
        Ok(pcm)
    }

    /// Returns whether the card had run dry.
    fn write(&mut self, mut frames: &[Frame]) -> io::Result<bool> {
        let Self { alsa, handle, .. } = *self;
        let (deadline, mut ran_dry) = (Instant::now() + TIMEOUT, false);
        while !frames.is_empty() {
            // SAFETY: the handle is open and set to the layout of `Frame`.
            let written = unsafe {
                (alsa.snd_pcm_writei)(handle, frames.as_ptr().cast(), frames.len() as c_ulong)
            };
            match -(written as c_int) {
                ..0 => frames = &frames[written as usize..],
                _ if Instant::now() > deadline => return Err(io::ErrorKind::TimedOut.into()),
                0 | libc::EAGAIN | libc::EINTR => {
                    // The pause keeps a plug-in that always claims to be ready from spinning us.
                    thread::sleep(Duration::from_millis(1));
                    // SAFETY: the handle is open. The next write reports any error.
                    unsafe { (alsa.snd_pcm_wait)(handle, 100) };
                }
                // The buffer ran dry, or the machine was suspended.
                error @ (libc::EPIPE | libc::ESTRPIPE) => {
                    ran_dry |= error == libc::EPIPE;
                    // SAFETY: the handle is open.
                    checked(unsafe { (alsa.snd_pcm_prepare)(handle) })?;
                }
                error => return Err(io::Error::from_raw_os_error(error)),
            }
        }
        Ok(ran_dry)
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.snd_pcm_close)(self.handle) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(id: &str) -> Card {
        Card { id: id.into(), number: 999, may_have_speakers: true }
    }

    #[test]
    fn auto_prefers_an_added_card_then_hdmi_then_the_jack() {
        let mut ids = ["Loopback", "vc4hdmi1", "Headphones", "vc4hdmi0", "sndrpihifiberry"];
        ids.sort_by_key(|&id| rank(&Card { may_have_speakers: id != "vc4hdmi1", ..card(id) }));
        assert_eq!(ids, ["sndrpihifiberry", "vc4hdmi0", "Headphones", "vc4hdmi1", "Loopback"]);
    }

    #[test]
    fn a_card_that_opens_but_never_plays_gives_way_to_the_next() {
        let first_after = |good_writes| {
            let mut speaker = Speaker { chosen: Some(("USB".into(), 0)), ..Speaker::default() };
            (0..good_writes).for_each(|_| speaker.note_write(RATE as usize / 10, true));
            speaker.note_write(1, false);
            let mut cards = ["USB", "Headphones"].map(card);
            speaker.put_failed_cards_last(&mut cards);
            cards[0].id.clone()
        };
        assert_eq!([first_after(1), first_after(20)], ["Headphones", "USB"]);
    }

    #[test]
    fn a_wrong_name_is_answered_with_the_cards_that_exist() {
        let cards = [card("Headphones")];
        let error = explain(io::Error::from_raw_os_error(libc::ENOENT), "Jack", &cards);
        assert!(error.to_string().contains("\"Jack\" (sound.device can be auto, Headphones)"));
        assert!(!is_busy(&error));
        assert!(is_busy(&explain(io::Error::from_raw_os_error(libc::EBUSY), "Jack", &cards)));
    }
}
