mod target;

use std::io::{self, IsTerminal, Write};

use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};

use super::check::{TargetFlags, advise};
use super::config::{self, EditTarget};
use crate::arcade::balance::{Forecast, LONGEST_ROUND, percentile};
use crate::config::Config;
use crate::daemon::paths::DataFlag;
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::games::{self, CLASSIC, Game, Mode, Skill};
use crate::schema::{format_duration, parse_duration};

/// For each game and kind of player.
const ROUNDS: usize = 200;
/// For each pairing, in a mode for two.
const MATCHES: usize = 1000;
const PAIRINGS: [[Skill; 2]; 4] =
    [[Skill::CHILD; 2], [Skill::CASUAL; 2], [Skill::EXPERT; 2], [Skill::EXPERT, Skill::CHILD]];
const BARS: usize = 20;

/// Predict game lengths and scores under a config, with modelled players
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet tune                        Every game, under the cabinet's config
  cabinet tune moles --target 90s     The lines that give a casual player that long
  cabinet tune snake --target 60s --player child --apply
  cabinet tune --config draft.toml    Try a change before making it

The players are models, not measurements. `cabinet audits` shows how real people fare.")]
pub struct Args {
    /// One game [default: each one on the menu]
    #[arg(value_parser = PossibleValuesParser::new(games::names()))]
    game: Option<String>,
    /// One of that game's modes
    #[arg(long, requires = "game", default_value = CLASSIC)]
    mode: String,
    /// Model only players who aim with a stick, in a game that is aimed
    #[arg(long, conflicts_with = "target")]
    stick: bool,
    /// Model only this player [default: each one; with --target, casual]
    #[arg(long, value_name = "NAME", value_parser = Skill::named)]
    player: Option<Skill>,
    /// Propose settings that make that player's game this long
    #[arg(long, value_name = "DURATION", value_parser = target)]
    target: Option<Millis>,
    /// Write the proposed settings to the config file, as `cabinet config set` would
    #[arg(long, requires = "target")]
    apply: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    target_flags: TargetFlags,
    #[command(flatten)]
    data: DataFlag,
}

fn target(text: &str) -> Result<Millis, String> {
    let most = LONGEST_ROUND / 2;
    let target = Some(parse_duration(text)?).filter(|target| (5000..=most).contains(target));
    target.ok_or_else(|| format!("use a length from 5s to {}", format_duration(most)))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let to_change = args.apply.then(|| EditTarget::new(&args.target_flags, &args.data));
    let config = match &to_change {
        Some(cabinet) => cabinet.config_to_change()?,
        None => args.target_flags.config.load_or_default()?,
    };
    let screen = args.target_flags.resolve().screen;
    advise("warning", config.fits(screen.clone()).err().map(|misfit| misfit.summary()));
    let screen = screen.picture(&config);
    let names = args.game.clone().map_or_else(|| config.cabinet.games.clone(), |game| vec![game]);
    let mut edits = Vec::new();
    for (index, game) in names.iter().filter_map(|name| games::find(name)).enumerate() {
        let progress = |share: usize| show_progress((index * 100 + share) / names.len());
        let mode = game.mode(&args.mode).map_err(anyhow::Error::msg)?;
        progress(0);
        let report = match args.target {
            Some(length) => {
                let wanted = (args.player.unwrap_or(Skill::CASUAL), length);
                let found = target::Found::search((game, mode), &config, screen, wanted);
                show_progress(100);
                let found = found?;
                if args.apply {
                    edits.extend(found.edits(&config)?);
                }
                if args.json { found.json_line() } else { found.toml() }
            }
            None if mode.players > 1 => {
                let pairings = args.player.map_or(PAIRINGS.into(), |player| vec![[player; 2]]);
                let forecast = |(done, players): (usize, [Skill; 2])| {
                    progress(done * 100 / pairings.len());
                    let players = players.map(|skill| Skill { by_stick: args.stick, ..skill });
                    (players, Forecast::new((game, mode), &config, screen, &players, MATCHES))
                };
                let forecasts: Vec<_> =
                    pairings.iter().copied().enumerate().map(forecast).collect();
                if args.json {
                    match_lines((game, mode), &forecasts)
                } else {
                    match_table((game, mode), &config, &forecasts)
                }
            }
            None => {
                let mut players = players(game, &config, &args);
                players.retain(|it| args.player.is_none_or(|only| only.name == it.name));
                let forecasts = players.iter().enumerate().map(|(done, &player)| {
                    progress(done * 100 / players.len());
                    (player, Forecast::new((game, mode), &config, screen, &[player], ROUNDS))
                });
                let forecasts: Vec<_> = forecasts.collect();
                if args.json {
                    json_lines((game, mode), &forecasts)
                } else {
                    table((game, mode), &config, &forecasts)
                }
            }
        };
        show_progress(100);
        write!(io::stdout(), "{report}")?;
    }
    match to_change {
        // Standard output has only JSON.
        Some(cabinet) if args.json => config::change(&cabinet, &edits, &mut io::stderr()),
        Some(cabinet) => config::change(&cabinet, &edits, &mut io::stdout()),
        None => Ok(()),
    }
}

/// A table also has players by stick, where a stick can aim. JSON has one line for each kind of
/// player, so it has those only on request, or where the config has every cabinet aim by stick.
fn players(game: &Game, config: &Config, args: &Args) -> Vec<Skill> {
    let aims_with = |equipment| config.game(game).options.is_aimed_by_stick(equipment);
    let by_stick = Skill::PLAYERS.map(|skill| Skill { by_stick: true, ..skill });
    if game.needs_aim && (args.stick || (args.json && aims_with(Equipment::EVERYTHING))) {
        by_stick.into()
    } else if !args.json && aims_with(Equipment::default()) {
        [Skill::PLAYERS, by_stick].concat()
    } else {
        Skill::PLAYERS.into()
    }
}

