//! Putting a frame together: the backdrop, the screen, and what floats over every screen.

use super::Arcade;
use super::screens::invitation::{invitation_place, invite};
use super::screens::offers::draw_offers;
use super::screens::slide::draw_slide;
use super::screens::title::draw_title;
use super::screens::{Screen, accented};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{arc, fade_after, progress, scaled};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{
    announce, backdrop, coin, curtain, drifting_stars, pill, pointing_hand, sparks,
};

/// A new screen takes input from its first moment; this is only how long its curtain takes to part.
const TRANSITION: Millis = 200;
const NOTICE: Millis = 1500;

impl Arcade {
    /// For a board that cannot draw a transition's frames in time.
    pub fn set_cuts(&mut self, has_cuts: bool) {
        self.has_cuts = has_cuts;
    }

    pub fn is_in_transition(&self) -> bool {
        let has_curtain = !matches!(self.screen, Screen::Service(_) | Screen::Sleep);
        has_curtain && self.opened(self.context.now - self.entered) < 1.0
    }

    /// How far the curtain has parted on a screen of this age.
    fn opened(&self, age: Millis) -> f32 {
        if self.has_cuts { 1.0 } else { progress(age, TRANSITION) }
    }

    /// Describes the present frame. Drawing changes nothing.
    pub fn draw(&self, scene: &mut Scene) {
        let context = &self.context;
        let view = context.view(self.entered);
        scene.begin(context.size);
        scene.set_font(context.config.owner_files.text.font.as_ref());
        if self.screen.is_asleep() {
            return scene.fill(view.screen(), Colour::rgb(0));
        }
        backdrop(scene, accented(self.tint, &view));
        let (age, curtain_tint) = match &self.screen {
            Screen::Over(_, over) if view.now < over.last_look => {
                over.draw_last_look(scene, context, view.now);
                (0, None)
            }
            Screen::Over(_, over) => {
                let view = View { now: view.now - over.last_look, ..view.clone() };
                self.draw_page(scene, &view);
                (view.now, Some(self.tint))
            }
            // Test cards and crosses must be exactly where they belong from the first frame.
            Screen::Service(service) => {
                service.draw(scene, &view, context, &self.chooser);
                (0, None)
            }
            Screen::Demo(demo) => {
                demo.draw(scene, context, view.now);
                (view.now, self.last_tint)
            }
            // The count of coins would cover its corner, so that shows only as a coin goes in.
            Screen::Slide(slide) => {
                drifting_stars(scene, &view, context.now);
                draw_slide(scene, &view, self.slide_image(&slide.file));
                (view.now, self.last_tint)
            }
            Screen::Play(_, play) => {
                play.draw(scene, context);
                (view.now, self.last_tint)
            }
            _ => {
                self.draw_page(scene, &view);
                (view.now, self.last_tint)
            }
        };
        if let Some(tint) = curtain_tint {
            curtain(scene, accented(tint, &view), self.opened(age));
        }
        self.draw_notices(scene, &view);
    }

    /// Draws a screen that is not a game in motion.
    fn draw_page(&self, scene: &mut Scene, view: &View) {
        let (context, chooser) = (&self.context, &self.chooser);
        drifting_stars(scene, view, context.now);
        match &self.screen {
            Screen::Title => {
                draw_title(scene, view, &context.config, self.pictures.logo.as_ref());
                draw_offers(scene, view, &context.config);
            }
            Screen::HighScores(scores) => {
                let invitation = invitation_place(view);
                scores.draw(scene, view, context.config.timings.attract_scores, invitation);
                invite(scene, view, invitation, false);
            }
            Screen::Menu(menu) => menu.draw(scene, view, chooser),
            Screen::Lobby(visit) => {
                context.config.game(visit.game).draw_lobby(&visit.choices, scene, view, chooser)
            }
            Screen::Over(_, over) => {
                over.draw(scene, view);
                // Buttons that would not answer are not shown, which ends the tapping sooner.
                if !self.is_locked_out() {
                    over.draw_buttons(
                        scene,
                        view,
                        chooser,
                        self.share_left(self.offer_lapses_at()),
                    );
                }
            }
            Screen::Initials(_, initials, _) => initials.draw(
                scene,
                view,
                chooser,
                (context.now, self.share_left(self.times_out())),
            ),
            Screen::Demo(_)
            | Screen::Slide(_)
            | Screen::Play(..)
            | Screen::Service(_)
            | Screen::Sleep => {}
        }
        if context.is_paid_play() {
            self.draw_credits(scene, view, false);
        }
    }

    fn draw_notices(&self, scene: &mut Scene, view: &View) {
        let since = |moment: Option<Millis>| moment.map_or(Millis::MAX, |at| self.context.now - at);
        let hides_credits =
            matches!(self.screen, Screen::Demo(_) | Screen::Slide(_) | Screen::Play(..));
        if hides_credits && since(self.coin_slot.paid_at) < NOTICE.min(view.now + 1) {
            self.draw_credits(scene, view, true);
        }
        let age = since(self.coin_slot.refused_at);
        if age < NOTICE {
            let banner = view.screen().at_most(view.px_size(440, 110));
            pill(scene, view, banner, Colour::CORAL);
            let words = view.or_insert_coins("cabinet.insert_coin");
            announce(scene, view, banner.inset(view.px(26)), words, (age, NOTICE));
        }
        if let Some((at, moved)) = self.pointer {
            let opacity = fade_after(0.9, progress(since(Some(moved)), 4000));
            pointing_hand(scene, at, view.px(48), opacity);
        }
    }

    /// The coins in hand. In a game they pass over the score, which keeps them off the board.
    fn draw_credits(&self, scene: &mut Scene, view: &View, is_passing: bool) {
        let age = self.coin_slot.paid_at.map_or(Millis::MAX, |at| self.context.now - at);
        let mut rect = Rect::at(Point::new(view.px(6), view.px(6)), view.px_size(98, 40));
        if is_passing && !view.size.is_portrait() {
            rect.x = view.size.width - rect.right();
        }
        pill(scene, view, rect, Colour::NIGHT);
        let centre = rect.cut_left(rect.height).centre();
        let hop = Point::new(0, scaled(view.px(6), arc(progress(age, 260))));
        scene.centred(coin(view.px(34)), centre - hop);
        sparks::burst(scene, centre, view.px(56), age, 0);

        let style = Style::plain(view.px(19), Colour::YELLOW);
        let style = if is_passing { style.ornament(u8::MAX) } else { style };
        let credits = self.context.books.credits();
        scene.text(rect.cut_left(rect.width - view.px(10)), format_args!("× {credits}"), style);
    }

    /// The share that remains of a wait that began with the last press and ends `at`.
    fn share_left(&self, at: Millis) -> f32 {
        let began = self.last_active.max(self.entered);
        1.0 - progress(self.context.now - began, at.saturating_sub(began))
    }
}
