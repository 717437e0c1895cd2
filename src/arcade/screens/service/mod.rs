//! The service menu: tests and adjustments for whoever looks after the cabinet.

mod audits;
mod cash_box;
mod crosses;
mod inputs;
mod map;
mod test_cards;

use self::audits::draw_audits;
use self::cash_box::draw_cash_box;
use self::crosses::Crosses;
use self::inputs::InputTest;
use self::map::{MapScreen, Outcome};
use self::test_cards::TestCards;
use crate::arcade::context::Context;
use crate::arcade::{LedgerEdit, Request, ScoreEdit};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View};
use crate::engine::widgets::{Form, panel, pill};
use crate::games::GAMES;
use crate::input::chooser::{Button, Chooser, Page, Response};
use crate::input::mapper::{Press, Progress, Verdict};
use crate::input::{Control, Input};

/// Each item of the menu: its name, icon and words.
const ITEMS: [(&str, char, &str); 11] = [
    ("inputs", '+', "service.inputs"),
    ("display", '▣', "service.display"),
    ("sound", '♫', "service.sound"),
    ("calibrate", '◎', "service.calibrate"),
    ("audits", '≡', "service.audits"),
    ("network", '⇄', "service.network"),
    ("reset", '✕', "service.reset"),
    ("shutdown", '↓', "service.shutdown"),
    ("collect", '¤', "service.collect"),
    ("map", '🕹', "service.map"),
    ("console", '⎚', "service.console"),
];
/// The last press for a question must not also leave the screen that follows.
const AFTER_LAST_ANSWER: Millis = 1000;
const VOLUME_STEP: u8 = 10;

#[derive(Clone)]
enum Screen {
    Menu,
    Inputs(InputTest),
    Display(TestCards),
    /// With the number of samples played.
    Sound(usize),
    Calibrate(Crosses),
    Audits,
    /// With the machine's addresses, once the host has found them.
    Network(Option<String>),
    Collect,
    /// The cash box has just been emptied.
    Collected,
    Reset,
    Shutdown,
    ShuttingDown,
    Map(MapScreen),
    Console,
}

/// What an input led to.
#[derive(PartialEq)]
pub enum Step {
    Stay,
    /// With what the host must do for it.
    NewScreen(Option<Request>),
    Leave,
}

#[derive(Clone)]
pub struct Service {
    screen: Screen,
    /// Whether collecting, resetting, shutting down and the console are on offer.
    is_trusted: bool,
    /// The menu item last opened. With none, the menu was never shown, and is not returned to.
    opened: Option<&'static str>,
}

impl Service {
    pub fn menu(is_trusted: bool) -> Self {
        Self { screen: Screen::Menu, is_trusted, opened: Some(ITEMS[0].0) }
    }

    /// The calibration crosses alone.
    pub fn crosses() -> Self {
        Self { screen: Screen::Calibrate(Crosses::default()), is_trusted: false, opened: None }
    }

    /// The questions about the controls alone.
    pub fn map(now: Millis) -> Self {
        Self { screen: Screen::Map(MapScreen::new(now, true)), is_trusted: false, opened: None }
    }

