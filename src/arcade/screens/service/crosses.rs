//! Touch calibration: a cross near each corner, and one in the middle to check them by.

use crate::arcade::context::Context;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::wave;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::disc;
use crate::input::Phase;

/// In hundredths of the screen.
const PLACES: [(i32, i32); 5] = [(12, 12), (88, 12), (88, 88), (12, 88), (50, 50)];
/// The readings of one touch that are kept.
const MOST_READINGS: usize = 64;

#[derive(Clone, Default)]
pub struct Crosses {
    /// Each touch so far, with its cross.
    pairs: Vec<(Point, Point)>,
    readings: Vec<Point>,
    has_failed: bool,
}

impl Crosses {
    pub fn current(&self, view: &View) -> Point {
        let (x, y) = PLACES[self.pairs.len()];
        Point::new(view.size.width * x / 100, view.size.height * y / 100)
    }

    /// Takes an uncorrected touch. Returns whether the panel is now calibrated.
    pub fn touch(&mut self, context: &mut Context, phase: Phase, at: Point) -> bool {
        match phase {
            Phase::Down => self.readings = vec![at],
            // The finger that opened this screen is not on a cross.
            _ if self.readings.is_empty() => {}
            Phase::Move => {
                self.readings.extend((self.readings.len() < MOST_READINGS).then_some(at))
            }
            Phase::Up => return self.lift(context),
        }
        false
    }

    fn lift(&mut self, context: &mut Context) -> bool {
        // A resistive panel's readings stray as the finger lands and lifts; the median does not.
        let readings = std::mem::take(&mut self.readings);
        let median = |part: fn(&Point) -> i32| {
            let mut values: Vec<_> = readings.iter().map(part).collect();
            values.sort_unstable();
            values[values.len() / 2]
        };
        self.pairs.push((
            Point::new(median(|at| at.x), median(|at| at.y)),
            self.current(&context.view(0)),
        ));
        context.sound("move");
        if self.pairs.len() < PLACES.len() {
            return false;
        }
        let (pairs, Context { books, size, config, .. }) =
            (std::mem::take(&mut self.pairs), &mut *context);
        self.has_failed = !books.adjust(|it| it.calibrate(&pairs, *size, config));
        if self.has_failed {
            context.sound("denied");
        }
        !self.has_failed
    }

    pub fn draw(&self, scene: &mut Scene, view: &View) {
        let words =
            view.word(if self.has_failed { "service.touch_again" } else { "service.touch_cross" });
        let above_centre = view.screen().at_most(view.px_size(420, 90)).moved(0, -view.px(92));
        scene.paragraph(above_centre, words, Style::sticker(view.px(26), Colour::CREAM));

        let (cross, arm, line) = (self.current(view), view.px(38), view.px(1));
        let colour = if self.readings.is_empty() { Colour::YELLOW } else { Colour::TEAL };
        scene.faded_centred(
            disc(view.px(56), colour),
            cross,
            (90.0 + 30.0 * wave(view.now, 1200)) as u8,
        );
        for size in [Size::new(2 * arm + 1, 2 * line + 1), Size::new(2 * line + 1, 2 * arm + 1)] {
            scene.fill(Rect::around(cross, size), Colour::WHITE);
        }
    }
}
