//! Presses that the player did not mean as a choice.

use super::Arcade;
use super::screens::Screen;
use crate::engine::Millis;
use crate::engine::geometry::Point;
use crate::engine::view::TARGET;
use crate::input::{Control, Input, Phase};

/// The fingers of one hand all land within this time.
const HAND_LANDS_WITHIN: Millis = 250;
/// The most time between the halves of a double tap, and the least in which a new screen is read.
const DOUBLE_TAP: Millis = 450;
/// From one press of a double press to the next. Only a script presses faster.
const DOUBLE_PRESS: std::ops::Range<Millis> = 30..280;
/// A player who has stopped for this long is no longer pressing at the game that has ended.
const PAUSE_AFTER_PLAY: Millis = 700;
/// The same where `start` is the mallet: its presses come more slowly, and would also play again.
const PAUSE_AFTER_WHACKING: Millis = 1500;

#[derive(Clone, Default)]
pub struct Slips {
    /// The finger that woke the cabinet, until it lifts, and when it landed.
    waking_finger: Option<(u8, Millis)>,
    /// The touch that brought up this screen, or the latest repeat of it.
    opening_touch: Option<(Point, Millis)>,
    /// The same for a press of `start`.
    opening_press: Option<Millis>,
    /// The latest press on the game-over screen that was still meant for the game.
    carried_on_at: Option<Millis>,
    /// A script has named its target, so whatever it touches is meant.
    pub is_deliberate: bool,
}

impl Slips {
    pub fn note_new_screen(&mut self) {
        (self.opening_touch, self.opening_press, self.carried_on_at) = (None, None, None);
    }

    /// Programs press through the control socket too, as fast as the screens come.
    pub fn note_viewer(&mut self) {
        self.opening_press = None;
    }

    /// Notes the input that has just brought up a new screen.
    pub fn note_opening(&mut self, input: Input, now: Millis) {
        match input {
            Input::Touch { at, .. } => self.opening_touch = Some((at, now)),
            Input::Button { control: Control::Start, .. } => self.opening_press = Some(now),
            _ => {}
        }
    }
}

impl Arcade {
    /// Whether the screen should never hear of this input.
    pub(super) fn is_slip(&mut self, input: Input) -> bool {
        self.is_rest_of_waking_hand(input) || self.carries_on(input) || self.is_second_half(input)
    }

    /// A palm lands as several fingers. The first opens the menu, and the others must not choose on it.
    fn is_rest_of_waking_hand(&mut self, input: Input) -> bool {
        let Input::Touch { finger, phase, .. } = input else { return false };
        let (now, waking_finger) = (self.context.now, &mut self.slips.waking_finger);
        waking_finger.take_if(|&mut (waking, landed)| {
            (waking, phase) == (finger, Phase::Up) || now >= landed + HAND_LANDS_WITHIN
        });
        let is_rest = phase == Phase::Down && waking_finger.is_some();
        if phase == Phase::Down && (self.screen.is_attract() || self.screen.is_asleep()) {
            waking_finger.get_or_insert((finger, now));
        }
        is_rest
    }

    /// When the game-over screen begins to take input, if nothing more is pressed.
    pub(super) fn unlocks_at(&self) -> Millis {
        let lockout = self.context.config.timings.game_over_lockout;
        let carried_on = self.slips.carried_on_at.filter(|_| !self.slips.is_deliberate);
        let is_by_stick = |game| {
            self.context.config.game(game).options.is_aimed_by_stick(self.context.view(0).equipment)
        };
        let pause = match &self.screen {
            Screen::Over(visit, _) if is_by_stick(visit.game) => PAUSE_AFTER_WHACKING,
            _ => PAUSE_AFTER_PLAY,
        };
        let pause = if lockout < PAUSE_AFTER_PLAY { lockout } else { pause };
        (self.entered + lockout).max(carried_on.map_or(0, |at| at + pause))
    }

    pub(super) fn is_locked_out(&self) -> bool {
        matches!(&self.screen, Screen::Over(_, over) if over.is_new && self.context.now < self.unlocks_at())
    }

    fn carries_on(&mut self, input: Input) -> bool {
        let is_locked_out = self.is_locked_out();
        if is_locked_out && input.device().is_some() {
            self.slips.carried_on_at = Some(self.context.now);
        }
        is_locked_out
    }

    /// In paid play: the rest of a double tap or press, or a tap that was late for the last screen.
    fn is_second_half(&mut self, input: Input) -> bool {
        let is_choosing = matches!(
            self.screen,
            Screen::Menu(_) | Screen::Lobby(_) | Screen::Over(..) | Screen::Initials(..)
        );
        if !is_choosing || !self.context.is_paid_play() || self.slips.is_deliberate {
            return false;
        }
        let (now, reach) = (self.context.now, self.context.view(0).px(TARGET));
        let is_slip = match input {
            Input::Touch { phase: Phase::Down, at, .. } => {
                let repeats = self.slips.opening_touch.is_some_and(|(first, then)| {
                    now < then + DOUBLE_TAP && at.distance(first) <= reach
                });
                repeats || (now < self.entered + DOUBLE_TAP && self.chooser.would_buy(input))
            }
            Input::Button { control: Control::Start, pressed: true, .. } => {
                let repeats = self.slips.opening_press.map(|then| now - then);
                repeats.is_some_and(|gap| DOUBLE_PRESS.contains(&gap))
                    && self.chooser.would_buy(input)
            }
            _ => false,
        };
        if is_slip {
            self.slips.note_opening(input, now);
        }
        is_slip
    }
}
