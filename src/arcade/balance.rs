//! Predicting play under a config, by letting modelled players play many rounds.

use crate::config::Config;
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::random::Random;
use crate::engine::view::View;
use crate::games::{Choices, Game, Mode, Skill};
use crate::schema::{Kind, format_duration};

/// A modelled player who is still going after this long stops.
pub const LONGEST_ROUND: Millis = 20 * 60_000;

/// The rounds of one kind of player. Each list is sorted.
#[derive(Default)]
pub struct Forecast {
    pub lengths: Vec<Millis>,
    pub scores: Vec<u32>,
    pub levels_cleared: Vec<u32>,
    /// The matches that each player won.
    pub wins: [usize; 2],
}

/// The value that `percent` of a sorted list lies below.
pub fn percentile<T: Copy>(sorted: &[T], percent: usize) -> T {
    sorted[(sorted.len() * percent / 100).min(sorted.len() - 1)]
}

impl Forecast {
    /// Always plays the same seeds, so two configs differ only by what was changed.
    pub fn new(
        (game, mode): (&Game, &Mode),
        config: &Config,
        screen: Size,
        players: &[Skill],
        rounds: usize,
    ) -> Self {
        let (game, view) = (config.game(game), View::unattended(screen));
        let choices = Choices { mode: mode.name, ..Choices::default() };
        let mut forecast = Self::default();
        let (mut seeds, mut cues) = (Random::new(0), Vec::new());
        let longest = config.timings.longest_game.map_or(LONGEST_ROUND, |it| it.min(LONGEST_ROUND));
        for _ in 0..rounds {
            let mut round = game.round(&choices, &view, seeds.seed(), players);
            cues.clear();
            round.advance_to(longest, &mut cues);
            forecast.lengths.push(round.ended().map_or(longest, |(_, at)| at));
            forecast.scores.push(round.score());
            forecast.levels_cleared.push(round.levels_cleared());
            if let Some(winner) = round.standing().and_then(|standing| standing.winner) {
                forecast.wins[winner as usize] += 1;
            }
        }
        forecast.lengths.sort_unstable();
        forecast.scores.sort_unstable();
        forecast.levels_cleared.sort_unstable();
        forecast
    }

    pub fn median_length(&self) -> Millis {
        percentile(&self.lengths, 50)
    }

    pub fn median_score(&self) -> u32 {
        percentile(&self.scores, 50)
    }

    pub fn mean_levels_cleared(&self) -> f64 {
        f64::from(self.levels_cleared.iter().sum::<u32>()) / self.levels_cleared.len() as f64
    }
}

/// Lines for a game's section, and the player's median game under them.
pub struct Proposal {
    /// Keys and their values in TOML.
    pub lines: Vec<(&'static str, String)>,
    pub median_length: Millis,
    /// Whether these keys changed the length at all, anywhere in the search.
    pub has_effect: bool,
}

/// Searches for the lines that bring a player's median game nearest to `target`.
pub fn propose(
    (game, mode): (&Game, &Mode),
    config: &Config,
    screen: Size,
    (player, target): (Skill, Millis),
    rounds: usize,
) -> Option<Proposal> {
    let (mut least, mut most) = (2_u64, 5000);
    let mut proposals = Vec::new();
    // Halving the range of ratios, not of differences, starts the search at no change at all.
    for _ in 0..10 {
        let percent = (least * most).isqrt();
        let stretched = config.game(game).options.stretched(mode.name, percent).into_iter();
        let lines: Vec<_> = stretched.map(|(key, value)| (key, spelt(game, key, value))).collect();
        let changed = config.with_keys(&edits(game, &lines)).ok()?;
        let median_length =
            Forecast::new((game, mode), &changed, screen, &[player; 2], rounds).median_length();
        *(if median_length < target { &mut least } else { &mut most }) = percent;
        proposals.push((lines, median_length));
    }
    let (lines, median_length) =
        proposals.iter().min_by_key(|(_, length)| length.abs_diff(target))?.clone();
    let has_effect = proposals.iter().any(|(_, length)| *length != median_length);
    Some(Proposal { lines, median_length, has_effect })
}

/// A proposal's lines as [`Config::edit_keys`] takes them.
pub fn edits(game: &Game, lines: &[(&str, String)]) -> Vec<(String, Option<String>)> {
    lines.iter().map(|(key, value)| (format!("{}.{key}", game.name), Some(value.clone()))).collect()
}

/// The nearest value that the key allows, in TOML.
fn spelt(game: &Game, key: &str, value: u64) -> String {
    let (mut keys, mut kind) = (game.settings, None);
    for name in key.split('.') {
        kind = keys.iter().find(|known| known.name == name).map(|key| &key.kind);
        keys = if let Some(Kind::Table(inner)) = kind { inner } else { &[] };
    }
    match kind {
        Some(Kind::Duration { least, most } | Kind::WordOr(_, Kind::Duration { least, most })) => {
            format!("\"{}\"", format_duration(value.clamp(*least, *most)))
        }
        Some(Kind::Number { least, most }) => (value as i64).clamp(*least, *most).to_string(),
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{GAMES, named};

    const SCREEN: Size = Size::DEFAULT_SCREEN;

    fn forecast(game: &str, difficulty: &str, player: Skill) -> Forecast {
        let config = Config::default().with("cabinet.difficulty", difficulty).unwrap();
        let game = named(game).unwrap();
        Forecast::new((game, &game.modes[0]), &config, SCREEN, &[player], 40)
    }

    #[test]
    fn harder_presets_give_shorter_games_of_snake_and_moles() {
        for game in ["snake", "moles"] {
            let [easy, normal, hard] = ["easy", "normal", "hard"]
                .map(|preset| forecast(game, preset, Skill::CASUAL).median_length());
            assert!(easy > normal && normal > hard, "{game}: {easy} {normal} {hard}");
        }
    }

    #[test]
    fn harder_presets_leave_more_of_the_mazes_unsolved() {
        let share = |(preset, levels): (_, f64)| {
            let solved = |player| forecast("labyrinth", preset, player).mean_levels_cleared();
            (solved(Skill::CHILD) + solved(Skill::CASUAL)) / levels
        };
        let [easy, normal, hard] = [("easy", 3.0), ("normal", 5.0), ("hard", 6.0)].map(share);
        assert!(easy > normal && normal > hard, "{easy} {normal} {hard}");
    }

    #[test]
    fn a_child_always_solves_the_first_maze() {
        for preset in ["easy", "normal", "hard"] {
            assert!(forecast("labyrinth", preset, Skill::CHILD).levels_cleared[0] >= 1);
        }
    }

    #[test]
    fn on_normal_a_casual_game_lasts_one_to_three_minutes_and_mashing_scores_less() {
        for game in crate::games::names() {
            let [casual, masher] =
                [Skill::CASUAL, Skill::MASHER].map(|player| forecast(game, "normal", player));
            assert!(
                (60_000..=180_000).contains(&casual.median_length()),
                "{game}: {}",
                casual.median_length()
            );
            assert!(percentile(&masher.scores, 90) < percentile(&casual.scores, 50), "{game}");
        }
    }

    #[test]
    fn a_proposal_comes_near_its_target() {
        for game in GAMES {
            let proposal = propose(
                (game, &game.modes[0]),
                &Config::default(),
                SCREEN,
                (Skill::CASUAL, 45_000),
                15,
            )
            .unwrap();
            assert!(
                proposal.median_length.abs_diff(45_000) < 7000,
                "{}: {}",
                game.name,
                proposal.median_length
            );
        }
    }
}
