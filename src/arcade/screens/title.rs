//! Attract mode's title.

use super::invitation::{invitation_place, invite};
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{overshoot, progress, scaled};
use crate::engine::paint::Image;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;

/// Where the name or the logo goes.
pub fn name_place(view: &View) -> Rect {
    places(view).0
}

/// That of the name, and what is left for the mascots.
fn places(view: &View) -> (Rect, Rect) {
    let mut room = view.screen().at_most(view.px_size(900, 900)).inset(view.px(22));
    room.height = invitation_place(view).y - view.px(12) - room.y;
    room.cut_top(view.px(34));
    (room.cut_top(room.height * 38 / 100), room)
}

pub fn draw_title(scene: &mut Scene, view: &View, config: &Config, logo: Option<&Image>) {
    let (name, mut room) = places(view);
    let drop = scaled(view.px(30), overshoot(progress(view.now, 500)) - 1.0);
    let style = match view.accent {
        Some(accent) => Style::sticker(view.px(112), accent.heading()),
        None => Style::sticker(view.px(112), Colour::YELLOW).candy(),
    };
    match logo.filter(|logo| logo.fits(name.size())) {
        Some(logo) => scene.image(logo, name.moved(0, drop).centre()),
        None => scene.paragraph(name.moved(0, drop), &config.cabinet.name, style.dancing(view.now)),
    }

    room.cut_top(view.px(14));
    let count = config.menu().count();
    for (index, game) in config.menu().enumerate() {
        let place = if room.height < room.width * 3 / 4 {
            room.at_most(view.px_size(250 * count as i32, 240)).cell(count, 1, view.px(8), index)
        } else if index == 0 && count % 2 == 1 {
            // On a tall screen they stand in a heap: the odd one on top, the rest beneath.
            room.cell(1, 2.min(count), 0, 0)
        } else {
            room.cell(1, 1 + count % 2, 0, count % 2).cell(
                count - count % 2,
                1,
                view.px(8),
                index - count % 2,
            )
        };
        (game.mascot)(scene, place, view.now + 900 * index as Millis);
    }
    invite(scene, view, invitation_place(view), false);
}
