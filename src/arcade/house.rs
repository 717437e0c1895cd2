//! What outlasts any one screen.

use std::sync::Arc;

use jiff::civil::DateTime;
use serde_json::Value;

use super::credits::Pulses;
use super::records::InForce;
use super::{Effect, Ledger, Saved, ScoreEdit, Setup};
use crate::config::{AttractSound, Config};
use crate::engine::Millis;
use crate::engine::equipment::{Equipment, Switches};
use crate::engine::geometry::Size;
use crate::engine::random::Random;
use crate::engine::sound::Cue;
use crate::engine::view::View;
use crate::games::{self, Game, Skill};

/// With attract sound on "sometimes", one round of attract mode in this many is heard.
const SOMETIMES: u64 = 5;

#[derive(Clone)]
pub struct House {
    pub now: Millis,
    pub config: Arc<Config>,
    pub size: Size,
    pub equipment: Equipment,
    pub switches: Switches,
    pub date: DateTime,
    /// The same as the records spell it: `2026-12-25`.
    pub today: String,
    pub is_clock_trusted: bool,
    /// It is outside the opening hours.
    pub is_closed: bool,
    pub pulses: Option<Pulses>,
    pub has_offered_calibration: bool,
    /// The machine's network addresses, once the host has found them.
    pub address: Option<String>,
    pub saved: Saved,
    /// `saved` has changed since the host was last given it.
    pub is_unsaved: bool,
    pub in_force: Arc<InForce>,
    /// The seeds of players' rounds, and apart from them those of demos, so that the games that a
    /// script plays do not depend on how long attract mode ran.
    pub seeds: Random,
    pub demo_seeds: Random,
    /// The whole rounds of attract mode shown so far.
    pub attract_laps: u64,
    /// The games whose demos have panicked.
    pub broken_demos: Vec<&'static str>,
    /// The game whose demo is being set up or advanced, which is to blame for a panic meanwhile.
    pub running_demo: Option<&'static str>,
    /// A modelled player who takes the next round, at a script's request.
    pub stand_in: Option<Skill>,
    pub cues: Vec<Cue>,
    pub notices: Vec<String>,
    /// What the service menu asks of the host.
    pub requests: Vec<Effect>,
}

impl House {
    pub fn new(Setup { config, size, seed, equipment, saved }: Setup) -> Self {
        let mut seeds = Random::new(seed);
        Self {
            now: 0,
            in_force: InForce::new(&config, size).into(),
            config,
            size,
            equipment,
            switches: Switches::default(),
            date: DateTime::default(),
            today: DateTime::default().date().to_string(),
            is_clock_trusted: false,
            is_closed: false,
            pulses: None,
            has_offered_calibration: false,
            address: None,
            saved,
            is_unsaved: false,
            demo_seeds: Random::new(seeds.seed()),
            seeds,
            attract_laps: 0,
            broken_demos: Vec::new(),
            running_demo: None,
            stand_in: None,
            cues: Vec::new(),
            notices: Vec::new(),
            requests: Vec::new(),
        }
    }

    /// The view of a screen or a round that began at `began`.
    pub fn view(&self, began: Millis) -> View {
        View {
            size: self.size,
            now: self.now - began,
            words: self.config.owner_files.words.clone(),
            equipment: self.equipment,
            switches: self.switches,
            needs_coin: self.needs_coin(),
        }
    }

    /// The games on the menu.
    pub fn games(&self) -> impl Iterator<Item = &'static Game> {
        self.config.cabinet.games.iter().filter_map(|name| games::find(name))
    }

    pub fn section(&self, game: &Game) -> &Value {
        &self.config.json()[game.name]
    }

    /// Takes in a change of config or screen, which may put other score tables in force.
    pub fn choose_tables(&mut self) {
        self.in_force = InForce::new(&self.config, self.size).into();
        if self.saved.scores.needs_note_of(&self.in_force) {
            self.saved.scores.note_in_force(&self.in_force);
            self.save();
        }
    }

    pub fn is_attract_heard(&self) -> bool {
        match self.config.sound.attract {
            AttractSound::Always => true,
            AttractSound::Sometimes => self.attract_laps % SOMETIMES == 0,
            AttractSound::Never => false,
        }
    }

    pub fn sound(&mut self, effect: &'static str) {
        self.cues.push(Cue::Effect(effect));
    }

    pub fn save(&mut self) {
        self.is_unsaved = true;
    }

    /// The ledger, open at today's page for an entry that is to be saved.
    pub fn books(&mut self) -> &mut Ledger {
        self.save();
        let Saved { ledger, days, .. } = &mut self.saved;
        ledger.turn_to(&self.today, days);
        ledger
    }

    pub fn edit_scores(&mut self, edit: &ScoreEdit) -> Result<(), String> {
        self.saved.edit_scores(edit, &self.in_force, &self.today)?;
        self.save();
        Ok(())
    }
}
