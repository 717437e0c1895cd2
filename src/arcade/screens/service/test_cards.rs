//! The display test: colour bars, then for a game with several boards each of those, its start
//! screen and its game-over screen.

use crate::arcade::context::Context;
use crate::arcade::screens::over::Over;
use crate::engine::colour::Colour;
use crate::engine::equipment::Equipment;
use crate::engine::geometry::Rect;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::games::{Boards, CLASSIC, Choices, ConfiguredGame, GAMES, Round, Skill};
use crate::input::chooser::Chooser;

/// How far into a bot's round its board is pictured.
const POSE_AT: u64 = 20_000;

#[derive(Clone)]
enum Card {
    Bars,
    Board(Box<dyn Round>),
    Start(ConfiguredGame, Choices, Chooser),
    Over(Over, Chooser),
}

/// The last is the one showing.
#[derive(Clone)]
pub struct TestCards(Vec<Card>);

impl TestCards {
    pub fn new(context: &Context) -> Self {
        let view = context.view(context.now);
        // Without switches, a lobby lets its board be chosen.
        let unswitched =
            View { equipment: Equipment { switches: false, ..view.equipment }, ..view.clone() };
        let mut cards = vec![Card::Bars];
        for &game in GAMES {
            let Some(Boards { numbers, .. }) = game.boards else { continue };
            let game = context.config.game(game);
            let choices = |board: Option<&u8>| Choices {
                board: board.copied(),
                mode: CLASSIC,
                ..game.first_choices(view.equipment)
            };
            let pose = |board| {
                let mut round = game.round(&choices(Some(board)), &unswitched, 0, &[Skill::DEMO]);
                round.advance_to(POSE_AT, &mut Vec::new());
                round
            };
            cards.extend(numbers.iter().map(|board| Card::Board(pose(board))));
            let (choices, over) = (choices(numbers.last()), Over::of(pose(&numbers[0])));
            let (start_buttons, over_buttons) =
                (Chooser::new(game.page(&choices, &view)), Chooser::new(over.page(&view)));
            cards.extend([
                Card::Start(game.clone(), choices, start_buttons),
                Card::Over(over, over_buttons),
            ]);
        }
        cards.reverse();
        Self(cards)
    }

    /// Goes on to the next card. Returns whether there is one.
    pub fn turn(&mut self) -> bool {
        self.0.pop();
        !self.0.is_empty()
    }

    pub fn draw(&self, scene: &mut Scene, view: &View) {
        match self.0.last() {
            Some(Card::Bars) | None => draw_bars(scene, view.screen()),
            Some(Card::Board(round)) => round.draw(scene, &View { now: POSE_AT, ..view.clone() }),
            Some(Card::Start(game, choices, buttons)) => {
                game.draw_lobby(choices, scene, view, buttons)
            }
            Some(Card::Over(over, buttons)) => {
                over.draw(scene, view);
                buttons.draw(scene, view);
            }
        }
    }
}

/// The usual eight bars over a grey ramp, within a line that shows whether the edges are cut off.
fn draw_bars(scene: &mut Scene, screen: Rect) {
    const BARS: [u32; 8] =
        [0xffffff, 0xffff00, 0x00ffff, 0x00ff00, 0xff00ff, 0xff0000, 0x0000ff, 0];
    const GREYS: usize = 32;
    scene.fill(screen, Colour::WHITE);
    scene.fill(screen.inset(2), Colour::rgb(0));
    let mut room = screen.inset(4);
    let ramp = room.cut_bottom(room.height / 4);
    // Each reaches to the right edge and the next covers the rest, so rounding leaves no gaps.
    let from = |strip: Rect, count, index| {
        strip.cell(count, 1, 0, index).union(Rect { x: strip.right(), width: 0, ..strip })
    };
    for (index, colour) in BARS.into_iter().enumerate() {
        scene.fill(from(room, BARS.len(), index), Colour::rgb(colour));
    }
    for index in 0..GREYS {
        scene.fill(
            from(ramp, GREYS, index),
            Colour::rgb((index * 255 / (GREYS - 1)) as u32 * 0x010101),
        );
    }
}
