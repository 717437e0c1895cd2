//! What the kernel's devices say, turned into what the cabinet means.
//!
//! Nothing here makes a system call, so a recording is decoded by the very code that decodes a
//! live device. The events in this folder's tests are synthetic.

mod burst;
mod button_debounce;
mod buttons;
pub mod codes;
mod contacts;
mod debounce;
mod decoder;
mod description;
mod jump;
mod keys;
mod mouse;
mod pad_buttons;
mod phantom;
mod placement;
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
pub use keys::Seat;
pub use recording::Recording;
pub use seats::{Port, Seats};
pub use settings::Settings;
pub use touch::FINGERS;
#[cfg(test)]
pub use {contacts::Spot, placement::on_picture};
