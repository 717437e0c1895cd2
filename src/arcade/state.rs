//! The state as scripts and `cabinet status` show it. Its names are a public interface.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Arcade;
use super::screens::Screen;
use crate::engine::Millis;
use crate::engine::equipment::HoleLamps;
use crate::engine::geometry::Rect;
use crate::games::{Best, GameState, Standing};
use crate::input::chooser::Button;
use crate::input::mapper::Progress;

#[derive(Serialize)]
pub struct State {
    pub screen: &'static str,
    time_ms: Millis,
    /// Of the player's round; 0 when there is none, as in a demo.
    score: u32,
    mode: Option<&'static str>,
    /// The score to beat.
    best: Option<u32>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    standing: Option<Standing>,
    credits: u32,
    price: u32,
    /// The entries of the schedule that are in force.
    schedule: Vec<String>,
    switches: String,
    /// The code of the one on the screen.
    language: &'static str,
    pub targets: Vec<Target>,
    /// The target that `start` would choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    selected: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    initials: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    demo: Option<DemoState>,
    /// The name of its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    slide: Option<String>,
    /// Where the touch calibration wants to be touched.
    #[serde(skip_serializing_if = "Option::is_none")]
    cross: Option<[i32; 2]>,
    /// While it asks for the controls.
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<Progress>,
    volume: u8,
    lamps: Lamps,
    /// The game's own part, under its name.
    #[serde(flatten)]
    game: BTreeMap<&'static str, GameState>,
}

#[derive(Serialize)]
pub struct Target {
    pub name: &'static str,
    #[serde(flatten)]
    pub rect: Rect,
}

#[derive(Serialize)]
struct Lamps {
    start: bool,
    holes: HoleLamps,
}

#[derive(Serialize)]
struct DemoState {
    game: &'static str,
    score: u32,
    /// The initials of the player whose run is shown; null for a bot.
    champion: Option<String>,
}

impl Arcade {
    /// What can be tapped.
    pub fn targets(&self) -> Vec<Target> {
        let exit = match &self.screen {
            Screen::Play(_, play) => play.exit_button(&self.context.view(self.entered)),
            _ => None,
        };
        let buttons = self.chooser.buttons().iter().map(|button| (button.name, button.rect));
        let all = buttons.chain(exit.map(|rect| (Button::BACK, rect)));
        all.map(|(name, rect)| Target { name, rect }).collect()
    }

    pub fn state(&self) -> State {
        let context = &self.context;
        let (view, outputs) = (context.view(self.entered), self.outputs());
        let mut state = State {
            screen: self.screen.name(),
            time_ms: context.now,
            score: 0,
            mode: self.mode(),
            best: None,
            standing: None,
            credits: context.books.credits(),
            price: view.price,
            schedule: context.config.schedule.in_force.clone(),
            switches: context.switches.to_string(),
            language: context.language().code,
            targets: self.targets(),
            selected: Some(self.chooser.focus()).filter(|name| !name.is_empty()),
            initials: None,
            demo: None,
            slide: self.slide().and_then(|file| Some(file.file_name()?.to_string_lossy().into())),
            cross: None,
            map: None,
            volume: outputs.volume,
            lamps: Lamps { start: outputs.start_lamp, holes: outputs.hole_lamps },
            game: BTreeMap::new(),
        };
        let round = match &self.screen {
            Screen::Demo(demo) => {
                let (game, score) = (demo.game.name, demo.round.score());
                state.demo = Some(DemoState { game, score, champion: demo.champion.clone() });
                Some((demo.game, &demo.round))
            }
            Screen::Play(visit, play) => {
                state.score = play.round.score();
                Some((visit.game, &play.round))
            }
            Screen::Over(visit, over) => {
                state.score = over.round.score();
                Some((visit.game, &over.round))
            }
            Screen::Initials(_, initials, _) => {
                state.score = initials.over.round.score();
                state.initials = Some(initials.letters().into());
                None
            }
            Screen::Service(service) => {
                state.cross = service.cross(&view).map(|at| [at.x, at.y]);
                state.map = service.map_progress();
                None
            }
            _ => None,
        };
        if let Some((game, round)) = round {
            state.standing = round.standing();
            state.best = round.scores_to_beat().next().map(Best::score);
            state.game.insert(game.name, round.state(&view));
        }
        state
    }
}
