//! The line above the title that tells of a competition or a bonus.

use crate::config::Config;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::pill;

/// How long each stays, if there are both.
const TURN: Millis = 3000;

pub fn draw_offers(scene: &mut Scene, view: &View, config: &Config) {
    // Clear of the credits in the corner.
    let mut strip = view.screen().inset(view.px(6)).cut_top(view.px(44));
    strip.cut_left(if view.price > 0 { view.px(104) } else { 0 });
    let size = view.px_size(420, 44);
    let centred = Rect::around(view.screen().cut_top(view.px(56)).centre(), size);
    let rect = if strip.covers(centred) { centred } else { strip.at_most(size) };
    let (room, style) = (rect.inset_xy(view.px(20), 0), Style::plain(view.px(22), Colour::YELLOW));
    match (&config.scores.event, bonus_in_games(config)) {
        (Some(event), bonus) if bonus.is_none() || view.now / TURN % 2 == 0 => {
            pill(scene, view, rect, Colour::NIGHT);
            scene.text(room, format_args!("♛ {event}"), style);
        }
        (_, Some((games, coins))) => {
            pill(scene, view, rect, Colour::NIGHT);
            let values = [("games", games), ("coins", coins)];
            scene.text(room, view.words.with_named("cabinet.bonus", values), style);
        }
        (_, None) => {}
    }
}

/// The games and the coins of the cheapest bonus that is worth a whole game.
fn bonus_in_games(config: &Config) -> Option<(u32, u32)> {
    let price = Some(config.credits.coins_per_game).filter(|price| *price > 0)?;
    let bonuses = config.credits.bonus.iter().filter(|it| it.credits / price > it.coins / price);
    bonuses.min_by_key(|bonus| bonus.coins).map(|bonus| (bonus.credits / price, bonus.coins))
}
