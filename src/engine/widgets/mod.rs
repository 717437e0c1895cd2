//! The pieces that give every screen one look: inked outlines, candy colours and light from above.

mod backdrop;
mod button;
mod panel;
pub mod sparks;

pub use backdrop::{backdrop, drifting_stars};
pub use button::{Face, Look, direction_pad, hold_button, keycap, slab};
pub use panel::{Form, announce, disc, panel, pill, pointing_hand, shadow};
