//! Putting a frame together: the backdrop, the screen, and what floats over every screen.

use super::Arcade;
use super::attract::{draw_title, invitation_place, invite};
use super::flow::Place;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, ease_out, fade_after, progress, scaled};
use crate::engine::paint::{Art, Canvas, Sheet};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{announce, backdrop, drifting_stars, pill, pointing_hand, sparks};

/// A new screen takes input from its first moment; this is only how long it takes to settle.
const TRANSITION: Millis = 240;
const NOTICE: Millis = 1500;
const SERVICE_TINT: Colour = Colour::rgb(0x4a5578);
const HOUSE_TINT: Colour = Colour::rgb(0x6a3fd0);

impl Place {
    pub fn tint(&self) -> Colour {
        match self {
            Self::Title | Self::Scores(_) | Self::Menu(_) | Self::Sleep => HOUSE_TINT,
            Self::Service(_) => SERVICE_TINT,
            Self::Demo(demo) => demo.game.tint,
            Self::Lobby(visit)
            | Self::Play(visit, _)
            | Self::Over(visit, _)
            | Self::Initials(visit, ..) => visit.game.tint,
        }
    }
}

impl Arcade {
    /// Describes the present frame. Drawing changes nothing.
    pub fn draw(&self, scene: &mut Scene) {
        let house = &self.house;
        let view = house.view(self.entered);
        scene.begin(house.size);
        if matches!(self.place, Place::Sleep) {
            return scene.fill(view.screen(), Colour::rgb(0));
        }
        backdrop(scene, self.tint);
        let (age, veil) = match &self.place {
            Place::Over(_, over) if view.now < over.last_look => {
                over.draw_last_look(scene, house, view.now);
                (0, None)
            }
            Place::Over(_, over) => {
                let view = View { now: view.now - over.last_look, ..view.clone() };
                self.draw_page(scene, &view);
                (view.now, Some(self.tint))
            }
            // Test cards and crosses must be exactly where they belong from the first frame.
            Place::Service(service) => {
                service.draw(scene, &view, house, &self.chooser);
                (0, None)
            }
            Place::Demo(demo) => {
                demo.draw(scene, house, view.now);
                (view.now, self.veil)
            }
            Place::Play(_, play) => {
                play.draw(scene, house);
                (view.now, self.veil)
            }
            _ => {
                self.draw_page(scene, &view);
                (view.now, self.veil)
            }
        };
        if let Some(tint) = veil {
            let opacity = 170.0 * (1.0 - progress(age, TRANSITION));
            scene.fill(view.screen(), tint.darker(45).with_alpha(opacity as u8));
        }
        self.draw_notices(scene, &view);
    }

    /// Draws a screen that is not a game in motion. It rises into place.
    fn draw_page(&self, scene: &mut Scene, view: &View) {
        let (house, chooser) = (&self.house, &self.chooser);
        drifting_stars(scene, view, house.now);
        let rise = scaled(view.px(12), 1.0 - ease_out(progress(view.now, TRANSITION)));
        scene.shifted(Point::new(0, rise), |scene| match &self.place {
            Place::Title => draw_title(scene, view, house),
            Place::Scores(board) => {
                let invitation = invitation_place(view);
                board.draw(scene, view, house.config.timings.attract_scores, invitation);
                invite(scene, view, invitation, false);
            }
            Place::Menu(menu) => menu.draw(scene, view, chooser),
            Place::Lobby(visit) => {
                visit.lobby.draw(scene, view, chooser);
                chooser.draw(scene, view);
            }
            Place::Over(_, over) => over.draw(scene, view, chooser),
            Place::Initials(_, initials, _) => initials.draw(scene, view, chooser, house.now),
            Place::Demo(_) | Place::Play(..) | Place::Service(_) | Place::Sleep => {}
        });
        if house.is_paid_play() {
            self.draw_credits(scene, view, None);
        }
    }

    fn draw_notices(&self, scene: &mut Scene, view: &View) {
        let since = |moment: Option<Millis>| moment.map_or(Millis::MAX, |at| self.house.now - at);
        let corner = match &self.place {
            Place::Demo(demo) => Some(demo.round.corner(view)),
            Place::Play(_, play) => Some(play.round.corner(view)),
            _ => None,
        };
        if since(self.paid_at) < NOTICE && corner.is_some() {
            self.draw_credits(scene, view, corner);
        }
        if since(self.refused_at) < NOTICE {
            let banner = view.screen().at_most(view.px_size(440, 110));
            pill(scene, view, banner, Colour::CORAL);
            let words = view.word("cabinet.insert_coin");
            announce(
                scene,
                view,
                banner.inset(view.px(26)),
                words,
                (since(self.refused_at), NOTICE),
            );
        }
        if let Some((at, moved)) = self.pointer {
            let opacity = fade_after(0.9, progress(since(Some(moved)), 4000));
            pointing_hand(scene, at, view.px(48), opacity);
        }
    }

    /// The coins in hand over the price of a game. In a game it lies `over` the corner for a moment.
    fn draw_credits(&self, scene: &mut Scene, view: &View, over: Option<Rect>) {
        static COIN: Sheet = Sheet::new(include_str!("../../assets/art/coin.svg"));
        fn paint(canvas: &mut Canvas, _: [u32; 4]) {
            COIN.fit(canvas);
            COIN.paint_whole(canvas);
        }
        let age = self.paid_at.map_or(Millis::MAX, |at| self.house.now - at);
        let usual = Rect::at(Point::new(view.px(6), view.px(6)), view.px_size(98, 40));
        let mut rect = over.map_or(usual, |corner| corner.at_most(usual.size()));
        pill(scene, view, rect, Colour::NIGHT);
        let coin = rect.cut_left(rect.height).centre();
        let hop = Point::new(0, scaled(view.px(6), arc(progress(age, 260))));
        scene.centred(Art::new(paint, Size::square(view.px(34)), []), coin - hop);
        sparks::burst(scene, coin, view.px(56), age, 0);

        let style = Style::plain(view.px(19), Colour::YELLOW);
        let style = if over.is_some() { style.ornament(u8::MAX) } else { style };
        let (room, credits) =
            (rect.cut_left(rect.width - view.px(10)), self.house.saved.ledger.credits);
        match self.house.config.credits.coins_per_game {
            1 => scene.text(room, credits, style),
            price => scene.text(room, format_args!("{credits}/{price}"), style),
        };
    }
}
