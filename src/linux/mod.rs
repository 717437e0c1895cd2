//! System calls, and nothing that could be decided without them.

pub mod alsa;
mod backlight;
mod change_log;
mod console;
mod devices;
mod evdev;
mod flush_thread;
mod framebuffer;
mod framebuffer_layout;
mod gpio;
mod grabs;
mod helper_unit;
mod hotplug;
mod ioctl;
mod lamps;
mod line;
pub mod nodes;
mod systemd;

pub use self::framebuffer::refuse_hopeless_screen;
pub use console::restore_console_when_orphaned;
pub use devices::{Devices, RunMode, input_settings};
pub use systemd::Systemd;
