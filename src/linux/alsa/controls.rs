//! What a card's controls say: how far its own mixer is turned down, and whether the screen on an
//! HDMI card can play sound.

use std::ffi::{CString, c_int, c_long};
use std::ptr;

use super::library::{Alsa, Handle, checked};

const INTERFACE_PCM: c_int = 3;
/// In hundredths of a decibel, like every level here. ALSA gives it to a card that nobody has set.
const FIRST_LEVEL: c_long = -2000;
/// Below this, the owner is told.
const QUIET: c_long = -1200;

/// False only if the screen's description of itself, its ELD, lists no kind of sound.
pub fn may_have_speakers(alsa: &Alsa, card: u32) -> bool {
    const FORMAT_COUNT_BYTE: u32 = 5;
    let name = CString::new(format!("hw:{card}")).unwrap_or_default();
    let (mut control, mut value) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: each handle is used only between its making, which is checked, and its freeing.
    unsafe {
        if checked((alsa.snd_ctl_open)(&mut control, name.as_ptr(), 0)).is_err() {
            return true;
        }
        let mut formats = None;
        if checked((alsa.snd_ctl_elem_value_malloc)(&mut value)).is_ok() {
            (alsa.snd_ctl_elem_value_set_interface)(value, INTERFACE_PCM);
            (alsa.snd_ctl_elem_value_set_name)(value, c"ELD".as_ptr());
            formats = checked((alsa.snd_ctl_elem_read)(control, value))
                .map(|()| (alsa.snd_ctl_elem_value_get_byte)(value, FORMAT_COUNT_BYTE) >> 4)
                .ok();
            (alsa.snd_ctl_elem_value_free)(value);
        }
        (alsa.snd_ctl_close)(control);
        formats != Some(0)
    }
}

/// Says what is wrong if the card's main control is muted or low. With `may_raise`, one that is
/// where ALSA first put it is turned up to 0 dB, so that `sound.volume` has its whole range.
pub fn check_level(alsa: &Alsa, card: u32, may_raise: bool) -> Option<String> {
    let name = CString::new(format!("hw:{card}")).ok()?;
    let mut mixer = ptr::null_mut();
    // SAFETY: the mixer is used only between its opening and its closing, and its elements with it.
    unsafe {
        checked((alsa.snd_mixer_open)(&mut mixer, 0)).ok()?;
        let is_loaded = (alsa.snd_mixer_attach)(mixer, name.as_ptr()) >= 0
            && (alsa.snd_mixer_selem_register)(mixer, ptr::null_mut(), ptr::null_mut()) >= 0
            && (alsa.snd_mixer_load)(mixer) >= 0;
        // ALSA sorts the main control first.
        let mut element =
            if is_loaded { (alsa.snd_mixer_first_elem)(mixer) } else { ptr::null_mut() };
        while !element.is_null() && (alsa.snd_mixer_selem_has_playback_volume)(element) == 0 {
            element = (alsa.snd_mixer_elem_next)(element);
        }
        let fault = if element.is_null() { None } else { check_element(alsa, element, may_raise) };
        (alsa.snd_mixer_close)(mixer);
        fault
    }
}

/// # Safety
/// `element` belongs to an open mixer.
unsafe fn check_element(alsa: &Alsa, element: Handle, may_raise: bool) -> Option<String> {
    let (mut level, mut is_on) = (0, 1);
    // SAFETY: the caller vouches for the element, and the results point to live integers.
    unsafe {
        (alsa.snd_mixer_selem_get_playback_switch)(element, 0, &mut is_on);
        (alsa.snd_mixer_selem_get_playback_dB)(element, 0, &mut level);
        if may_raise && level.abs_diff(FIRST_LEVEL) <= 50 {
            (alsa.snd_mixer_selem_set_playback_dB_all)(element, 0, -1);
            (alsa.snd_mixer_selem_get_playback_dB)(element, 0, &mut level);
        }
    }
    match level {
        _ if is_on == 0 => Some("its mixer is muted".into()),
        ..QUIET => Some(format!("its mixer is at {} dB", level / 100)),
        _ => None,
    }
}
