//! What every screen knows of the cabinet that it is shown on.

use std::fmt::Display;

use super::Millis;
use super::accent::Accent;
use super::equipment::{Device, Equipment, Switches};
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
    /// What a visitor in a browser or a terminal last used. They have every control, so the
    /// equipment does not tell.
    pub in_use: Option<Device>,
    /// What the latest choice was made with, and so what a match is likely to be played with.
    pub chose_with: Option<Device>,
    /// The coins that a game costs, and how many of those have yet to go in.
    pub price: u32,
    pub coins_short: u32,
    /// The owner's colour.
    pub accent: Option<Accent>,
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
    pub fn key(self, device: Device) -> &'static str {
        match device {
            Device::Touch => self.touch,
            Device::Buttons => self.buttons,
            Device::Keyboard => self.keyboard,
        }
    }
}

impl View {
    /// A cabinet in free play with every control and no words, for rounds that are never drawn.
    pub fn unattended(size: Size) -> Self {
        let (words, equipment) = (Words::default(), Equipment::EVERYTHING);
        let (now, switches, in_use, chose_with, price, coins_short) = Default::default();
        Self {
            size,
            now,
            words,
            equipment,
            switches,
            in_use,
            chose_with,
            price,
            coins_short,
            accent: None,
        }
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

    /// The control in use, or else the most inviting one that the cabinet has.
    pub fn device(&self) -> Device {
        match (self.in_use, self.equipment) {
            (Some(device), equipment) if equipment.has(device) => device,
            (_, Equipment { touch: true, .. }) => Device::Touch,
            (_, Equipment { buttons: false, keyboard: true, .. }) => Device::Keyboard,
            _ => Device::Buttons,
        }
    }

    /// The key of the phrase for that control.
    pub fn prompt(&self, prompt: Prompt) -> &'static str {
        prompt.key(self.device())
    }

    /// These words, unless coins must come first.
    pub fn or_insert_coins(&self, key: &'static str) -> impl Display {
        let key = match self.coins_short {
            0 => key,
            1 => "cabinet.insert_coin",
            _ => "cabinet.insert_coins",
        };
        self.words.with(key, self.coins_short)
    }

    /// How to start a game. In paid play a touch starts one only on its button.
    pub fn start_words(&self, prompt: Prompt) -> impl Display {
        let needs_button = self.price > 0 && self.device() == Device::Touch;
        self.or_insert_coins(if needs_button { "cabinet.touch_play" } else { self.prompt(prompt) })
    }
}