/// Draws a bar on a terminal, and at 100 wipes it.
fn show_progress(percent: usize) {
    if io::stderr().is_terminal() {
        let bar = format!("playing [{:<25}]", "#".repeat(percent / 4));
        let _ = write!(io::stderr(), "\r\x1b[K{}", if percent < 100 { &bar } else { "" });
    }
}

fn seconds(time: Millis) -> Millis {
    (time + 500) / 1000
}

/// A line of JSON, which names any mode but the classic one.
fn with_mode(mut line: Value, mode: &Mode) -> String {
    if mode.name != CLASSIC {
        line["mode"] = mode.name.into();
    }
    line.to_string() + "\n"
}

fn json_lines((game, mode): (&Game, &Mode), forecasts: &[(Skill, Forecast)]) -> String {
    let line = |(player, forecast): &(Skill, Forecast)| {
        let mut line = json!({
            "game": game.name,
            "player": player.name,
            "rounds": forecast.lengths.len(),
            "median_s": seconds(forecast.median_length()),
            "p10_s": seconds(percentile(&forecast.lengths, 10)),
            "p90_s": seconds(percentile(&forecast.lengths, 90)),
            "median_score": forecast.median_score(),
            "mean_levels_cleared": forecast.mean_levels_cleared(),
        });
        if player.by_stick {
            line["stick"] = true.into();
        }
        with_mode(line, mode)
    };
    forecasts.iter().map(line).collect()
}

fn table((game, mode): (&Game, &Mode), config: &Config, forecasts: &[(Skill, Forecast)]) -> String {
    let longest = forecasts.iter().map(|(_, forecast)| percentile(&forecast.lengths, 90)).max();
    let span = longest.unwrap_or(0).next_multiple_of(20_000).max(20_000);
    let difficulty = config.difficulty(game);
    let mode = if mode.name == CLASSIC { String::new() } else { format!(", {},", mode.name) };
    // The column is left out where it would read 0.0 throughout, as in a game without levels.
    let has_levels = forecasts.iter().any(|(_, forecast)| forecast.mean_levels_cleared() >= 0.05);
    let levels = |text: &str| if has_levels { format!("{text:>8}") } else { String::new() };
    let mut table = format!(
        "{}{mode} on {difficulty}, {ROUNDS} games for each modelled player\n  \
         player   length  10% to 90%    score{}  lengths from 0 to {} s\n",
        game.name,
        levels("levels"),
        seconds(span),
    );
    for (player, forecast) in forecasts {
        if player.by_stick && player.name == forecasts[0].0.name {
            table += "  by stick:\n";
        }
        let [short, long] = [10, 90].map(|percent| seconds(percentile(&forecast.lengths, percent)));
        table += &format!(
            "  {:<7}{:>6} s  {:<12}{:>7}{}  |{}|\n",
            player.name,
            seconds(forecast.median_length()),
            format!("{short} to {long} s"),
            forecast.median_score(),
            levels(&format!("{:.1}", forecast.mean_levels_cleared())),
            histogram(&forecast.lengths, span),
        );
    }
    table + "\n"
}

fn match_lines((game, mode): (&Game, &Mode), forecasts: &[([Skill; 2], Forecast)]) -> String {
    let line = |([player, rival], forecast): &([Skill; 2], Forecast)| {
        let line = json!({
            "game": game.name,
            "player": player.name,
            "rival": rival.name,
            "rounds": forecast.lengths.len(),
            "wins": forecast.wins,
            "median_s": seconds(forecast.median_length()),
            "p10_s": seconds(percentile(&forecast.lengths, 10)),
            "p90_s": seconds(percentile(&forecast.lengths, 90)),
        });
        with_mode(line, mode)
    };
    forecasts.iter().map(line).collect()
}

fn match_table(
    (game, mode): (&Game, &Mode),
    config: &Config,
    forecasts: &[([Skill; 2], Forecast)],
) -> String {
    let mut table = format!(
        "{}, {}, on {}, {MATCHES} matches for each pair of modelled players\n  \
         player 1  player 2  1 wins  2 wins   draws  length  10% to 90%\n",
        game.name,
        mode.name,
        config.difficulty(game),
    );
    for ([first, second], forecast) in forecasts {
        let [short, long] = [10, 90].map(|percent| seconds(percentile(&forecast.lengths, percent)));
        let [won, lost] = forecast.wins;
        let [won, lost, drawn] =
            [won, lost, MATCHES - won - lost].map(|count| 100.0 * count as f64 / MATCHES as f64);
        table += &format!(
            "  {:<10}{:<8}{won:>7.1}%{lost:>7.1}%{drawn:>7.1}%{:>6} s  {short} to {long} s\n",
            first.name,
            second.name,
            seconds(forecast.median_length()),
        );
    }
    table + "\n"
}

fn histogram(lengths: &[Millis], span: Millis) -> String {
    let mut counts = [0_usize; BARS];
    for &length in lengths {
        counts[((length * BARS as Millis / span) as usize).min(BARS - 1)] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or(0).max(1);
    let blocks = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    counts.into_iter().map(|count| blocks[(8 * count).div_ceil(tallest)]).collect()
}
