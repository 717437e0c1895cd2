//! The players' mallets, in every mode: which hole an input strikes, and how the blow looks.

use super::art::{self, SWING};
use super::field::{Field, shape};
use super::rules::Whack;
use super::settings::Options;
use super::stick::{Aiming, Stick};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::equipment::{Device, Equipment};
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{between, ease_out, fade_after, progress};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::sparks;
use crate::games::round::{Plan, Quit};
use crate::games::versus;
use crate::input::{Control, Input, Key, Phase, Player};

/// A button pressed this early is still the one that started the game.
const QUIT_GUARD: Millis = 500;
/// For this long `start` cannot end a game that it has just paid for.
const PAID_START_GUARD: Millis = 3000;

#[derive(Clone, Copy)]
struct Blow {
    hole: usize,
    at: Millis,
    is_stray: bool,
}

#[derive(Clone)]
struct Mallet {
    stick: Stick,
    /// It goes on aiming, whatever is plugged in or out meanwhile.
    has_aimed: bool,
    blow: Option<Blow>,
}

#[derive(Clone)]
pub struct Mallets {
    /// `None` goes by the cabinet's controls.
    aiming: Option<Aiming>,
    quit_buttons: Vec<Control>,
    /// A hole's button has been pressed, so there are some, whatever the config says.
    has_hole_buttons: bool,
    mallets: Vec<Mallet>,
}

impl Mallets {
    pub fn new(holes: usize, players: usize) -> Self {
        let mallets =
            vec![Mallet { stick: Stick::new(shape(holes)), has_aimed: false, blow: None }; players];
        Self {
            aiming: Some(Aiming::Off),
            quit_buttons: Vec::new(),
            has_hole_buttons: false,
            mallets,
        }
    }

    pub fn configure(&mut self, options: &Options) {
        self.aiming = options.stick;
        self.quit_buttons.clone_from(&options.quit_buttons);
    }

    /// How a modelled player who has a stick aims with it.
    pub fn bots_aiming(&self) -> Aiming {
        self.aiming.filter(|&aiming| aiming == Aiming::Steps).unwrap_or(Aiming::Position)
    }

    fn aiming(&self, view: &View, player: Player) -> Aiming {
        let holes = view.equipment.holes || self.has_hole_buttons;
        let equipment = match (self.mallets.len(), player) {
            (1, _) => Equipment { holes, ..view.equipment },
            _ => Equipment {
                touch: versus::device_of(view, player) == Device::Touch,
                holes: holes && player == Player::One,
                ..view.equipment
            },
        };
        let touch = equipment.touch && !self.mallets[player as usize].has_aimed;
        Options::aiming(self.aiming, Equipment { touch, ..equipment })
    }

    /// The hole that this player's stick aims at, if they play by stick.
    pub fn aim(&self, view: &View, player: Player) -> Option<usize> {
        (self.aiming(view, player) != Aiming::Off)
            .then(|| self.mallets[player as usize].stick.hole())
    }

    fn is_any_aimed(&self, view: &View) -> bool {
        Player::BOTH[..self.mallets.len()].iter().any(|&player| self.aim(view, player).is_some())
    }

    pub fn quit(&self, control: Control, view: &View) -> Quit {
        let is_paid_start = control == Control::Start && view.price > 0;
        if self.is_any_aimed(view) {
            if control == Control::Back && self.has_exit_button(view) {
                Quit::IfHeld
            } else {
                Quit::No
            }
        } else if view.now < if is_paid_start { PAID_START_GUARD } else { QUIT_GUARD } {
            Quit::No
        } else if self.quit_buttons.contains(&control) {
            Quit::AtOnce
        } else {
            Quit::No
        }
    }

    pub fn has_exit_button(&self, view: &View) -> bool {
        let may_quit = self.is_any_aimed(view) && !self.quit_buttons.is_empty();
        may_quit || self.quit_buttons.contains(&Control::Back)
    }

    /// The hole that this input strikes. The mallet swings, whatever the rules make of that.
    pub fn input(
        &mut self,
        view: &View,
        field: Field,
        player: Player,
        input: Input,
    ) -> Option<usize> {
        self.has_hole_buttons |= matches!(input, Input::Hole(_));
        let (aiming, mallet) = (self.aiming(view, player), &mut self.mallets[player as usize]);
        let hole = match input {
            Input::Touch { phase: Phase::Down, at, .. } => field.hole_at(at)?,
            Input::Key { key: Key::Keypad(digit), pressed: true } => {
                field.hole_for_keypad(digit)?
            }
            Input::Hole(hole) => Some(hole.into()).filter(|&hole| hole < field.holes())?,
            _ if aiming == Aiming::Off => return None,
            Input::Button { control: Control::Start, pressed: true, .. } => mallet.stick.hole(),
            Input::Button { control, pressed, .. } => {
                mallet.has_aimed = true;
                mallet.stick.push(aiming, control.direction()?, pressed);
                return None;
            }
            _ => return None,
        };
        mallet.blow = Some(Blow { hole, at: view.now, is_stray: false });
        Some(hole)
    }

    pub fn note_blow(&mut self, Whack { player, hole }: Whack, at: Millis, is_stray: bool) {
        self.mallets[player].blow = Some(Blow { hole, at, is_stray });
    }

    /// Goes under the holes.
    pub fn draw_aim(&self, scene: &mut Scene, view: &View, field: Field, player: Player) {
        if let Some(hole) = self.aim(view, player) {
            art::spotlight(
                scene,
                field.centre(hole),
                field.radius,
                versus::COLOURS[player as usize],
            );
        }
    }

    pub fn draw(
        &self,
        scene: &mut Scene,
        view: &View,
        (field, player): (Field, Player),
        plan: Option<Plan<Whack>>,
        is_stunned: bool,
    ) {
        let (blow, now) = (self.mallets[player as usize].blow, view.now);
        let since_blow = blow.map_or(Millis::MAX, |blow| now - blow.at);
        let struck = field.centre(blow.map_or(field.holes() / 2, |blow| blow.hole));
        let (hand, opacity) = match (plan, self.aim(view, player)) {
            // A demo's hand stays in sight, and travels to the next hole in time for its blow.
            (Some((at, next)), _) => {
                let next = next
                    .filter(|whack| whack.player == player as usize && whack.hole < field.holes());
                let travel = since_blow.saturating_add(at.saturating_sub(now)).clamp(1, 260);
                let arrived = ease_out(1.0 - progress(at.saturating_sub(now), travel));
                let next = next.map_or(struck, |whack| field.centre(whack.hole));
                (between(struck, next, arrived), u8::MAX)
            }
            // A stick springs back at once, and the blow must still be seen where it fell.
            (None, Some(hole)) if since_blow >= SWING / 3 => (field.centre(hole), u8::MAX),
            (None, _) => (struck, fade_after(0.6, progress(since_blow, SWING))),
        };
        art::mallet(scene, hand, field.radius, since_blow, opacity);
        if blow.is_some_and(|blow| blow.is_stray) && since_blow < 300 {
            let style = Style::sticker(field.radius * 2 / 3, Colour::CORAL);
            let rect = Rect::around(
                struck + Point::new(0, field.radius / 5),
                Size::square(2 * field.radius),
            );
            scene.text(rect, '✕', style.ornament(fade_after(0.7, progress(since_blow, 300))));
        }
        if is_stunned {
            sparks::dizzy(scene, hand - Point::new(0, field.radius), field.radius * 2 / 3, now);
        }
    }
}
