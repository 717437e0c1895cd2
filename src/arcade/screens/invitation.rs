//! The words that tell a passer-by how to start.

use crate::engine::accent::Accent;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{arc, phase, scaled};
use crate::engine::scene::Scene;
use crate::engine::view::{View, prompt};
use crate::engine::widgets::{lettering_on, pill};

/// Where the title and the scores put their invitation.
pub fn invitation_place(view: &View) -> Rect {
    let mut room = view.screen().at_most(view.px_size(900, 900)).inset(view.px(14));
    room.cut_bottom(view.px(60)).at_most(view.px_size(400, 60))
}

/// Says how to start. `is_passing` is for when it slides over other words.
pub fn invite(scene: &mut Scene, view: &View, rect: Rect, is_passing: bool) {
    let rect = rect.moved(0, -scaled(view.px(4), arc(phase(view.now, 900))));
    pill(scene, view, rect, view.accent.map_or(Colour::CORAL, Accent::button));
    let style = lettering_on(view.accent, view.px(27));
    let words = view.or_insert_coins(view.prompt(prompt!("invite")));
    let room = rect.inset_xy(view.px(24), 0).moved(0, -view.px(2));
    scene.text(room, words, if is_passing { style.ornament(u8::MAX) } else { style });
}
