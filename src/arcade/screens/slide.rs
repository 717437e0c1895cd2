//! One of the owner's slides, framed, above the invitation.

use std::path::Path;
use std::sync::Arc;

use super::invitation::{invitation_place, invite};
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::paint::{Art, Canvas, Image};
use crate::engine::scene::Scene;
use crate::engine::view::View;

/// In units: the frame's width, and the space around it.
const FRAME: i32 = 7;
const GAP: i32 = 8;
/// A slide and a demo each open with a fade, so two flashes must not come round faster than this.
const SHORTEST_CYCLE: Millis = 700;

#[derive(Clone)]
pub struct Slide {
    pub file: Arc<Path>,
    /// The place on the menu of the game whose demo comes next.
    pub next_demo: usize,
}

pub fn slide_time(config: &Config) -> Millis {
    config.timings.attract_slide.max(SHORTEST_CYCLE.saturating_sub(config.timings.attract_demo))
}

/// Where the picture goes: all of the screen that the frame and the invitation leave.
pub fn slide_room(view: &View) -> Rect {
    let mut room = view.screen().inset(view.px(GAP));
    room.cut_bottom(invitation_place(view).height + view.px(GAP + 2));
    room.inset(view.px(FRAME))
}

pub fn draw_slide(scene: &mut Scene, view: &View, image: Option<&Image>) {
    let (room, mut invitation) = (slide_room(view), invitation_place(view));
    if let Some(image) = image {
        let frame = Rect::around(room.centre(), image.size()).inset(-view.px(FRAME));
        let widths = [view.px(3) as u32, view.px(FRAME) as u32];
        scene.sprite(Art::new(paint_frame, frame.size(), widths), frame.corner());
        scene.image(image, room.centre());
        invitation.y = invitation.y.max(frame.bottom() + view.px(GAP + 2));
    }
    invite(scene, view, invitation, false);
}

fn paint_frame(canvas: &mut Canvas, [line, width, ..]: [u32; 4]) {
    let (line, radius) = (line as f32, width as f32 * 1.5);
    canvas.stretched(radius, |canvas| {
        let outline = canvas.frame();
        canvas.round_rect(outline, radius, Colour::INK);
        canvas.round_rect(outline.inset(line), radius - line, Colour::CREAM);
    });
}
