//! Which screen follows which.
//!
//! ```text
//! title → a demo of each game → scores → title …       any press → menu
//! menu → a game's lobby → play → over → (initials) → again, or menu
//! nobody there → title → (sleep)
//! ```

use super::Arcade;
use super::attract::Demo;
use super::board::Board;
use super::initials::{Initials, Verdict};
use super::menu::Menu;
use super::over::Over;
use super::play::Play;
use super::records::Finish;
use super::service::{Service, Step};
use crate::engine::Millis;
use crate::engine::sound::Cue;
use crate::games::{self, Game, Lobby, Next, Replay};
use crate::input::chooser::{Button, Chooser, Page, Response};
use crate::input::{Control, Input, Key, Phase};

const HAND_LANDS_WITHIN: Millis = 250;

/// One player's stay in one game.
#[derive(Clone)]
pub struct Visit {
    pub game: &'static Game,
    pub lobby: Box<dyn Lobby>,
}

#[derive(Clone)]
pub enum Place {
    Title,
    Demo(Demo),
    Scores(Board),
    Menu(Menu),
    Lobby(Visit),
    Play(Visit, Play),
    Over(Visit, Over),
    /// With where the player was going.
    Initials(Visit, Initials, &'static str),
    Service(Service),
    Sleep,
}

impl Place {
    pub fn screen(&self) -> &'static str {
        match self {
            Self::Title => "attract.title",
            Self::Demo(_) => "attract.demo",
            Self::Scores(_) => "attract.scores",
            Self::Menu(_) => "menu",
            Self::Lobby(visit) => visit.lobby.screen(),
            Self::Play(visit, _) => visit.game.play_screen,
            Self::Over(visit, _) => visit.game.over_screen,
            Self::Initials(..) => "initials",
            Self::Service(service) => service.screen(),
            Self::Sleep => "sleep",
        }
    }

    pub fn is_attract(&self) -> bool {
        matches!(self, Self::Title | Self::Demo(_) | Self::Scores(_))
    }

    /// Keeps time that was jumped over out of the round being played.
    pub fn skip(&mut self, time: Millis) {
        match self {
            Self::Demo(demo) => demo.began += time,
            Self::Play(_, play) => play.began += time,
            _ => {}
        }
    }
}

impl Arcade {
    /// Plays a recorded round on the play screen. It costs nothing and stores nothing.
    pub fn play_replay(&mut self, replay: &Replay) -> Result<(), String> {
        let (game, round) = replay.round()?;
        self.interrupt();
        let visit = Visit { game, lobby: (game.enter)(self.house.section(game)) };
        self.enter(Place::Play(visit, Play::new(round, None, &self.house)));
        self.advance_to(self.house.now);
        Ok(())
    }

    pub fn input(&mut self, input: Input) {
        self.route(input);
        // Whatever the input made due at once, such as the end of a round, happens now.
        self.advance_to(self.house.now);
    }

