//! Where the fields, the bars and the exit lie on a play screen.

use super::field::Field;
use crate::engine::geometry::Rect;
use crate::engine::view::{TARGET, View};
use crate::games::versus;
use crate::input::Player;

#[derive(Clone, Copy)]
pub struct Layout {
    pub holes: usize,
    pub players: usize,
    /// Units kept free along the top: for a duel's rope, or for moles that wear something.
    pub headroom: i32,
}

impl Layout {
    pub fn new(holes: usize, players: usize) -> Self {
        Self { holes, players, headroom: if players > 1 { 44 } else { 0 } }
    }

    pub fn exit(self, view: &View) -> Rect {
        let mut strip = view.screen().inset(view.px(6)).cut_bottom(view.px(TARGET));
        let is_between_bars = self.players > 1 && !view.size.is_portrait();
        if is_between_bars { strip.square() } else { strip.cut_right(view.px(TARGET)) }
    }

    /// One player's holes can come lower than the exit, where there is room for them beside it.
    fn is_exit_aside(self, view: &View) -> bool {
        self.players == 1 && view.size.width >= view.px(700)
    }

    /// The rope of a duel, the room for the fields, and the strip that holds the bars.
    pub fn bands(self, view: &View) -> (Rect, Rect, Rect) {
        let mut room = view.screen().inset(view.px(6));
        let rope = room.cut_top(view.px(self.headroom));
        let bars = room.cut_bottom(view.px(if self.is_exit_aside(view) { 58 } else { TARGET }));
        let aside = if self.is_exit_aside(view) { view.px(TARGET) } else { 0 };
        (rope, room.inset_xy(aside, 0), bars)
    }

    pub fn field(self, view: &View, player: Player) -> Field {
        let (_, room, _) = self.bands(view);
        let room =
            if self.players > 1 { versus::half(view, room, view.px(12), player) } else { room };
        Field::new(room, self.holes)
    }

    /// The bars lie as the fields do: side by side, or one above the other.
    pub fn bar(self, view: &View, player: Player) -> Rect {
        let ((.., mut bars), exit, gap) = (self.bands(view), self.exit(view), view.px(6));
        let before_exit = { bars }.cut_left(exit.x - bars.x - gap);
        match player {
            _ if self.players == 1 => before_exit,
            _ if view.size.is_portrait() => versus::half(view, before_exit, gap / 2, player),
            Player::One => before_exit,
            Player::Two => bars.cut_right(bars.right() - exit.right() - gap),
        }
    }
}