    pub fn screen(&self) -> &'static str {
        match self.screen {
            Screen::Menu => "service.menu",
            Screen::Inputs(_) => "service.inputs",
            Screen::Display(_) => "service.display",
            Screen::Sound(_) => "service.sound",
            Screen::Calibrate(_) => "service.calibrate",
            Screen::Audits => "service.audits",
            Screen::Network(_) => "service.network",
            Screen::Collect | Screen::Collected => "service.collect",
            Screen::Reset => "service.reset",
            Screen::Shutdown | Screen::ShuttingDown => "service.shutdown",
            Screen::Map(_) => "service.map",
            Screen::Console => "service.console",
        }
    }

    pub fn is_testing_inputs(&self) -> bool {
        matches!(self.screen, Screen::Inputs(_))
    }

    pub fn is_testing_sound(&self) -> bool {
        matches!(self.screen, Screen::Sound(_))
    }

    pub fn is_calibrating(&self) -> bool {
        matches!(self.screen, Screen::Calibrate(_))
    }

    pub fn set_address(&mut self, found: &str) {
        if let Screen::Network(address) = &mut self.screen {
            *address = Some(found.trim().into());
        }
    }

    pub fn map_progress(&self) -> Option<Progress> {
        if let Screen::Map(map) = &self.screen { Some(map.mapper.progress()) } else { None }
    }

    /// When the present question about a control is given up.
    pub fn next_change(&self) -> Option<Millis> {
        if let Screen::Map(map) = &self.screen { map.mapper.next_deadline() } else { None }
    }

    pub fn advance_to(&mut self, now: Millis) -> Step {
        self.change_map(|map| map.mapper.advance_to(now))
    }

    pub fn map_press(&mut self, context: &mut Context, press: Press) -> Step {
        self.change_map(|map| match map.mapper.press(context.now, press) {
            Verdict::Learnt => context.sound("select"),
            Verdict::Skipped => context.sound("move"),
            Verdict::Taken => context.sound("denied"),
            Verdict::Ignored => {}
        })
    }

    pub fn set_keys_saved(&mut self, is_saved: bool) {
        if let Screen::Map(MapScreen { outcome: outcome @ Outcome::Saving, .. }) = &mut self.screen
        {
            *outcome = if is_saved { Outcome::Saved } else { Outcome::NotSaved };
        }
    }

    /// Has the answers saved if the change was the last.
    fn change_map(&mut self, change: impl FnOnce(&mut MapScreen)) -> Step {
        let Screen::Map(map @ MapScreen { outcome: Outcome::Asking, .. }) = &mut self.screen else {
            return Step::Stay;
        };
        change(map);
        let Progress { asking: None, learnt } = map.mapper.progress() else { return Step::Stay };
        let is_ours_to_save = self.opened.is_some() && !learnt.is_empty();
        map.outcome = if is_ours_to_save { Outcome::Saving } else { Outcome::Finished };
        Step::NewScreen(is_ours_to_save.then_some(Request::SaveKeys(learnt)))
    }

    /// Where the calibration wants to be touched, while it does.
    pub fn cross(&self, view: &View) -> Option<Point> {
        match &self.screen {
            Screen::Calibrate(crosses) => Some(crosses.current(view)),
            _ => None,
        }
    }

    /// Lets the input test see a press that goes no further, such as a coin.
    pub fn notice(&mut self, context: &Context, input: Input) {
        if let Screen::Inputs(test) = &mut self.screen {
            test.see(context.now, input);
        }
    }

    pub fn input(&mut self, context: &mut Context, chooser: &mut Chooser, input: Input) -> Step {
        let choice = match (&mut self.screen, input) {
            (Screen::ShuttingDown, _) => None,
            (Screen::Map(map), Input::Button { .. } | Input::Key { .. })
                if map.outcome == Outcome::Asking
                    || context.now < map.mapper.asked_at() + AFTER_LAST_ANSWER =>
            {
                None
            }
            // Every press is under test here, so it is letting go of `back` that leaves.
            (Screen::Inputs(_), Input::Button { control, pressed, .. }) => {
                (control == Control::Back && !pressed).then_some(Button::BACK)
            }
            (_, Input::Button { control: Control::Service, pressed: true, .. }) => {
                return Step::Leave;
            }
            (Screen::Calibrate(crosses), Input::Touch { phase, at, .. }) => {
                crosses.touch(context, phase, at).then_some(Button::BACK)
            }
            _ => match chooser.input(input) {
                Response::Chosen(choice) => Some(choice),
                Response::Moved | Response::Swiped(_) | Response::Nothing => None,
            },
        };
        choice.map_or(Step::Stay, |choice| self.choose(context, choice))
    }

    fn choose(&mut self, context: &mut Context, choice: &'static str) -> Step {
        let mut request = None;
        self.screen = match (&mut self.screen, choice) {
            (Screen::Menu, Button::BACK) => return Step::Leave,
            (_, Button::BACK) if self.opened.is_none() => return Step::Leave,
            (_, Button::BACK) => Screen::Menu,
            (Screen::Menu, item) => {
                self.opened = Some(item);
                let screen;
                (screen, request) = open(context, item, self.is_trusted);
                screen
            }
            (Screen::Display(cards), _) => {
                if cards.turn() {
                    return Step::NewScreen(None);
                }
                Screen::Menu
            }
            (Screen::Sound(played), "test") => {
                samples().cycle().nth(*played).into_iter().for_each(|sample| context.sound(sample));
                *played += 1;
                return Step::Stay;
            }
            (Screen::Sound(_), change) => {
                let volume = context.books.adjustments().volume(&context.config);
                let volume = if change == "louder" {
                    volume + VOLUME_STEP
                } else {
                    volume.saturating_sub(VOLUME_STEP)
                };
                context.books.adjust(|it| it.set_volume(volume, &context.config));
                context.sound("select");
                return Step::Stay;
            }
            (Screen::Map(_), _) => return self.change_map(|map| map.mapper.skip(context.now)),
            (Screen::Console, _) => {
                request = Some(Request::ShowLogin);
                Screen::Menu
            }
            (Screen::Reset, _) => {
                drop(context.books.edit_scores(&ScoreEdit::Reset { game: None }));
                Screen::Menu
            }
            (Screen::Collect, _) => {
                context.books.edit_ledger(LedgerEdit::Collect);
                Screen::Collected
            }
            (Screen::Shutdown, _) => {
                context.books.save();
                request = Some(Request::ShutDown);
                Screen::ShuttingDown
            }
            _ => return Step::Stay,
        };
        context.sound("select");
        Step::NewScreen(request)
    }

    pub fn page(&self, view: &View) -> Page {
        let form = Form::new(view);
        let (back, forward) = form.back_and_forward(view);
        let back = Button::new(Button::BACK, back).showing('←', "cabinet.back", Colour::VIOLET);
        let page = |buttons, forward| Page::new(buttons, forward);
        match &self.screen {
            Screen::Map(map) if map.outcome == Outcome::Asking => {
                page(vec![back, Button::forward("skip", forward, "service.map_skip")], "skip")
            }
            Screen::Menu => page(self.menu_buttons(view, &form), self.opened.unwrap_or_default()),
            Screen::Display(_) => Page::new(Vec::new(), "next").with_tap_anywhere(),
            Screen::Calibrate(_) | Screen::ShuttingDown => Page::default(),
            Screen::Inputs(_)
            | Screen::Audits
            | Screen::Network(_)
            | Screen::Collected
            | Screen::Map(_) => page(vec![back], Button::BACK),
            Screen::Sound(_) => {
                let [quieter, _, louder] = volume_row(view, &form);
                let buttons = vec![
                    Button::new("quieter", quieter).showing('–', "service.quieter", Colour::TEAL),
                    Button::new("louder", louder).showing('+', "service.louder", Colour::TEAL),
                    back,
                    Button::forward("test", forward, "service.test"),
                ];
                page(buttons, "test")
            }
            // The harmless choice is the one preselected.
            Screen::Collect | Screen::Reset | Screen::Shutdown | Screen::Console => {
                let confirm =
                    Button::new("confirm", forward).showing('✓', "service.confirm", Colour::CORAL);
                page(vec![back, confirm], Button::BACK)
            }
        }
    }

    fn menu_buttons(&self, view: &View, form: &Form) -> Vec<Button> {
        let is_offered = |(name, ..): &(&str, char, &str)| match *name {
            "calibrate" => view.equipment.touch,
            "map" => view.equipment.mappable,
            "collect" | "reset" | "shutdown" | "console" => self.is_trusted,
            _ => true,
        };
        let items = ITEMS.into_iter().filter(is_offered).enumerate();
        let (room, gap, count) =
            (form.body.union(form.buttons), view.px(Form::GAP), items.clone().count() + 1);
        let (columns, rows) = match (view.size.height >= view.px(780), count) {
            (true, ..=10) => (2, 5),
            (true, _) => (3, 4),
            (false, ..=9) => (3, 3),
            (false, _) => (4, 3),
        };
        let place = |index| room.cell(columns, rows, gap, index);
        let mut buttons: Vec<_> = items
            .map(|(index, (name, icon, words))| {
                Button::new(name, place(index)).showing(icon, words, Colour::VIOLET)
            })
            .collect();
        buttons.push(Button::exit(place(buttons.len())));
        buttons
    }

    pub fn draw(&self, scene: &mut Scene, view: &View, context: &Context, chooser: &Chooser) {
        let form = Form::new(view);
        let mut say = |words: &str| {
            let rect = form.body.at_most(view.px_size(700, 260));
            panel(scene, view, rect);
            scene.paragraph(
                rect.inset(view.px(24)),
                words,
                Style::plain(view.px(32), Colour::CREAM),
            );
        };
        match &self.screen {
            Screen::Display(cards) => return cards.draw(scene, view),
            Screen::Calibrate(crosses) => return crosses.draw(scene, view),
            Screen::Menu => {}
            Screen::Inputs(test) => test.draw(scene, view, form.body, context.now),
            Screen::Sound(_) => draw_volume(
                scene,
                view,
                volume_row(view, &form)[1],
                context.books.adjustments().volume(&context.config),
            ),
            Screen::Audits => draw_audits(scene, view, form.body, context),
            Screen::Network(address) => say(match address.as_deref() {
                None => view.word("service.looking"),
                Some("") => view.word("service.no_address"),
                Some(address) => address,
            }),
            Screen::Collect => draw_cash_box(scene, view, form.body, context, false),
            Screen::Collected => draw_cash_box(scene, view, form.body, context, true),
            Screen::Map(map) => map.draw(scene, view, form.body, context),
            Screen::Console => say(view.word("service.console_question")),
            Screen::Reset => say(view.word("service.reset_question")),
            Screen::Shutdown => say(view.word("service.shutdown_question")),
            Screen::ShuttingDown => say(view.word("service.shutting_down")),
        }
        let item = ITEMS.iter().find(|(name, ..)| self.screen().ends_with(name));
        form.draw_heading(
            scene,
            view,
            view.word(item.map_or("service.heading", |(.., words)| words)),
        );
        chooser.draw(scene, view);
    }
}

