//! The few requests that the device crates do not offer.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_ulong};
use std::io;
use std::os::fd::{AsFd, AsRawFd};

/// Requests whose argument is a plain number.
#[derive(Clone, Copy)]
pub enum Set {
    /// `FBIOBLANK`
    ScreenBlanking = 0x4611,
    /// `KDSETMODE`
    ConsoleMode = 0x4B3A,
    /// `KDSKBMODE`
    KeyboardMode = 0x4B45,
    /// `VT_ACTIVATE`
    ActiveConsole = 0x5606,
    /// `EVIOCGRAB`
    InputGrab = 0x4004_4590,
}

/// Requests that fill in one `int`.
#[derive(Clone, Copy)]
pub enum Get {
    /// `KDGETMODE`
    ConsoleMode = 0x4B3B,
    /// `KDGKBMODE`
    KeyboardMode = 0x4B44,
}

pub const MOST_SLOTS: usize = 64;

pub fn set(device: impl AsFd, request: Set, value: c_int) -> io::Result<()> {
    // SAFETY: every `Set` takes its argument by value, so the kernel touches none of our memory.
    checked(unsafe { libc::ioctl(device.as_fd().as_raw_fd(), request as _, value as c_ulong) })
}

pub fn get(device: impl AsFd, request: Get) -> io::Result<c_int> {
    let mut value: c_int = 0;
    // SAFETY: every `Get` writes one int, and `value` outlives the call.
    checked(unsafe { libc::ioctl(device.as_fd().as_raw_fd(), request as _, &raw mut value) })?;
    Ok(value)
}

/// Has an input device stamp its events by the monotonic clock, not the wall's, which jumps.
pub fn use_monotonic_clock(device: impl AsFd) -> io::Result<()> {
    const EVIOCSCLOCKID: u32 = 0x4004_45A0;
    let clock: c_int = libc::CLOCK_MONOTONIC;
    // SAFETY: the request reads one int, and `clock` outlives the call.
    checked(unsafe {
        libc::ioctl(device.as_fd().as_raw_fd(), EVIOCSCLOCKID as _, &raw const clock)
    })
}

/// A multitouch axis's value in each slot. Slots that the device lacks read -1.
pub fn slot_values(device: impl AsFd, axis: u16) -> io::Result<[i32; MOST_SLOTS]> {
    #[repr(C)]
    struct Request {
        axis: u32,
        values: [i32; MOST_SLOTS],
    }
    const EVIOCGMTSLOTS: u32 = 0x8000_450A + ((size_of::<Request>() as u32) << 16);
    let mut request = Request { axis: axis.into(), values: [-1; MOST_SLOTS] };
    // SAFETY: the request's number carries the size of `Request`, past which nothing is written.
    checked(unsafe {
        libc::ioctl(device.as_fd().as_raw_fd(), EVIOCGMTSLOTS as _, &raw mut request)
    })?;
    Ok(request.values)
}

fn checked(status: c_int) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