    fn route(&mut self, input: Input) {
        let input = match input {
            Input::Switches(switches) => return self.house.switches = switches,
            Input::Pointer(at) => return self.pointer = Some((at, self.house.now)),
            Input::Key { key, pressed } if !self.names(key) => {
                key.control().map_or(input, |control| Input::button(control, pressed))
            }
            _ => input,
        };
        let is_press = match input {
            Input::Button { pressed, .. } | Input::Key { pressed, .. } => pressed,
            Input::Touch { phase, .. } => phase == Phase::Down,
            _ => true,
        };
        if is_press {
            self.house.saved.ledger.count_press(input);
            self.last_active = self.house.now;
        }
        if let Place::Service(service) = &mut self.place {
            service.notice(&self.house, input);
        }
        match input {
            Input::Button { control: Control::Coin, pressed: true, .. } => {
                if self.house.is_paid_play() {
                    return self.take_paid_pulse();
                }
                self.house.count_pulse();
            }
            Input::Button { control: Control::Service, pressed: true, .. }
                if self.offer_service() =>
            {
                return;
            }
            _ => {}
        }

        if self.is_rest_of_waking_hand(input) || self.is_locked_out() {
            return;
        }
        let house = &mut self.house;
        match &mut self.place {
            Place::Title | Place::Demo(_) | Place::Scores(_) if is_press => {
                house.sound("select");
                self.open_menu(None);
            }
            Place::Sleep if is_press => self.enter(Place::Title),
            Place::Title | Place::Demo(_) | Place::Scores(_) | Place::Sleep => {}
            Place::Service(service) => match service.input(house, &mut self.chooser, input) {
                Step::Stay => {}
                Step::NewScreen => {
                    let place = self.leave();
                    self.enter(place);
                }
                Step::Leave => self.enter(Place::Title),
            },
            Place::Play(_, play) => {
                if play.input(house, input) {
                    self.last_active = house.now;
                }
            }
            Place::Initials(_, initials, choice) => {
                match initials.input(house, &mut self.chooser, input) {
                    Verdict::Undecided => {}
                    Verdict::Finished => self.leave_initials(true),
                    Verdict::Declined => {
                        *choice = Button::BACK;
                        self.leave_initials(true);
                    }
                }
            }
            Place::Menu(_) | Place::Lobby(_) | Place::Over(..) => match self.chooser.input(input) {
                Response::Nothing => {}
                Response::Moved => house.sound("move"),
                Response::Chosen(choice) => {
                    house.sound(if choice == Button::BACK { "back" } else { "select" });
                    self.choose(choice);
                }
            },
        }
    }

    /// A palm is several fingers, and none but the first would merely wake the cabinet.
    fn is_rest_of_waking_hand(&mut self, input: Input) -> bool {
        let Input::Touch { finger, phase, .. } = input else { return false };
        let now = self.house.now;
        self.waking_finger.take_if(|&mut (waking, landed)| {
            (waking, phase) == (finger, Phase::Up) || now >= landed + HAND_LANDS_WITHIN
        });
        let is_rest = phase == Phase::Down && self.waking_finger.is_some();
        if phase == Phase::Down && (self.place.is_attract() || matches!(self.place, Place::Sleep)) {
            self.waking_finger.get_or_insert((finger, now));
        }
        is_rest
    }

    /// For a moment after a game, presses are taken for the tail of the game, and do nothing.
    pub(super) fn is_locked_out(&self) -> bool {
        let ends = self.entered + self.house.config.timings.game_over_lockout;
        matches!(self.place, Place::Over(..)) && self.house.now < ends
    }

    /// Whether the screen has its own use for a key.
    fn names(&self, key: Key) -> bool {
        match self.place {
            Place::Initials(..) => matches!(key, Key::Character('a'..='z')),
            _ => self.chooser.choice_for(key).is_some(),
        }
    }

    /// When the present screen gives way of its own accord.
    pub(super) fn times_out(&self) -> Millis {
        let timings = &self.house.config.timings;
        let idle_since = self.last_active.max(self.entered);
        match &self.place {
            Place::Title => self.entered + timings.attract_title,
            Place::Demo(_) => self.entered + timings.attract_demo,
            Place::Scores(_) => self.entered + timings.attract_scores,
            Place::Lobby(visit) if visit.lobby.is_splash() => self.entered + timings.snake_title,
            Place::Menu(_) | Place::Lobby(_) | Place::Service(_) => idle_since + timings.menu_idle,
            Place::Sleep => Millis::MAX,
            Place::Play(_, play) => play.times_out(timings.game_idle).0,
            Place::Over(..) => idle_since + timings.game_over,
            Place::Initials(..) => idle_since + timings.initials,
        }
    }

