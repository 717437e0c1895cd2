//! Where the holes are.

use crate::engine::equipment::Device;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::keycap;
use crate::input::Player;

/// One player's holes, in rows within a rectangle.
#[derive(Clone, Copy)]
pub struct Field {
    pub rect: Rect,
    columns: usize,
    rows: usize,
    pub radius: i32,
}

impl Field {
    pub fn new(room: Rect, holes: usize) -> Self {
        let (columns, rows) = shape(holes);
        let (across, down) = (room.width / columns as i32, room.height / rows as i32);
        // A mole with its mound is 2.3 radii wide, and 2.12 tall.
        let radius = (across * 100 / 232).min(down * 100 / 214).max(1);
        // On a long screen the holes stay within one glance of each other.
        let most = |count: usize| count as i32 * radius * 33 / 10;
        let rect = room.at_most(Size::new(most(columns), most(rows)));
        Self { rect, columns, rows, radius }
    }

    /// For a picture of the board: each row stands before the one behind it, so the moles are larger.
    pub fn crowded(room: Rect, holes: usize) -> Self {
        let (columns, rows) = shape(holes);
        let radius = (room.width * 100 / (238 * columns as i32))
            .min(room.height * 100 / (128 * rows as i32 + 96))
            .max(1);
        let size = Size::new(
            room.width.min(columns as i32 * radius * 3),
            rows as i32 * radius * 128 / 100,
        );
        Self {
            rect: Rect::around(room.centre() + Point::new(0, radius / 8), size),
            columns,
            rows,
            radius,
        }
    }

    pub fn holes(self) -> usize {
        self.columns * self.rows
    }

    pub fn centre(self, hole: usize) -> Point {
        self.rect.cell(self.columns, self.rows, 0, hole).centre() + Point::new(0, self.radius / 16)
    }

    /// The ground that a hole and its heap of earth cover.
    pub fn mound(self, hole: usize) -> Rect {
        let size = Size::new(self.radius * 236 / 100, self.radius * 13 / 10);
        Rect::around(self.centre(hole) + Point::new(0, self.radius * 3 / 10), size)
    }

    /// Where a hit's points appear, clear of the mole and the mallet.
    pub fn beside(self, hole: usize) -> Point {
        self.centre(hole) - Point::new(self.radius * 11 / 10, self.radius / 4)
    }

    /// The hole that a finger is on. Fingers are blunt, so a little outside still counts.
    pub fn hole_at(self, finger: Point) -> Option<usize> {
        let squared = |hole| {
            let offset = finger - self.centre(hole);
            i64::from(offset.x).pow(2) + i64::from(offset.y).pow(2)
        };
        let reach = i64::from(self.radius * 115 / 100);
        (0..self.holes())
            .min_by_key(|&hole| squared(hole))
            .filter(|&hole| squared(hole) <= reach * reach)
    }

    /// On a cabinet that is played by keyboard, shows the keypad's key for each hole.
    pub fn draw_keys(self, scene: &mut Scene, view: &View, player: Player) {
        let is_keyed = view.device() == Device::Keyboard && player == Player::One;
        for digit in (1..=9).filter(|_| is_keyed) {
            if let Some(hole) = self.hole_for_keypad(digit) {
                let rim = self.centre(hole) + Point::new(self.radius * 6 / 5, self.radius / 2);
                keycap(scene, view, Rect::at(rim, Size::default()), digit, false);
            }
        }
    }

    /// The hole under a key of the numeric keypad, whose 7 is the top left.
    pub fn hole_for_keypad(self, digit: u8) -> Option<usize> {
        let place = usize::from(digit.checked_sub(1)?);
        let (column, row) = (place % 3, 2_usize.checked_sub(place / 3)?);
        (column < self.columns && row < self.rows).then_some(row * self.columns + column)
    }
}

/// The columns and rows of a board.
pub fn shape(holes: usize) -> (usize, usize) {
    match holes {
        4 => (2, 2),
        6 => (3, 2),
        _ => (3, 3),
    }
}
