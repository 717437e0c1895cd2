//! The pieces that give every screen one look: inked outlines, candy colours and light from above.

mod backdrop;
mod button;
mod coin;
mod controls;
mod curtain;
mod panel;
pub mod sparks;

pub use backdrop::{backdrop, drifting_stars};
pub use button::{Face, Look, direction_pad, hold_button, key, keycap, lettering_on, slab};
pub use coin::{coin, price_tag};
pub use controls::{Keys, SWIPE, start_button, steering};
pub use curtain::curtain;
pub use panel::{
    Form, announce, banner, coloured_panel, disc, meter, panel, pill, pointing_hand, ring, shadow,
};
