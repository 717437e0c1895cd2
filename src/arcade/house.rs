//! What outlasts any one screen.

use std::sync::Arc;

use jiff::civil::DateTime;
use serde_json::Value;

use super::scores::TableKey;
use super::{Days, Effect, Ledger, Saved, Setup};
use crate::config::{AttractSound, Config};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::input::{Equipment, Switches};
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
    /// Those of a coin that is still on its way in.
    pub coin_pulses: u32,
    pub has_offered_calibration: bool,
    /// The machine's network addresses, once the host has found them.
    pub address: Option<String>,
    pub saved: Saved,
    /// The seeds of players' rounds, and apart from them those of demos, so that the games that a
    /// script plays do not depend on how long attract mode ran.
    pub seeds: Random,
    pub demo_seeds: Random,
    /// The whole rounds of attract mode shown so far.
    pub attract_laps: u64,
    /// The games whose demos have panicked.
    pub broken_demos: Vec<&'static str>,
    /// The game whose demo is being set up, which is to blame for a panic meanwhile.
    pub starting_demo: Option<&'static str>,
    /// A modelled player who takes the next round, at a script's request.
    pub stand_in: Option<Skill>,
    pub cues: Vec<Cue>,
    /// Every other effect.
    pub saves: Vec<Effect>,
}

impl House {
    pub fn new(Setup { config, size, seed, equipment, saved }: Setup) -> Self {
        let mut seeds = Random::new(seed);
        Self {
            now: 0,
            config,
            size,
            equipment,
            switches: Switches::default(),
            date: DateTime::default(),
            today: DateTime::default().date().to_string(),
            is_clock_trusted: false,
            is_closed: false,
            coin_pulses: 0,
            has_offered_calibration: false,
            address: None,
            saved,
            demo_seeds: Random::new(seeds.seed()),
            seeds,
            attract_laps: 0,
            broken_demos: Vec::new(),
            starting_demo: None,
            stand_in: None,
            cues: Vec::new(),
            saves: Vec::new(),
        }
    }

    /// The view of a screen or a round that began at `began`.
    pub fn view(&self, began: Millis) -> View {
        View {
            size: self.size,
            now: self.now - began,
            words: self.config.decor.words.clone(),
            equipment: self.equipment,
            switches: self.switches,
            needs_coin: self.needs_coin(),
        }
    }

    pub fn needs_coin(&self) -> bool {
        self.saved.ledger.credits < self.config.credits.coins_per_game
    }

    /// The games on the menu.
    pub fn games(&self) -> impl Iterator<Item = &'static Game> {
        self.config.cabinet.games.iter().filter_map(|name| games::find(name))
    }

    pub fn section(&self, game: &Game) -> &Value {
        &self.config.json()[game.name]
    }

    /// The table for a round that starts now.
    pub fn table_key(&self, game: &Game, board: Option<u8>) -> TableKey {
        TableKey { game: game.name.into(), board, rules: game.rules(self.section(game)) }
    }

    pub fn is_paid_play(&self) -> bool {
        self.config.credits.coins_per_game > 0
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

    pub fn save_adjustments(&mut self) {
        self.saves.push(Effect::SaveAdjustments(self.saved.adjustments.clone()));
    }

    /// The ledger, open at today's page.
    pub fn books(&mut self) -> &mut Ledger {
        let Saved { ledger, days, .. } = &mut self.saved;
        if ledger.turn_to(&self.today, days) {
            self.saves.push(Effect::SaveDays(Days::clone(days)));
        }
        ledger
    }

    pub fn save_ledger(&mut self) {
        self.saves.push(Effect::SaveLedger(self.saved.ledger.clone()));
    }
}
