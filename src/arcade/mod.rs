//! The cabinet as a value. It takes timed inputs, and gives back what to show, sound and store.
//!
//! Everything changes at a deadline or at an input, so splitting an advance changes nothing, and a
//! slow screen drops frames but never game time.

mod attract;
pub mod balance;
mod board;
mod credits;
mod flow;
mod house;
mod initials;
mod lookahead;
mod menu;
mod over;
mod picture;
mod play;
mod records;
mod recovery;
pub mod script;
mod service;
mod state;
#[cfg(test)]
pub mod tests;
mod upkeep;

use std::sync::Arc;

use self::flow::Place;
use self::house::House;
pub use self::lookahead::Outlook;
pub use self::records::{
    Adjustments, Days, InForce, Ledger, Listed, Period, Replays, Saved, ScoreEdit, Scores, Takings,
};
pub use self::state::State;
pub use self::upkeep::Outputs;
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::equipment::Equipment;
use crate::engine::geometry::{Point, Size};
use crate::engine::sound::Cue;
use crate::input::chooser::Chooser;

/// Something for the host to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Sound(Cue),
    /// Make the data folder hold this.
    Save(Box<Saved>),
    /// Tell the owner.
    Notice(String),
    /// To be answered through `Arcade::set_address`.
    FindAddress,
    ShutDown,
}

#[derive(Clone)]
pub struct Setup {
    pub config: Arc<Config>,
    /// Of the upright picture.
    pub size: Size,
    pub seed: u64,
    pub equipment: Equipment,
    pub saved: Saved,
}

impl Setup {
    /// A new cabinet with the default config and every control.
    pub fn on_screen(size: Size) -> Self {
        let (config, saved) = Default::default();
        Self { config, size, seed: 0, equipment: Equipment::EVERYTHING, saved }
    }
}

#[derive(Clone)]
pub struct Arcade {
    house: House,
    place: Place,
    /// The buttons of the present screen.
    chooser: Chooser,
    /// When the present screen began, and when a player last did anything.
    entered: Millis,
    last_active: Millis,
    /// The colour of the present screen's backdrop, and the last one's, which fades off it.
    tint: Colour,
    veil: Option<Colour>,
    /// Counts the changes of screen, and of what is on offer there.
    revision: u64,
    /// When a coin last went in, and when a game was last refused for want of one.
    paid_at: Option<Millis>,
    refused_at: Option<Millis>,
    /// Where a mouse last moved to, and when.
    pointer: Option<(Point, Millis)>,
    /// The finger that woke the cabinet, until it lifts, and when it landed.
    waking_finger: Option<(u8, Millis)>,
    recovered_at: Option<Millis>,
}

impl Arcade {
    /// A cabinet just switched on, with its clock at 0.
    pub fn new(setup: Setup) -> Self {
        let mut arcade = Self {
            house: House::new(setup),
            place: Place::Title,
            chooser: Chooser::default(),
            entered: 0,
            last_active: 0,
            tint: Place::Title.tint(),
            veil: None,
            revision: 0,
            paid_at: None,
            refused_at: None,
            pointer: None,
            waking_finger: None,
            recovered_at: None,
        };
        arcade.house.choose_tables();
        arcade.house.refund_unfinished_game();
        arcade.enter(Place::Title);
        arcade.offer_calibration();
        arcade.veil = None;
        arcade
    }

    pub fn now(&self) -> Millis {
        self.house.now
    }

    pub fn screen(&self) -> &'static str {
        self.place.screen()
    }

    /// Plays the time up to `now`. An input then happens at that time.
    pub fn advance_to(&mut self, now: Millis) {
        loop {
            // A new config or a jump can leave a deadline behind the clock.
            let due = self.next_change().max(self.house.now);
            self.house.now = due.min(now).max(self.house.now);
            self.catch_up();
            if due > now {
                return;
            }
            self.expire();
        }
    }

    /// Moves the clock on without playing the time between. A player's screens time out along the
    /// way, and attract mode goes on from where it then stands.
    pub fn jump(&mut self, by: Millis) {
        let until = self.house.now + by;
        while self.house.now < until {
            let is_attract = self.place.is_attract();
            let stop =
                if is_attract { until } else { self.times_out().clamp(self.house.now, until) };
            let skipped = stop - std::mem::replace(&mut self.house.now, stop);
            self.place.skip(skipped);
            self.entered += if is_attract { skipped } else { 0 };
            self.advance_to(stop);
        }
    }

    /// When the cabinet must next be advanced and drawn.
    pub fn next_deadline(&self) -> Millis {
        let is_asleep = matches!(self.place, Place::Sleep);
        let fps = if is_asleep { 1 } else { Millis::from(self.house.config.display.fps.max(1)) };
        let next_frame = self.house.now * fps / 1000 + 1;
        (next_frame * 1000).div_ceil(fps)
    }

    pub fn config(&self) -> &Config {
        &self.house.config
    }

    /// A round in progress keeps its rules; the next one takes the new ones.
    pub fn set_config(&mut self, config: Arc<Config>) {
        if self.house.saved.adjustments.forget_overruled(&config) {
            self.house.save();
        }
        self.house.config = config;
        self.house.choose_tables();
        self.refresh();
        self.mind_opening_hours();
    }

    pub fn set_size(&mut self, size: Size) {
        self.house.size = size;
        self.house.choose_tables();
        self.refresh();
    }

    pub fn set_equipment(&mut self, equipment: Equipment) {
        self.house.equipment = equipment;
        self.refresh();
        self.offer_calibration();
    }

    pub fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        let save = self.take_save().map(|saved| Effect::Save(saved.into()));
        let House { cues, notices, requests, .. } = &mut self.house;
        let (sounds, notices) =
            (cues.drain(..).map(Effect::Sound), notices.drain(..).map(Effect::Notice));
        sounds.chain(save).chain(notices).chain(requests.drain(..))
    }

    pub fn saved(&self) -> &Saved {
        &self.house.saved
    }

    pub fn in_force(&self) -> &InForce {
        &self.house.in_force
    }

    /// Ties the tables of format 1, which recorded no size, to the boards of the present screen.
    /// A host calls this once it is sure that the screen is the one that people play on.
    pub fn size_old_tables(&mut self) {
        for table in self.house.saved.scores.unsized_tables(&self.house.in_force) {
            self.house.saved.scores.set_size(table);
            self.house.save();
        }
    }

    pub fn edit_scores(&mut self, edit: &ScoreEdit) -> Result<(), String> {
        self.house.edit_scores(edit)?;
        self.refresh();
        Ok(())
    }
}
