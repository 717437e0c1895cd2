//! What the kernel's devices say, turned into what the cabinet means.
//!
//! Nothing here makes a system call, so a recording is decoded by the very code that decodes a
//! live device. The events in this folder's tests are synthetic.

mod button_debounce;
pub mod codes;
mod contacts;
mod debounce;
mod decoder;
mod description;
mod keys;
mod mouse;
mod phantom;
mod recording;
mod seats;
mod settings;
mod stick;
mod touch;

#[cfg(test)]
mod tests;

pub use codes::Event;
pub use debounce::{Contact, Debouncer};
pub use decoder::{Decoder, Stream};
pub use description::{Axis, Description};
pub use mouse::is_mouse;
pub use recording::Recording;
pub use seats::{Port, Seats};
pub use settings::{Remap, Settings};
pub use touch::FINGERS;
#[cfg(test)]
pub use {contacts::Spot, touch::on_picture};
