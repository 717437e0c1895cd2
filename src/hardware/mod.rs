//! System calls, and nothing that could be decided without them.

pub mod alsa;
mod backlight;
mod console;
mod courier;
mod devices;
mod errand;
mod finding;
mod gpio;
mod grabs;
mod hotplug;
mod input;
mod ioctl;
mod lamps;
mod line;
pub mod nodes;
mod screen;

pub use console::restore_console_when_orphaned;
pub use devices::{Devices, Tenancy, input_settings};
pub use finding::{Finding, Part};
pub use screen::refuse_hopeless_screen;
