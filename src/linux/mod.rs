//! The real cabinet's devices and systemd. Whatever needs no system call is in the layers before.

pub mod alsa;
mod backlight;
mod change_log;
mod console;
mod devices;
mod display;
mod drm;
mod evdev;
mod flush_thread;
mod framebuffer;
mod framebuffer_layout;
mod gpio;
mod grabs;
mod helper_unit;
mod hotplug;
mod ioctl;
mod keyboard_layout;
mod lamps;
mod line;
pub mod nodes;
mod systemd;
mod viewport;

pub use self::framebuffer::check_screen;
pub use console::restore_console_when_orphaned;
pub use devices::{Devices, KEYS_SAVED, RunMode, input_settings};
pub use systemd::Systemd;
