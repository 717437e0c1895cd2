//! The interface between the event loop and its devices, real or simulated.

use std::collections::VecDeque;
use std::os::fd::BorrowedFd;

use crate::arcade::{Outputs, Request};
use crate::config::Config;
use crate::control::status::DeviceStatus;
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::engine::geometry::Rect;
use crate::engine::render::Surface;
use crate::input::mapper::Press;
use crate::input::{Input, Phase};
use crate::os::rate_limiter::RateLimiter;

/// Limits the frames that are drawn only for movement. A mouse may report a thousand times a
/// second, which no screen can show.
pub const MOVES: RateLimiter = RateLimiter::new(32, 7);

/// What a backend has to tell the loop.
#[derive(Clone, Debug, PartialEq)]
pub enum BackendEvent {
    Input(Input),
    /// A key, button or axis has gone down, whatever it means.
    Press(Press),
    /// The controls present have changed.
    Equipment(Equipment),
    /// A screen has arrived, changed its layout or lost its picture, and must be drawn afresh.
    Screen(Surface),
    /// The machine's network addresses, one a line.
    Address(String),
    /// Whether [`Request::SaveKeys`] has worked.
    KeysSaved(bool),
}

/// When the queued events should be drawn: at once, or at `next_move` if all are movement.
pub fn events_due(events: &VecDeque<BackendEvent>, next_move: Millis) -> Option<Millis> {
    let due = |event: &BackendEvent| match event {
        BackendEvent::Input(Input::Pointer(_) | Input::Touch { phase: Phase::Move, .. }) => {
            next_move
        }
        _ => 0,
    };
    events.iter().map(due).min()
}

/// No method may block.
pub trait Backend {
    /// Takes the config in force, at the start and after each reload.
    fn configure(&mut self, config: &Config);

    /// Names each descriptor whose becoming readable should wake the loop.
    fn watch<'a>(&'a self, watch: &mut dyn FnMut(BorrowedFd<'a>));

    /// When `service` must next be called even if no descriptor is ready.
    fn next_deadline(&self) -> Option<Millis>;

    /// Reads what is ready and does what is due. `now` is `CLOCK_MONOTONIC`.
    fn service(&mut self, now: Millis, events: &mut VecDeque<BackendEvent>);

    /// Sets the lamps and the backlight, at the start and after each change.
    fn set_outputs(&mut self, outputs: Outputs);

    /// Starts a job for the service menu. A shutdown stops the loop with a signal.
    fn request(&mut self, request: Request, now: Millis);

    /// When a frame that is `due` is best drawn. Waiting for a page flip, that is never: its
    /// descriptor wakes the loop.
    fn frame_time(&self, due: Millis) -> Millis {
        due
    }

    /// False while the screen's memory may not be written.
    fn can_draw(&self) -> bool {
        true
    }

    /// Calls `draw` with the memory of the screen last reported, which must not be read, and the
    /// parts of it that are older than the last frame. Shows the changes that `draw` returns.
    /// Returns false if that screen is not there.
    fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8], &[Rect]) -> &'a [Rect]) -> bool;

    /// Whether it has a real screen, which `display.rotation` turns and which has its own touch.
    fn has_panel(&self) -> bool {
        true
    }

    /// What `cabinet status` says under `devices`.
    fn status(&self) -> DeviceStatus;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::geometry::Point;

    #[test]
    fn a_stream_of_movement_is_drawn_in_batches_and_anything_else_at_once() {
        let touch =
            |phase| BackendEvent::Input(Input::Touch { finger: 0, phase, at: Point::default() });
        let mut events = VecDeque::new();
        assert_eq!(events_due(&events, 100), None);
        events.extend([touch(Phase::Move), BackendEvent::Input(Input::Pointer(Point::default()))]);
        assert_eq!(events_due(&events, 100), Some(100));
        events.push_back(touch(Phase::Up));
        assert_eq!(events_due(&events, 100), Some(0));
    }
}
