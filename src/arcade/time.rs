//! What happens as time passes. Everything changes at a deadline or at an input, so splitting an
//! advance changes nothing, and a slow screen drops frames but never game time.

use super::Arcade;
use super::records::Finish;
use super::screens::slide::slide_time;
use super::screens::{Screen, Visit};
use crate::engine::Millis;
use crate::games::Lobby;

impl Arcade {
    /// Plays the time up to `now`. An input then happens at that time.
    pub fn advance_to(&mut self, now: Millis) {
        loop {
            // A new config or a jump can leave a deadline behind the clock.
            let due = self.next_change().max(self.context.now);
            self.context.now = due.min(now).max(self.context.now);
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
        let until = self.context.now + by;
        while self.context.now < until {
            let is_attract = self.screen.is_attract();
            let stop =
                if is_attract { until } else { self.times_out().clamp(self.context.now, until) };
            let skipped = stop - std::mem::replace(&mut self.context.now, stop);
            self.screen.skip(skipped);
            self.entered += if is_attract { skipped } else { 0 };
            self.advance_to(stop);
        }
    }

    /// When the cabinet must next be advanced and drawn.
    pub fn next_deadline(&self) -> Millis {
        let is_asleep = self.screen.is_asleep();
        let fps = if is_asleep { 1 } else { Millis::from(self.context.config.display.fps.max(1)) };
        let next_frame = self.context.now * fps / 1000 + 1;
        (next_frame * 1000).div_ceil(fps)
    }

    fn is_splash(&self, visit: Visit) -> bool {
        visit.lobby(&self.context.config).is_splash(&visit.choices)
    }

    /// When the present screen gives way of its own accord.
    pub(super) fn times_out(&self) -> Millis {
        let timings = &self.context.config.timings;
        let idle_since = self.last_active.max(self.entered);
        match &self.screen {
            Screen::Title => self.entered + timings.attract_title,
            Screen::Demo(_) => self.entered + timings.attract_demo,
            Screen::Slide(_) => self.entered + slide_time(&self.context.config),
            Screen::HighScores(_) => self.entered + timings.attract_scores,
            Screen::Lobby(visit) if self.is_splash(*visit) => self.entered + timings.splash,
            Screen::Service(service) if service.next_change().is_some() => Millis::MAX,
            Screen::Menu(_) | Screen::Lobby(_) | Screen::Service(_) => {
                idle_since + timings.menu_idle
            }
            Screen::Sleep => Millis::MAX,
            Screen::Play(_, play) => play.times_out(timings.game_idle).0,
            Screen::Over(..) => idle_since + timings.game_over,
            Screen::Initials(..) => idle_since + timings.initials,
        }
    }

    /// A player who has been still for this long has gone, and the next must not sign their score.
    pub(super) fn offer_lapses_at(&self) -> Millis {
        self.last_active.max(self.entered) + self.context.config.timings.game_over * 2 / 3
    }

    pub(super) fn next_change(&self) -> Millis {
        let own = match &self.screen {
            Screen::Demo(demo) => demo.next_change(),
            Screen::Play(_, play) => play.next_change(),
            Screen::Over(_, over) => over.unsigned().map(|_| self.offer_lapses_at()),
            Screen::Initials(_, initials, _) => initials.next_repeat(),
            Screen::Service(service) => service.next_change(),
            _ => None,
        };
        let sleep = self.screen.is_attract().then(|| self.falls_asleep());
        let deadlines = [own, sleep, self.coin_slot.pulses_lapse_at()];
        deadlines.into_iter().flatten().fold(self.times_out(), Millis::min)
    }

    /// Brings whatever runs within the screen up to the clock.
    fn catch_up(&mut self) {
        let context = &mut self.context;
        match &mut self.screen {
            Screen::Demo(demo) => {
                self.attract.run(demo.game, |attract| demo.catch_up(context, attract))
            }
            Screen::Play(_, play) => play.catch_up(context),
            Screen::Initials(_, initials, _) => initials.catch_up(context),
            _ => {}
        }
    }

    /// Changes screen, if the present one has ended or timed out.
    fn expire(&mut self) {
        let now = self.context.now;
        if self.coin_slot.pulses_lapse_at().is_some_and(|at| at <= now) {
            self.lapse_pulses();
        }
        if let Screen::Service(service) = &mut self.screen {
            let step = service.advance_to(now);
            self.take_service_step(step);
        }
        let has_offer_lapsed = self.offer_lapses_at() <= now;
        if let (Screen::Over(_, over), true) = (&mut self.screen, has_offer_lapsed) {
            if over.withdraw_offer() {
                self.refresh();
            }
        }
        match &self.screen {
            Screen::Play(_, play) if play.round.ended().is_some() => self.end_play(Finish::Played),
            screen if screen.is_attract() && self.falls_asleep() <= now => {
                self.enter(Screen::Sleep)
            }
            _ if self.times_out() > now => {}
            Screen::Play(_, play) => {
                self.end_play(play.times_out(self.context.config.timings.game_idle).1)
            }
            Screen::Title => self.show_demo(0),
            Screen::Demo(demo) => self.show_slide_before_demo(demo.index + 1),
            Screen::Slide(slide) => self.show_demo(slide.next_demo),
            Screen::HighScores(_) => self.start_next_lap(),
            Screen::Lobby(visit) if self.is_splash(*visit) => self.choose(self.chooser.forward()),
            Screen::Initials(..) => self.leave_initials(false),
            Screen::Menu(_)
            | Screen::Lobby(_)
            | Screen::Over(..)
            | Screen::Service(_)
            | Screen::Sleep => self.enter(Screen::Title),
        }
    }
}
