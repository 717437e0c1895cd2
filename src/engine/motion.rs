//! Easing. Each animation is a function of the time alone, so a picture never depends on how many
//! frames were drawn before it. Trigonometry comes from `libm`, which is the same everywhere.

use std::f32::consts::TAU;

use super::Millis;
use super::geometry::Point;

/// How far `age` is through `length`, from 0 to 1.
pub fn progress(age: Millis, length: Millis) -> f32 {
    if age >= length { 1.0 } else { age as f32 / length as f32 }
}

/// Starts fast and settles.
pub fn ease_out(progress: f32) -> f32 {
    let rest = 1.0 - progress;
    1.0 - rest * rest * rest
}

/// Shoots a little past 1 and comes back.
pub fn overshoot(progress: f32) -> f32 {
    let past = progress - 1.0;
    1.0 + past * past * (2.7 * past + 1.7)
}

/// Rises from 0 to 1 and falls back, like something thrown.
pub fn arc(progress: f32) -> f32 {
    4.0 * progress * (1.0 - progress)
}

/// The sine of a number of whole turns.
pub fn sine(turns: f32) -> f32 {
    libm::sinf(turns * TAU)
}

pub fn cosine(turns: f32) -> f32 {
    sine(turns + 0.25)
}

/// How far through its current `period` a repeating motion is. The remainder is taken on whole
/// numbers, so motion is as smooth after a year as in the first minute.
pub fn phase(now: Millis, period: Millis) -> f32 {
    (now % period) as f32 / period as f32
}

/// Swings between -1 and 1.
pub fn wave(now: Millis, period: Millis) -> f32 {
    sine(phase(now, period))
}

/// Whether a character's eyes are shut for a blink.
pub fn is_blinking(now: Millis) -> bool {
    now % 2900 >= 2770
}

pub fn scaled(pixels: i32, factor: f32) -> i32 {
    libm::roundf(pixels as f32 * factor) as i32
}

pub fn between(from: Point, to: Point, progress: f32) -> Point {
    from + Point::new(scaled(to.x - from.x, progress), scaled(to.y - from.y, progress))
}

/// An opacity that is full until `from` and has gone at 1.
pub fn fade_after(from: f32, progress: f32) -> u8 {
    (255.0 * (1.0 - progress) / (1.0 - from)) as u8
}

/// A number from 0 to 1 that looks random, and is always the same for the same arguments.
pub fn scatter(seed: u64, index: u64) -> f32 {
    let mut bits = (seed ^ index.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_add(0x2545_f491);
    for _ in 0..2 {
        bits = (bits ^ (bits >> 31)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    }
    (bits >> 40) as f32 / (1 << 24) as f32
}
