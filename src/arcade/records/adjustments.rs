//! What is set at the cabinet itself rather than in the config: the volume, and where touches land.

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::engine::geometry::{Point, Rotation, Size};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adjustments {
    volume: Option<Volume>,
    calibration: Option<Calibration>,
}

/// It holds only until the config's own volume changes, so the later change always wins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Volume {
    chosen: u8,
    in_config: u8,
}

/// From where the panel says that a finger is to where it truly is. Both are fractions of the
/// unrotated panel, so it outlasts a change of rotation or of resolution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Calibration {
    /// Each of x and y is `a * x + b * y + c`.
    rows: [[f64; 3]; 2],
    /// `swap_xy`, `invert_x` and `invert_y` as they were. Under any others it means nothing.
    mounting: [bool; 3],
}

/// The furthest that any touch may lie from its cross once corrected, as a share of the panel.
const TOLERANCE: f64 = 0.03;

fn mounting(config: &Config) -> [bool; 3] {
    [config.touch.swap_xy, config.touch.invert_x, config.touch.invert_y]
}

/// A pixel of the upright picture as fractions of the panel, with the 1 that the matrix needs.
fn on_panel(at: Point, size: Size, rotation: Rotation) -> [f64; 3] {
    let (at, panel) = (rotation.turn_point(at, size), rotation.turn_size(size));
    let fraction = |pixel: i32, side: i32| (f64::from(pixel) + 0.5) / f64::from(side);
    [fraction(at.x, panel.width), fraction(at.y, panel.height), 1.0]
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn determinant([a, b, c]: [[f64; 3]; 3]) -> f64 {
    dot(a, [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]])
}

impl Adjustments {
    pub const VERSION: u32 = 1;

    pub fn volume(&self, config: &Config) -> u8 {
        let in_config = config.sound.volume;
        self.volume
            .filter(|volume| volume.in_config == in_config)
            .map_or(in_config, |volume| volume.chosen)
    }

    pub fn set_volume(&mut self, chosen: u8, config: &Config) {
        self.volume = Some(Volume { chosen: chosen.min(100), in_config: config.sound.volume });
    }

    /// Forgets a volume that the config has overruled, so that it does not return with the old config.
    pub fn forget_overruled(&mut self, config: &Config) {
        self.volume.take_if(|volume| volume.in_config != config.sound.volume);
    }

    fn calibration(&self, config: &Config) -> Option<Calibration> {
        self.calibration.filter(|calibration| calibration.mounting == mounting(config))
    }

    pub fn is_calibrated(&self, config: &Config) -> bool {
        self.calibration(config).is_some()
    }

    pub fn corrected(&self, at: Point, size: Size, config: &Config) -> Point {
        let Some(Calibration { rows, .. }) = self.calibration(config) else { return at };
        let (rotation, panel) = (config.display.rotation, config.display.rotation.turn_size(size));
        let said = on_panel(at, size, rotation);
        let pixel = |row, side: i32| ((dot(row, said) * f64::from(side)) as i32).clamp(0, side - 1);
        rotation.inverse().turn_point(
            Point::new(pixel(rows[0], panel.width), pixel(rows[1], panel.height)),
            panel,
        )
    }

    /// Fits touches to their crosses by least squares, which also undoes swapped and mirrored
    /// axes. Returns false, and changes nothing, if no one correction explains them all.
    pub fn calibrate(&mut self, pairs: &[(Point, Point)], size: Size, config: &Config) -> bool {
        let on_panel = |at| on_panel(at, size, config.display.rotation);
        let pairs: Vec<_> =
            pairs.iter().map(|&(touch, cross)| (on_panel(touch), on_panel(cross))).collect();
        let sums = |of_crosses: bool, axis: usize| {
            let weight = |(touch, cross): &([f64; 3], [f64; 3])| {
                if of_crosses { cross[axis] } else { touch[axis] }
            };
            [0, 1, 2].map(|term| pairs.iter().map(|pair| pair.0[term] * weight(pair)).sum())
        };
        let normal = [0, 1, 2].map(|term| sums(false, term));
        let rows = [0, 1].map(|axis| {
            // Cramer's rule. The matrix is symmetric, so a row may stand for a column.
            std::array::from_fn(|term| {
                let mut replaced = normal;
                replaced[term] = sums(true, axis);
                determinant(replaced) / determinant(normal)
            })
        });
        let fits = pairs.iter().all(|(touch, cross)| {
            (0..2).all(|axis| (dot(rows[axis], *touch) - cross[axis]).abs() <= TOLERANCE)
        });
        if fits {
            self.calibration = Some(Calibration { rows, mounting: mounting(config) });
        }
        fits
    }
}
