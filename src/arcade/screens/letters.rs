//! A player's three initials.

use std::fmt::{self, Display, Write};

#[derive(Clone, Copy, PartialEq)]
pub struct Letters(pub [u8; 3]);

impl Display for Letters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&letter| f.write_char(letter.into()))
    }
}
