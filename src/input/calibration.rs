//! From where a panel says that a finger is to where it truly is.

use serde::{Deserialize, Serialize};

/// Places are fractions of the unrotated picture, so it outlasts a change of rotation or of
/// resolution. They may lie outside it: a panel can declare the wrong ranges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Calibration([[f64; 3]; 2]);

/// What is done to a panel's touches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Correction {
    #[default]
    None,
    Calibrated(Calibration),
    /// They are being measured, so they are left as they are, even outside the picture.
    Measuring,
}

/// A touch, and the cross that it was aimed at.
type Pair = ([f64; 2], [f64; 2]);

/// The furthest that any touch may lie from its cross once corrected, as a share of the panel.
const TOLERANCE: f64 = 0.03;

impl Calibration {
    /// Fits touches to their crosses by least squares, which also undoes swapped and mirrored
    /// axes. `None` if no one correction explains them all.
    pub fn fit(pairs: &[Pair]) -> Option<Self> {
        let terms = |[x, y]: [f64; 2]| [x, y, 1.0];
        let sums = |weight: &dyn Fn(&Pair) -> f64| {
            [0, 1, 2].map(|term| pairs.iter().map(|it| terms(it.0)[term] * weight(it)).sum())
        };
        let normal = [0, 1, 2].map(|term| sums(&|(touch, _)| terms(*touch)[term]));
        let fitted = Self([0, 1].map(|axis| {
            // Cramer's rule. The matrix is symmetric, so a row may stand for a column.
            std::array::from_fn(|term| {
                let mut replaced = normal;
                replaced[term] = sums(&|(_, cross)| cross[axis]);
                determinant(replaced) / determinant(normal)
            })
        }));
        let is_near = |(touch, cross): &([f64; 2], [f64; 2])| {
            (0..2).all(|axis| (fitted.apply(*touch)[axis] - cross[axis]).abs() <= TOLERANCE)
        };
        pairs.iter().all(is_near).then_some(fitted)
    }

    pub fn apply(self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.0.map(|row| dot(row, [x, y, 1.0]))
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn determinant([a, b, c]: [[f64; 3]; 3]) -> f64 {
    dot(a, [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]])
}
