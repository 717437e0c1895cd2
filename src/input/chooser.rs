//! Choosing one of a screen's buttons, by finger, by directions and `start`, or by its key.

use super::gestures::{Gesture, Gestures};
use super::{Control, Input, Key, Phase};
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::equipment::Device;
use crate::engine::geometry::{Point, Rect};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{Face, Look, keycap};

#[derive(Clone, Copy)]
pub struct Button {
    /// What scripts call it, and what the screen is told when it is chosen.
    pub name: &'static str,
    pub rect: Rect,
    key: Option<char>,
    /// Without one, the screen draws the button itself.
    pub face: Option<Face>,
    /// Choosing it spends coins. [`Page::priced`] sets this.
    buys: bool,
}

impl Button {
    /// The name of the choice that the `back` control makes, whether a button shows it or not.
    pub const BACK: &str = "back";

    pub fn new(name: &'static str, rect: Rect) -> Self {
        Self { name, rect, key: None, face: None, buys: false }
    }

    pub fn forward(name: &'static str, rect: Rect, words: &'static str) -> Self {
        Self::new(name, rect).showing('▶', words, Colour::GREEN)
    }

    /// The way out to the cabinet's menu.
    pub fn exit(rect: Rect) -> Self {
        Self::new(Self::BACK, rect).showing('⌂', "cabinet.exit", Colour::CORAL)
    }

    pub fn showing(self, icon: char, words: &'static str, colour: Colour) -> Self {
        Self { face: Some(Face { icon, words, colour }), ..self }
    }

    pub fn on_key(self, key: char) -> Self {
        Self { key: Some(key), ..self }
    }
}

/// What a screen offers.
#[derive(Clone, Default)]
pub struct Page {
    pub buttons: Vec<Button>,
    /// The name of the choice that is selected at first.
    pub forward: &'static str,
    /// A tap that lands on no button takes the forward choice.
    pub tap_anywhere: bool,
    /// So does a swipe of this many pixels, before the finger lifts.
    pub swipe_reach: Option<i32>,
}

impl Page {
    pub fn new(buttons: Vec<Button>, forward: &'static str) -> Self {
        Self { buttons, forward, ..Self::default() }
    }

    pub fn with_tap_anywhere(self) -> Self {
        Self { tap_anywhere: true, ..self }
    }

