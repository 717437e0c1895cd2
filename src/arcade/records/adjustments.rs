//! What is set at the cabinet itself rather than in the config: the volume, and where touches land.

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::engine::geometry::{Point, Rotation, Size};
use crate::input::Calibration;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adjustments {
    volume: Option<Volume>,
    calibration: Option<Calibrated>,
}

/// It holds only until the config's own volume changes, so the later change always wins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Volume {
    chosen: u8,
    in_config: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Calibrated {
    rows: Calibration,
    /// `swap_xy`, `invert_x` and `invert_y` as they were. Under any others it means nothing.
    mounting: [bool; 3],
}

fn mounting(config: &Config) -> [bool; 3] {
    [config.touch.swap_xy, config.touch.invert_x, config.touch.invert_y]
}

/// A pixel of the upright picture as fractions of the panel.
fn on_panel(at: Point, size: Size, rotation: Rotation) -> [f64; 2] {
    let (at, panel) = (rotation.turn_point(at, size), rotation.turn_size(size));
    let fraction = |pixel: i32, side: i32| (f64::from(pixel) + 0.5) / f64::from(side);
    [fraction(at.x, panel.width), fraction(at.y, panel.height)]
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

    pub fn calibration(&self, config: &Config) -> Option<Calibration> {
        self.calibration.filter(|it| it.mounting == mounting(config)).map(|it| it.rows)
    }

    pub fn corrected(&self, at: Point, size: Size, config: &Config) -> Point {
        let Some(calibration) = self.calibration(config) else { return at };
        let (rotation, panel) = (config.display.rotation, config.display.rotation.turn_size(size));
        let [x, y] = calibration.apply(on_panel(at, size, rotation));
        let pixel = |share: f64, side: i32| ((share * f64::from(side)) as i32).clamp(0, side - 1);
        let at = Point::new(pixel(x, panel.width), pixel(y, panel.height));
        rotation.inverse().turn_point(at, panel)
    }

    /// Takes touches with their crosses. Returns false, and changes nothing, if they do not agree.
    pub fn calibrate(&mut self, pairs: &[(Point, Point)], size: Size, config: &Config) -> bool {
        let on_panel = |at| on_panel(at, size, config.display.rotation);
        let pairs: Vec<_> =
            pairs.iter().map(|&(touch, cross)| (on_panel(touch), on_panel(cross))).collect();
        let Some(rows) = Calibration::fit(&pairs) else { return false };
        self.calibration = Some(Calibrated { rows, mounting: mounting(config) });
        true
    }
}
