//! What a terminal's keys and clicks mean to the cabinet.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

use super::cells::Layout;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect};
use crate::input::{Input, Key, Phase};

#[derive(Debug, PartialEq)]
pub enum UserAction {
    Leave,
    Redraw,
    /// Moves one of the slide switches.
    Flip(usize),
    /// Esc, which must count as held while it repeats: that is how a game is left.
    Escape,
    Inputs(Vec<Input>),
}

pub fn action_of(event: &Event, layout: Layout) -> UserAction {
    match event {
        Event::Key(key) => typed(key),
        Event::Resize(..) => UserAction::Redraw,
        Event::Mouse(mouse) => {
            let cell = Point::new(mouse.column.into(), mouse.row.into());
            UserAction::Inputs(touch(mouse.kind, cell, layout).into_iter().collect())
        }
        _ => UserAction::Inputs(Vec::new()),
    }
}

fn typed(event: &KeyEvent) -> UserAction {
    let key = match (event.code, event.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char('c' | 'd' | 'q'), true) => return UserAction::Leave,
        (KeyCode::Char('l'), true) => return UserAction::Redraw,
        (KeyCode::F(number @ 5..=8), _) => return UserAction::Flip(usize::from(number - 5)),
        (KeyCode::Esc, _) => return UserAction::Escape,
        (KeyCode::Char(' '), false) => Some(Key::Space),
        (KeyCode::Char(character), false) => character.to_lowercase().to_string().parse().ok(),
        (KeyCode::Up, _) => Some(Key::Arrow(Direction::Up)),
        (KeyCode::Down, _) => Some(Key::Arrow(Direction::Down)),
        (KeyCode::Left, _) => Some(Key::Arrow(Direction::Left)),
        (KeyCode::Right, _) => Some(Key::Arrow(Direction::Right)),
        (KeyCode::Enter, _) => Some(Key::Enter),
        (KeyCode::Backspace, _) => Some(Key::Backspace),
        (KeyCode::F(2), _) => Some(Key::F2),
        _ => None,
    };
    // A terminal never says when a key is let go.
    let stroke = |key| [true, false].map(|pressed| Input::Key { key, pressed });
    UserAction::Inputs(key.into_iter().flat_map(stroke).collect())
}

fn touch(kind: MouseEventKind, cell: Point, layout: Layout) -> Option<Input> {
    let at = layout.pixel_at(cell);
    let phase = match kind {
        MouseEventKind::Down(MouseButton::Left) if Rect::of(layout.screen).contains(at) => {
            Phase::Down
        }
        MouseEventKind::Drag(MouseButton::Left) => Phase::Move,
        MouseEventKind::Up(MouseButton::Left) => Phase::Up,
        _ => return None,
    };
    let at = Point::new(at.x.min(layout.screen.width - 1), at.y.min(layout.screen.height - 1));
    Some(Input::Touch { finger: 0, phase, at })
}

/// Strokes closer together than this come from a key's auto-repeat, not from a finger.
const REPEAT: Duration = Duration::from_millis(120);

#[derive(Default)]
pub struct Escape {
    /// When it was last pressed, while it counts as held.
    pressed_at: Option<Instant>,
}

impl Escape {
    pub fn press(&mut self, now: Instant) -> Option<Input> {
        self.pressed_at
            .replace(now)
            .is_none()
            .then_some(Input::Key { key: Key::Esc, pressed: true })
    }

    pub fn time_left(&self, now: Instant) -> Duration {
        self.pressed_at.map_or(Duration::MAX, |pressed_at| {
            (pressed_at + REPEAT).saturating_duration_since(now)
        })
    }

    pub fn release(&mut self) -> Option<Input> {
        self.pressed_at.take().map(|_| Input::Key { key: Key::Esc, pressed: false })
    }
}
