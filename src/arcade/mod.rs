//! The cabinet as a value. It takes timed inputs, and gives back what to show, sound and store.

pub mod balance;
mod calendar;
mod context;
mod credits;
mod flow;
mod lookahead;
mod outputs;
mod owner_pictures;
mod picture;
mod records;
mod recovery;
mod routing;
mod screens;
pub mod script;
mod service_access;
mod slips;
mod state;
#[cfg(test)]
pub mod tests;
mod time;
pub mod tour;

use std::path::Path;
use std::sync::Arc;

use self::calendar::Calendar;
use self::context::Context;
use self::credits::CoinSlot;
pub use self::lookahead::PrefetchKey;
pub use self::outputs::Outputs;
pub use self::owner_pictures::{OwnerPictures, PictureSources, WantedPictures};
pub use self::records::{
    Adjustments, Collection, Days, Figures, InForce, Ledger, LedgerEdit, Listed, Period, Replays,
    Saved, ScoreEdit, Scores, Takings,
};
use self::records::{Books, Host};
use self::screens::Screen;
use self::screens::demo::Attract;
use self::screens::letters::Letters;
use self::slips::Slips;
pub use self::state::State;
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::equipment::{Equipment, Switches};
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::engine::sound::Cue;
use crate::games::Skill;
use crate::input::Remap;
use crate::input::chooser::Chooser;

/// Something for the host to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Sound(Cue),
    /// Make the data folder hold this.
    Save(Box<Saved>),
    /// Tell the owner.
    Notice(String),
    Request(Request),
}

/// What the service menu asks of the machine.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// To be answered through `Arcade::set_address`.
    FindAddress,
    ShutDown,
    /// Stop, and give the console its login prompt back.
    ShowLogin,
    /// To be answered through `Arcade::set_keys_saved`.
    SaveKeys(Vec<Remap>),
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
    context: Context,
    screen: Screen,
    /// The buttons of the present screen.
    chooser: Chooser,
    /// When the present screen began, and when a player last did anything.
    entered: Millis,
    last_active: Millis,
    /// The colour of the present screen's backdrop, and of its curtain, which is the last one's.
    tint: Colour,
    last_tint: Option<Colour>,
    /// Counts the changes of screen, and of what is on offer there.
    revision: u64,
    attract: Attract,
    pictures: OwnerPictures,
    /// The slide that last had its turn.
    last_slide: Option<Arc<Path>>,
    calendar: Calendar,
    coin_slot: CoinSlot,
    /// Those of the players' rounds.
    seeds: Random,
    /// The modelled players who take the next round, at a script's request.
    next_bots: Vec<Skill>,
    /// What the last player signed with, until they have gone.
    last_initials: Option<Letters>,
    /// Where a mouse last moved to, and when.
    pointer: Option<(Point, Millis)>,
    slips: Slips,
    has_offered_calibration: bool,
    /// Screens change at once, with no transition.
    has_cuts: bool,
    recovered_at: Option<Millis>,
    requests: Vec<Request>,
}

impl Arcade {
    /// A cabinet just switched on, with its clock at 0.
    pub fn new(setup: Setup) -> Self {
        Self::hosted_by(Host::Cabinet, setup)
    }

    fn hosted_by(host: Host, Setup { config, size, seed, equipment, saved }: Setup) -> Self {
        let books = Books::open(saved, host, InForce::new(&config, size));
        let (switches, mut seeds) = (Switches::default(), Random::new(seed));
        let calendar = Calendar::new(Arc::clone(&config));
        let mut arcade = Self {
            context: Context {
                now: 0,
                config,
                size,
                equipment,
                switches,
                in_use: None,
                chose_with: None,
                chosen_language: None,
                books,
                cues: Vec::new(),
            },
            screen: Screen::Title,
            chooser: Chooser::default(),
            entered: 0,
            last_active: 0,
            tint: Screen::Title.tint(),
            last_tint: None,
            revision: 0,
            attract: Attract::new(seeds.seed()),
            pictures: OwnerPictures::default(),
            last_slide: None,
            calendar,
            coin_slot: CoinSlot::default(),
            seeds,
            next_bots: Vec::new(),
            last_initials: None,
            pointer: None,
            slips: Slips::default(),
            has_offered_calibration: false,
            has_cuts: false,
            recovered_at: None,
            requests: Vec::new(),
        };
        arcade.set_date(Default::default());
        arcade.enter(Screen::Title);
        arcade.offer_calibration();
        arcade
    }

    pub fn now(&self) -> Millis {
        self.context.now
    }

    pub fn screen(&self) -> &'static str {
        self.screen.name()
    }

    /// That of the game that is being chosen, played or shown.
    pub fn mode(&self) -> Option<&'static str> {
        match &self.screen {
            Screen::Demo(demo) => Some(demo.round.header().mode),
            Screen::Lobby(visit)
            | Screen::Play(visit, _)
            | Screen::Over(visit, _)
            | Screen::Initials(visit, ..) => Some(visit.choices.mode),
            _ => None,
        }
    }

    /// The one in force, which follows the schedule.
    pub fn config(&self) -> &Arc<Config> {
        &self.context.config
    }

    /// The one that was last set.
    pub fn usual_config(&self) -> &Config {
        &self.calendar.usual
    }

    pub fn set_size(&mut self, size: Size) {
        self.context.size = size;
        self.context.books.set_in_force(InForce::new(&self.context.config, size));
        self.refresh();
    }

    pub fn set_equipment(&mut self, equipment: Equipment) {
        self.context.equipment = equipment;
        self.refresh();
        self.offer_calibration();
    }

    pub fn take_effects(&mut self) -> impl Iterator<Item = Effect> {
        let save = self.take_save().map(|saved| Effect::Save(saved.into()));
        let sounds = self.context.cues.drain(..).map(Effect::Sound);
        let notices = self.context.books.take_notices().map(Effect::Notice);
        sounds.chain(save).chain(notices).chain(self.requests.drain(..).map(Effect::Request))
    }

    /// Takes the save that is due, if there is one, out of the effects.
    pub fn take_save(&mut self) -> Option<Saved> {
        self.context.books.take_save()
    }

    pub fn saved(&self) -> &Saved {
        self.context.books.saved()
    }

    pub fn in_force(&self) -> &InForce {
        self.context.books.in_force()
    }

    /// Ties the tables of format 1, which recorded no size, to the boards of the present screen.
    /// A host calls this once it is sure that the screen is the one that people play on.
    pub fn size_old_tables(&mut self) {
        let in_force = Arc::clone(self.context.books.in_force());
        self.context.books.size_old_tables(&in_force);
    }

    pub fn edit_scores(&mut self, edit: &ScoreEdit) -> Result<(), String> {
        self.context.books.edit_scores(edit)?;
        self.refresh();
        Ok(())
    }
}