    pub(super) fn next_change(&self) -> Millis {
        let own = match &self.place {
            Place::Demo(demo) => demo.next_change(),
            Place::Play(_, play) => play.next_change(),
            Place::Initials(_, initials, _) => initials.next_repeat(),
            _ => None,
        };
        let sleep = self.place.is_attract().then(|| self.falls_asleep());
        let lapse = self.house.pulses.map(|pulses| pulses.lapse_at);
        own.into_iter().chain(sleep).chain(lapse).fold(self.times_out(), Millis::min)
    }

    /// Brings whatever runs within the screen up to the clock.
    pub(super) fn catch_up(&mut self) {
        match &mut self.place {
            Place::Demo(demo) => {
                self.house.running_demo = Some(demo.game.name);
                demo.catch_up(&mut self.house);
                self.house.running_demo = None;
            }
            Place::Play(_, play) => play.catch_up(&mut self.house),
            Place::Initials(_, initials, _) => initials.catch_up(&mut self.house),
            _ => {}
        }
    }

    /// Changes screen, if the present one has ended or timed out.
    pub(super) fn expire(&mut self) {
        if self.house.pulses.is_some_and(|pulses| pulses.lapse_at <= self.house.now) {
            self.house.lapse_pulses();
        }
        let has_timed_out = self.times_out() <= self.house.now;
        match &self.place {
            Place::Play(_, play) if play.round.ended().is_some() => self.end_play(Finish::Played),
            place if place.is_attract() && self.falls_asleep() <= self.house.now => {
                self.enter(Place::Sleep)
            }
            _ if !has_timed_out => {}
            Place::Play(_, play) => {
                self.end_play(play.times_out(self.house.config.timings.game_idle).1)
            }
            Place::Title => self.show_demo(0),
            Place::Demo(demo) => self.show_demo(demo.index + 1),
            Place::Scores(_) => self.start_next_lap(),
            Place::Lobby(visit) if visit.lobby.is_splash() => self.choose(self.chooser.forward()),
            Place::Initials(..) => self.leave_initials(false),
            _ => self.enter(Place::Title),
        }
    }

    fn show_demo(&mut self, index: usize) {
        let game = self.house.games().nth(index);
        match game {
            Some(game) if self.house.broken_demos.contains(&game.name) => self.show_demo(index + 1),
            Some(game) => {
                self.house.running_demo = Some(game.name);
                let demo = Demo::new(&mut self.house, game, index);
                self.house.running_demo = None;
                self.enter(Place::Demo(demo));
            }
            None if self.house.config.scores.keep > 0 => {
                self.enter(Place::Scores(Board::new(&self.house)))
            }
            None => self.start_next_lap(),
        }
    }

    fn start_next_lap(&mut self) {
        self.house.attract_laps += 1;
        self.enter(Place::Title);
    }

    fn open_menu(&mut self, last_played: Option<&'static Game>) {
        self.enter(Place::Menu(Menu::new(&self.house, last_played)));
    }

    fn choose(&mut self, choice: &'static str) {
        let screen = self.place.screen();
        match self.leave() {
            Place::Menu(menu) => match games::find(choice) {
                Some(game) => {
                    let lobby = (game.enter)(self.house.section(game));
                    self.enter(Place::Lobby(Visit { game, lobby }));
                }
                None => self.place = Place::Menu(menu),
            },
            Place::Lobby(mut visit) => match visit.lobby.choose(choice) {
                Next::Lobby if visit.lobby.screen() == screen => {
                    self.place = Place::Lobby(visit);
                    self.refresh();
                }
                Next::Play if self.refuses_play() => self.place = Place::Lobby(visit),
                next => self.go(visit, next),
            },
            Place::Over(visit, over) => match over.into_initials(self.house.now) {
                Some(initials) => self.enter(Place::Initials(visit, initials, choice)),
                None => self.go_on_from_over(visit, choice),
            },
            other => self.place = other,
        }
    }

    fn go_on_from_over(&mut self, mut visit: Visit, choice: &str) {
        let next = match choice {
            Button::BACK => Next::Menu,
            _ => visit.lobby.again(),
        };
        let next = if next == Next::Play && self.refuses_play() { Next::Lobby } else { next };
        self.go(visit, next);
    }

