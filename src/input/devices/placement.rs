//! From a place on the touch sensor to a pixel of the upright picture.

use super::contacts::Spot;
use super::settings::Settings;
use crate::engine::geometry::Point;
use crate::input::Correction;

/// A contact further outside the picture than this share of it is noise. Panels overshoot less.
const OVERSHOOT: f64 = 0.25;
/// While it is calibrated, a panel may be out by as many pictures as this.
const WILDEST: f64 = 100.0;

/// `None` far outside the picture. `aspect` is the declared range of X over that of Y.
pub fn on_picture(spot: Spot, aspect: f64, settings: &Settings) -> Option<Point> {
    let panel = settings.rotation.turn_size(settings.picture);
    let (x, y, aspect) =
        if settings.swap_xy { (spot.y, spot.x, 1.0 / aspect) } else { (spot.x, spot.y, aspect) };
    let (mut shares, inverted) = ([x, y], [settings.invert_x, settings.invert_y]);
    for ((share, is_inverted), margin) in shares.iter_mut().zip(inverted).zip(settings.margins) {
        *share = (if is_inverted { 1.0 - *share } else { *share } - margin) / (1.0 - 2.0 * margin);
    }
    let mut slack = [OVERSHOOT; 2];
    match settings.correction {
        Correction::Calibrated(calibration) => shares = calibration.apply(shares),
        Correction::Measuring => slack = [WILDEST; 2],
        // The ranges may have been declared the wrong way round.
        Correction::None if aspect < 1.0 && panel.width > panel.height => {
            slack[0] += 1.0 / aspect - 1.0
        }
        Correction::None if aspect > 1.0 && panel.width < panel.height => slack[1] += aspect - 1.0,
        Correction::None => {}
    }
    let pixel = |axis: usize, side: i32| {
        let pixel = (shares[axis] * f64::from(side)) as i32;
        let is_kept_inside = settings.correction != Correction::Measuring;
        ((shares[axis] - 0.5).abs() <= 0.5 + slack[axis])
            .then(|| if is_kept_inside { pixel.clamp(0, side - 1) } else { pixel })
    };
    let on_panel = Point::new(pixel(0, panel.width)?, pixel(1, panel.height)?);
    Some(settings.rotation.inverse().turn_point(on_panel, panel))
}