    /// In paid play, marks the choices that start a game. Only their own buttons then make them.
    pub fn priced(mut self, view: &View, starts_game: impl Fn(&'static str) -> bool) -> Self {
        let buys = |choice| view.price > 0 && starts_game(choice);
        self.buttons.iter_mut().for_each(|button| button.buys = buys(button.name));
        if buys(self.forward) {
            (self.tap_anywhere, self.swipe_reach) = (false, None);
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    Nothing,
    /// The selection moved, or a finger pressed a button.
    Moved,
    Chosen(&'static str),
    /// The forward choice was taken by a swipe that began here.
    Swiped(Point),
}

#[derive(Clone, Default)]
pub struct Chooser {
    page: Page,
    focus: &'static str,
    /// The latest finger to land, with the choice under it.
    pressed: Option<(u8, &'static str)>,
    landed_at: Point,
    gestures: Gestures,
}

impl Chooser {
    pub fn new(page: Page) -> Self {
        Self { focus: page.forward, page, ..Self::default() }
    }

    /// Takes a new layout of the same screen, and keeps the selection if it is still there.
    pub fn relayout(&mut self, page: Page) {
        self.page = page;
        if self.find(self.focus).is_none() {
            self.focus = self.page.forward;
        }
    }

    pub fn buttons(&self) -> &[Button] {
        &self.page.buttons
    }

    pub fn forward(&self) -> &'static str {
        self.page.forward
    }

    pub fn focus(&self) -> &'static str {
        self.focus
    }

    /// The choice that this key makes, if the screen names it.
    pub fn choice_for(&self, key: Key) -> Option<&'static str> {
        let is_named = |button: &&Button| button.key.is_some() && button.key == key.label();
        self.buttons().iter().find(is_named).map(|button| button.name)
    }

    pub fn input(&mut self, input: Input) -> Response {
        match input {
            Input::Key { key, pressed: true } => {
                self.choice_for(key).map_or(Response::Nothing, Response::Chosen)
            }
            Input::Button { control: Control::Start, pressed: true, .. } => {
                Response::Chosen(self.focus)
            }
            Input::Button { control: Control::Back, pressed: true, .. } => {
                Response::Chosen(Button::BACK)
            }
            Input::Button { control, pressed: true, .. } => {
                match control.direction().and_then(|direction| self.neighbour(direction)) {
                    Some(name) => {
                        self.focus = name;
                        Response::Moved
                    }
                    None => Response::Nothing,
                }
            }
            Input::Touch { finger, phase, at } => self.touch(finger, phase, at),
            _ => Response::Nothing,
        }
    }

    /// A choice is made when the finger lifts, so sliding off a button takes it back, and a finger
    /// that landed on an earlier screen chooses nothing.
    fn touch(&mut self, finger: u8, phase: Phase, at: Point) -> Response {
        let under = self.button_at(at).map(|button| button.name);
        let under = under.or(self.page.tap_anywhere.then_some(self.page.forward));
        let gesture =
            self.page.swipe_reach.and_then(|reach| self.gestures.touch(finger, phase, at, reach));
        match (phase, self.pressed, under) {
            (Phase::Down, _, Some(name)) => {
                (self.pressed, self.focus, self.landed_at) = (Some((finger, name)), name, at);
                Response::Moved
            }
            (_, pressed, _)
                if pressed == Some((finger, self.page.forward))
                    && matches!(gesture, Some(Gesture::Swipe(_))) =>
            {
                self.pressed = None;
                Response::Swiped(self.landed_at)
            }
            (Phase::Up, Some((owner, name)), _) if owner == finger => {
                self.pressed = None;
                // A finger rolls as it lifts, and a tap near the edge should still count.
                let is_near = |button: &Button| {
                    button.rect.inset(-button.rect.size().short_side() / 8).contains(at)
                };
                if under == Some(name) || self.find(name).is_some_and(is_near) {
                    Response::Chosen(name)
                } else {
                    Response::Nothing
                }
            }
            _ => Response::Nothing,
        }
    }

    /// The edge of a button that buys is dead where a finger that missed another would land.
    fn button_at(&self, at: Point) -> Option<&Button> {
        let is_missed = |free: &Button| {
            !free.buys && free.rect.inset(-free.rect.size().short_side() * 35 / 100).contains(at)
        };
        let button = self.buttons().iter().find(|button| button.rect.contains(at));
        button.filter(|button| !button.buys || !self.buttons().iter().any(is_missed))
    }

    /// Whether this press is on a button that spends coins.
    pub fn would_buy(&self, input: Input) -> bool {
        let button = match input {
            Input::Touch { at, .. } => self.button_at(at),
            Input::Button { control: Control::Start, .. } => self.find(self.focus),
            _ => None,
        };
        button.is_some_and(|button| button.buys)
    }

    fn find(&self, name: &str) -> Option<&Button> {
        self.buttons().iter().find(|button| button.name == name)
    }

    /// The nearest button that way. Where there is none, the next or previous one in the page's
    /// order, so that every direction does something on any shape of screen.
    fn neighbour(&self, direction: Direction) -> Option<&'static str> {
        let buttons = self.buttons();
        let index = buttons.iter().position(|button| button.name == self.focus)?;
        let (from, step) = (buttons[index].rect, direction.step());
        let distance = |button: &Button| {
            let offset = button.rect.centre() - from.centre();
            let along = offset.x * step.x + offset.y * step.y;
            let across = (offset.x * step.y + offset.y * step.x).abs();
            let extent = (from.width * step.x + from.height * step.y).abs();
            (along > extent / 2).then_some(along + 2 * across)
        };
        let nearest =
            buttons.iter().filter_map(|button| Some((distance(button)?, button.name))).min();
        let onward = if step.x + step.y > 0 { 1 } else { buttons.len() - 1 };
        let name = nearest.map_or(buttons[(index + onward) % buttons.len()].name, |(_, name)| name);
        (name != self.focus).then_some(name)
    }

    pub fn look(&self, name: &str, view: &View) -> Look {
        let can_focus = view.equipment.keyboard || view.equipment.buttons;
        let can_focus = can_focus && view.in_use != Some(Device::Touch);
        Look {
            can_focus,
            focused: can_focus && name == self.focus,
            pressed: self.pressed.is_some_and(|(_, pressed)| pressed == name),
            buys: self.find(name).is_some_and(|button| button.buys),
        }
    }

    /// Draws the standard buttons, and the keycaps of all.
    pub fn draw(&self, scene: &mut Scene, view: &View) {
        for button in self.buttons() {
            if let Some(face) = button.face {
                face.draw(scene, view, button.rect, self.look(button.name, view));
            }
            match button.key {
                _ if !view.equipment.keyboard => {}
                _ if view.in_use.is_some_and(|device| device != Device::Keyboard) => {}
                Some(key) => keycap(scene, view, button.rect, key.to_ascii_uppercase(), false),
                None if button.name == Button::BACK => {
                    keycap(scene, view, button.rect, view.word("keys.esc"), true);
                }
                None => {}
            }
        }
    }
}