    /// Says so if a game cannot start until more coins go in.
    fn refuses_play(&mut self) -> bool {
        let needs_coin = self.house.needs_coin();
        if needs_coin {
            self.house.sound("denied");
            self.refused_at = Some(self.house.now);
        }
        needs_coin
    }

    fn go(&mut self, visit: Visit, next: Next) {
        match next {
            // The owner has taken the game off the menu meanwhile.
            _ if self.house.games().all(|game| game.name != visit.game.name) => {
                self.open_menu(None)
            }
            Next::Lobby => self.enter(Place::Lobby(visit)),
            Next::Menu => self.open_menu(Some(visit.game)),
            Next::Play => {
                let house = &mut self.house;
                house.pay_for(visit.game.name);
                let seed = house.seeds.seed();
                let round = visit.lobby.round(&house.view(house.now), seed, house.stand_in.take());
                let table = house.in_force.key(visit.game.name, round.board());
                house.sound("go");
                let play = Play::new(round, table, house);
                self.enter(Place::Play(visit, play));
            }
        }
    }

    pub(super) fn end_play(&mut self, finish: Finish) {
        if let Place::Play(visit, play) = self.leave() {
            let over = Over::new(&mut self.house, play, finish);
            self.enter(Place::Over(visit, over));
        }
    }

    pub(super) fn leave_initials(&mut self, is_player_there: bool) {
        if let Place::Initials(visit, initials, choice) = self.leave() {
            initials.sign(&mut self.house);
            // Going on to a new game would spend the coins of someone who has walked away.
            if is_player_there {
                self.go_on_from_over(visit, choice)
            } else {
                self.enter(Place::Title)
            }
        }
    }

    /// Takes the present place out, so that its parts can move into the next.
    pub(super) fn leave(&mut self) -> Place {
        std::mem::replace(&mut self.place, Place::Title)
    }

    pub(super) fn enter(&mut self, place: Place) {
        self.veil = Some(std::mem::replace(&mut self.tint, place.tint()));
        self.place = place;
        self.revision += 1;
        self.entered = self.house.now;
        self.chooser = Chooser::new(self.page());
        self.cue_music();
    }

    /// Takes in a change of config, screen, controls or scores, without leaving the screen.
    pub(super) fn refresh(&mut self) {
        let house = &self.house;
        match &mut self.place {
            Place::Menu(menu) => *menu = Menu::new(house, None),
            Place::Scores(board) => *board = Board::new(house),
            Place::Lobby(visit)
            | Place::Play(visit, _)
            | Place::Over(visit, _)
            | Place::Initials(visit, ..) => {
                visit.lobby.configure(house.section(visit.game));
            }
            Place::Title | Place::Demo(_) | Place::Service(_) | Place::Sleep => {}
        }
        self.revision += 1;
        self.chooser.relayout(self.page());
        self.cue_music();
    }

    fn page(&self) -> Page {
        let view = self.house.view(self.entered);
        match &self.place {
            Place::Menu(menu) => menu.page(&view),
            Place::Lobby(visit) => visit.lobby.page(&view),
            Place::Over(_, over) => over.page(&view),
            Place::Initials(..) => Initials::page(&view),
            Place::Service(service) => service.page(&view),
            _ => Page::default(),
        }
    }

    fn cue_music(&mut self) {
        self.house.cues.push(match &self.place {
            Place::Menu(_) | Place::Initials(..) => Cue::Music("menu"),
            Place::Service(service) if service.is_testing_sound() => Cue::Music("menu"),
            Place::Lobby(visit) | Place::Play(visit, _) => Cue::Music(visit.game.name),
            place if place.is_attract() && self.house.is_attract_heard() => Cue::Music("attract"),
            _ => Cue::Quiet,
        });
    }
}
