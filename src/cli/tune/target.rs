//! `cabinet tune --target`: the settings that give a modelled player a game of some length.

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::{ROUNDS, seconds, with_mode};
use crate::arcade::balance::{self, Proposal};
use crate::cli::check::advise;
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::games::{CLASSIC, Game, Mode, Skill};
use crate::schema::format_duration;

pub struct Found<'a> {
    game: &'a Game,
    mode: &'a Mode,
    player: Skill,
    target: Millis,
    proposal: Proposal,
}

impl<'a> Found<'a> {
    pub fn search(
        (game, mode): (&'a Game, &'a Mode),
        config: &Config,
        screen: Size,
        (player, target): (Skill, Millis),
    ) -> anyhow::Result<Self> {
        let proposal = balance::propose((game, mode), config, screen, (player, target), ROUNDS / 2);
        let proposal = proposal.with_context(|| {
            format!("no valid settings for {} were found; check the config first", game.name)
        })?;
        Ok(Self { game, mode, player, target, proposal })
    }

    fn is_near(&self) -> bool {
        self.proposal.median_length.abs_diff(self.target) <= self.target / 6
    }

    /// What to write. Fails where that would not do what was asked.
    pub fn edits(&self, config: &Config) -> anyhow::Result<Vec<(String, Option<String>)>> {
        let Self { game, mode, player, target, proposal } = self;
        let (name, median) = (game.name, seconds(proposal.median_length));
        let is_classics = |(key, _): &(&str, _)| {
            game.modes[0].rule_keys.contains(key.split('.').next().unwrap_or(key))
        };
        ensure!(
            mode.name == CLASSIC || !proposal.lines.iter().any(is_classics),
            "{name} {} has no timings of its own but follows Classic's, so nothing is written; \
             leave out --mode to tune both",
            mode.name
        );
        if let Some(longest) = config.timings.longest_game.filter(|longest| longest < target) {
            anyhow::bail!(
                "timings.longest_game ends every game at {}, so nothing is written; raise it, or \
                 use a shorter --target",
                format_duration(longest)
            );
        }
        ensure!(
            proposal.has_effect || self.is_near(),
            "the {} player's game of {name} lasts {median} s whatever these keys say, so nothing \
             is written; try another --player or difficulty",
            player.name
        );
        let far = format!("{name} comes no nearer to {} s than {median} s", seconds(*target));
        advise("warning", (!self.is_near()).then_some(far));
        Ok(balance::edits(game, &proposal.lines))
    }

    pub fn json_line(&self) -> String {
        let settings = self.proposal.lines.iter().map(|(key, value)| {
            let value = serde_json::from_str(value).unwrap_or(Value::Null);
            (format!("{}.{key}", self.game.name), value)
        });
        let line = json!({
            "game": self.game.name,
            "player": self.player.name,
            "target_s": seconds(self.target),
            "median_s": seconds(self.proposal.median_length),
            "set": settings.collect::<serde_json::Map<_, _>>(),
        });
        with_mode(line, self.mode)
    }

    pub fn toml(&self) -> String {
        let (player, median) = (self.player.name, seconds(self.proposal.median_length));
        let article = if player.starts_with(['a', 'e', 'i', 'o', 'u']) { "An" } else { "A" };
        let verdict = if self.is_near() { "" } else { ", the nearest that these keys come" };
        let lines = self.proposal.lines.iter().map(|(key, value)| format!("{key} = {value}"));
        format!(
            "# {article} {player} player's game lasts about {median} s{verdict}.\n[{}]\n{}\n\n",
            self.game.name,
            lines.collect::<Vec<_>>().join("\n")
        )
    }
}
