//! What every screen knows of the cabinet that it is shown on.

use super::Millis;
use super::equipment::{Equipment, Switches};
use super::geometry::{Rect, Size};
use super::words::Words;

/// Layouts are written in units, of which the screen's short side has this many.
const UNITS: i32 = 480;
/// The side of the smallest touch target in units: 20 mm on a 7-inch 800x480 panel.
pub const TARGET: i32 = 104;

#[derive(Clone)]
pub struct View {
    pub size: Size,
    /// Since this screen, or this round of play, began.
    pub now: Millis,
    pub words: Words,
    pub equipment: Equipment,
    pub switches: Switches,
    /// A game cannot start until more coins go in.
    pub needs_coin: bool,
}

/// The keys of one phrase for each way of playing.
#[derive(Clone, Copy)]
pub struct Prompt {
    pub touch: &'static str,
    pub buttons: &'static str,
    pub keyboard: &'static str,
}

/// The [`Prompt`] whose phrases are in this table of the words.
macro_rules! prompt {
    ($table:literal) => {
        $crate::engine::view::Prompt {
            touch: concat!($table, ".touch"),
            buttons: concat!($table, ".buttons"),
            keyboard: concat!($table, ".keyboard"),
        }
    };
}
pub(crate) use prompt;

impl Prompt {
    /// The key for the most inviting control that the cabinet has.
    pub fn key(self, equipment: Equipment) -> &'static str {
        match equipment {
            Equipment { touch: true, .. } => self.touch,
            Equipment { buttons: false, keyboard: true, .. } => self.keyboard,
            _ => self.buttons,
        }
    }
}

impl View {
    /// A cabinet in free play with every control and no words, for rounds that are never drawn.
    pub fn unattended(size: Size) -> Self {
        let (words, equipment) = (Words::default(), Equipment::EVERYTHING);
        Self { size, now: 0, words, equipment, switches: Switches::default(), needs_coin: false }
    }

    pub fn screen(&self) -> Rect {
        Rect::of(self.size)
    }

    /// Units as pixels, rounded up so that no target falls short and no line vanishes.
    pub fn px(&self, units: i32) -> i32 {
        (units * self.size.short_side() + UNITS - 1).div_euclid(UNITS)
    }

    pub fn px_size(&self, width: i32, height: i32) -> Size {
        Size::new(self.px(width), self.px(height))
    }

    pub fn word(&self, key: &'static str) -> &str {
        self.words.get(key)
    }

    /// These words for starting a game, unless a coin must come first.
    pub fn start_words(&self, key: &'static str) -> &str {
        self.word(if self.needs_coin { "cabinet.insert_coin" } else { key })
    }
}
