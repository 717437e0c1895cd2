//! Looking ahead: how long the picture will stand still, and what may have to be drawn next.
//!
//! The cabinet is a value, so both are answered by trying it, and no screen keeps a list of its
//! art or its animations.

use super::Arcade;
use super::records::Finish;
use super::screens::Screen;
use crate::engine::Millis;
use crate::engine::scene::Scene;
use crate::games::Skill;
use crate::input::chooser::Button;
use crate::input::{Control, Input, Phase, Player};

/// A still picture is looked at again after this long, which bounds the cost of one look ahead.
const LONGEST_REST: Millis = 500;
/// Each future is followed for so many frames, so far apart: all of them briefly, and then all of
/// them for long enough to see a blink.
const LOOKS: [(u32, Millis); 2] = [(8, 60), (30, 110)];
/// The present is then followed further, though no further than onto the next board.
const LONG_LOOK: (u32, Millis) = (500, 230);
/// A screen may take a quicker tap for a stray one that was meant for the screen before.
const PAUSE_FOR_THOUGHT: Millis = 1000;
/// A bot is given this long to earn a score worth a place in the tables.
const SCORING_TIME: Millis = 20_000;

/// While this stays the same, so does what looking ahead would find.
#[derive(Clone, Copy, PartialEq)]
pub struct PrefetchKey {
    revision: u64,
    stage: u32,
}

impl Arcade {
    /// The first frame at which the lamps change or the picture may differ from `shown`, unless an
    /// input comes first. `trial` is working memory.
    pub fn still_until(&mut self, shown: &Scene, trial: &mut Scene) -> Millis {
        if matches!(self.screen, Screen::Sleep) {
            return Millis::MAX;
        }
        let (now, outputs) = (self.context.now, self.outputs());
        // Between deadlines nothing changes but the clock, so only that need be put back.
        let horizon = self.next_change().min(now + LONGEST_REST);
        loop {
            self.context.now = self.next_deadline();
            if self.context.now >= horizon || self.outputs() != outputs {
                break;
            }
            self.draw(trial);
            if trial.items() != shown.items() {
                break;
            }
        }
        std::mem::replace(&mut self.context.now, now)
    }

    pub fn prefetch_key(&self) -> PrefetchKey {
        PrefetchKey { revision: self.revision, stage: self.stage() }
    }

    /// Plays out what may happen next, and shows its frames, the most urgent first, for as long as
    /// `show` returns true.
    pub fn look_ahead(self, show: impl FnMut(&Scene) -> bool) {
        Lookahead { scene: Scene::default(), show }.run(self);
    }

    fn stage(&self) -> u32 {
        match &self.screen {
            Screen::Play(_, play) => play.round.stage(),
            Screen::Demo(demo) => demo.round.stage(),
            _ => 0,
        }
    }

    fn wait(&mut self, time: Millis) {
        self.advance_to(self.context.now + time);
        self.take_effects().for_each(drop);
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut future = self.clone();
        change(&mut future);
        future
    }
}

struct Lookahead<F> {
    scene: Scene,
    show: F,
}

/// Each step returns `None` once no more is wanted.
impl<F: FnMut(&Scene) -> bool> Lookahead<F> {
    fn run(&mut self, mut present: Arcade) -> Option<()> {
        self.glance(&present)?;
        let unattended = present.clone();
        if let Screen::Play(_, play) = &mut present.screen {
            let players = Player::BOTH.into_iter().take(play.round.header().players);
            players.for_each(|player| play.round.hand_over(player, Skill::EXPERT));
        }
        // A new board takes longest to paint, and a pause then would come in the middle of play.
        let next_stage = next_stage(present.clone());
        next_stage.iter().try_for_each(|future| self.glance(future))?;
        let mut futures = self.choices(&present)?;
        futures.insert(0, present);
        futures.extend(next_stage.into_iter().chain(left_alone(unattended)));
        for look in LOOKS {
            futures.iter_mut().try_for_each(|future| self.follow(future, look))?;
        }

        let mut present = futures.swap_remove(0);
        drop(futures);
        if !matches!(present.screen, Screen::Play(..) | Screen::Demo(_)) {
            return Some(());
        }
        let key = present.prefetch_key();
        for _ in 0..LONG_LOOK.0 {
            if present.prefetch_key() != key {
                return self.follow(&mut present, LOOKS[1]);
            }
            self.follow(&mut present, (1, LONG_LOOK.1))?;
        }
        Some(())
    }

    /// Where each thing that a player can do would lead.
    fn choices(&mut self, present: &Arcade) -> Option<Vec<Arcade>> {
        let press = |control| Input::button(control, true);
        let mut futures = Vec::new();
        match &present.screen {
            Screen::Play(..) => {
                futures.push(present.with(|future| future.input(press(Control::Back))));
                futures.push(present.with(|future| {
                    future.wait(SCORING_TIME);
                    future.end_play(Finish::Played);
                }));
            }
            _ if present.chooser.buttons().is_empty() => {
                futures.push(present.with(|future| future.input(press(Control::Start))));
            }
            _ => {}
        }
        let mut buttons = present.chooser.buttons().to_vec();
        buttons.sort_by_key(|button| {
            (button.name != present.chooser.focus(), button.name == Button::BACK)
        });
        let lockout = present.unlocks_at().saturating_sub(present.context.now);
        let pause = if present.is_locked_out() { lockout } else { PAUSE_FOR_THOUGHT };
        let ready = present.with(|future| future.wait(pause));
        for button in buttons {
            let touch = |phase| Input::Touch { finger: 0, phase, at: button.rect.centre() };
            let mut future = ready.with(|future| future.input(touch(Phase::Down)));
            self.glance(&future)?;
            future.input(touch(Phase::Up));
            futures.push(future);
        }
        futures.iter().try_for_each(|future| self.glance(future))?;
        Some(futures)
    }

    fn follow(&mut self, future: &mut Arcade, (frames, apart): (u32, Millis)) -> Option<()> {
        (0..frames).try_for_each(|_| {
            future.wait(apart);
            self.glance(future)
        })
    }

    fn glance(&mut self, future: &Arcade) -> Option<()> {
        future.draw(&mut self.scene);
        (self.show)(&self.scene).then_some(())
    }
}

/// The round as its next board comes up, if it has several and its player gets there.
fn next_stage(mut arcade: Arcade) -> Option<Arcade> {
    let key = Some(arcade.prefetch_key()).filter(|key| key.stage != 0)?;
    (0..LONG_LOOK.0).find(|_| {
        arcade.wait(LONG_LOOK.1);
        arcade.prefetch_key() != key
    })?;
    (arcade.revision == key.revision).then_some(arcade)
}

/// The screen that comes next if nobody does anything, unless that is a long way off.
fn left_alone(mut arcade: Arcade) -> Option<Arcade> {
    let (revision, limit) = (arcade.revision, arcade.context.now + 10 * 60_000);
    while arcade.revision == revision {
        let due = Some(arcade.next_change()).filter(|&due| due <= limit)?;
        arcade.wait(due.saturating_sub(arcade.context.now));
    }
    Some(arcade)
}