/// An item's first screen, and what the host must do for it.
fn open(context: &Context, item: &str, is_trusted: bool) -> (Screen, Option<Request>) {
    let screen = match item {
        "inputs" => Screen::Inputs(InputTest::default()),
        "display" => Screen::Display(TestCards::new(context)),
        "sound" => Screen::Sound(0),
        "calibrate" => Screen::Calibrate(Crosses::default()),
        "audits" => Screen::Audits,
        "network" => return (Screen::Network(None), Some(Request::FindAddress)),
        "collect" => Screen::Collect,
        "reset" => Screen::Reset,
        "shutdown" => Screen::Shutdown,
        "map" => Screen::Map(MapScreen::new(context.now, is_trusted)),
        "console" => Screen::Console,
        _ => Screen::Menu,
    };
    (screen, None)
}

/// What the sound test plays in turn.
fn samples() -> impl Iterator<Item = &'static str> + Clone {
    ["coin"].into_iter().chain(GAMES.iter().filter_map(|game| game.test_sound)).chain(["record"])
}

/// The button for quieter, the gauge, and the button for louder.
fn volume_row(view: &View, form: &Form) -> [Rect; 3] {
    let (mut row, side) = (form.body.at_most(view.px_size(700, TARGET + 16)), view.px(TARGET + 8));
    let (quieter, louder) = (row.cut_left(side), row.cut_right(side));
    [quieter, row.inset_xy(view.px(Form::GAP), 0), louder]
}

fn draw_volume(scene: &mut Scene, view: &View, rect: Rect, volume: u8) {
    panel(scene, view, rect);
    let mut room = rect.inset(view.px(18));
    let mut gauge = room.cut_bottom(view.px(28));
    pill(scene, view, gauge, Colour::INK);
    let whole = gauge;
    scene.clipped(gauge.cut_left(gauge.width * i32::from(volume) / 100), |scene| {
        pill(scene, view, whole, Colour::YELLOW)
    });
    scene.text(
        room,
        view.words.with("service.volume", volume),
        Style::sticker(view.px(28), Colour::CREAM),
    );
}
