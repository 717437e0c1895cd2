//! `cabinet scores`

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, bail};
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;

use crate::arcade::{Listed, Period, ScoreEdit};
use crate::games::GAMES;
use crate::host::logging;
use crate::host::places::PlaceFlags;
use crate::host::records::Records;

/// List the high scores, remove one, or reset them
///
/// This works whether the cabinet runs or not. Scores made under different rules are kept in
/// different tables; those listed are the ones that players see now.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet scores
  cabinet scores --today --json
  cabinet scores remove snake 1
  cabinet scores remove moles 3 --board 6
  cabinet scores reset labyrinth")]
pub struct Args {
    #[command(subcommand)]
    edit: Option<Edit>,
    /// Print one JSON object for each score
    #[arg(long)]
    json: bool,
    /// List today's tables instead of the all-time ones
    #[arg(long)]
    today: bool,
    /// Also list the tables of rules that are not in force
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    places: PlaceFlags,
}

#[derive(clap::Subcommand)]
enum Edit {
    /// Remove one score, with its replay
    Remove {
        #[arg(value_parser = game_names())]
        game: String,
        /// Its place in the table, from 1
        #[arg(value_parser = clap::value_parser!(u16).range(1..))]
        rank: u16,
        /// Which Whack-a-Mole table, by its number of holes [default: the only one with that
        /// rank; else you are asked]
        #[arg(long, value_name = "HOLES")]
        board: Option<u8>,
        /// The rank is in today's table
        #[arg(long)]
        today: bool,
    },
    /// Empty every table of one game, or of all of them
    Reset {
        #[arg(value_parser = game_names())]
        game: Option<String>,
    },
}

fn game_names() -> PossibleValuesParser {
    PossibleValuesParser::new(GAMES.map(|game| game.name))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // Ignoring either would remove other scores than those meant.
    if args.edit.is_some() && args.all
        || matches!(args.edit, Some(Edit::Reset { .. })) && args.today
    {
        let message = "--all is only for listing, and --today only for listing and `remove`\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
    }
    let records = Records::read(&args.places)?;
    let mut out = io::stdout().lock();
    match args.edit {
        None => {
            let mut scores = listing(&records, period(args.today));
            let all = scores.len();
            scores.retain(|score| score.current || args.all);
            if args.json {
                let mut lines = scores.iter().map(serde_json::to_string);
                lines.try_for_each(|line| writeln!(out, "{}", line?))?;
            } else {
                write_tables(&mut out, &scores, &records)?;
                if scores.len() < all {
                    writeln!(
                        out,
                        "\n--all lists {} more, made under other rules.",
                        all - scores.len()
                    )?;
                }
            }
        }
        Some(Edit::Remove { game, rank, board, today }) => {
            let (rank, period) = (rank.into(), period(today || args.today));
            let mut scores = listing(&records, period);
            scores.retain(|score| {
                let is_on_board = board.is_none() || score.board == board;
                score.current && score.game == game && score.rank == rank && is_on_board
            });
            let Some(gone) = choose(scores)? else {
                let board = board.map(|holes| format!(" on {holes} holes")).unwrap_or_default();
                let flag = if period == Period::Today { " --today" } else { "" };
                bail!("{game} has no rank {rank}{board}; see `cabinet scores{flag}`");
            };
            records.edit_scores(ScoreEdit::Remove { game, rank, board: gone.board, period })?;
            writeln!(out, "Removed {} from {}.", describe(&gone), title(&gone))?;
        }
        Some(Edit::Reset { game }) => {
            let games = game.clone().unwrap_or("every game".into());
            records.edit_scores(ScoreEdit::Reset { game })?;
            writeln!(out, "Emptied the score tables of {games}.")?;
        }
    }
    Ok(())
}

/// The one score meant, of those that have the rank on their boards.
fn choose(mut scores: Vec<Listed>) -> anyhow::Result<Option<Listed>> {
    if scores.len() < 2 {
        return Ok(scores.pop());
    }
    let holes = |score: &Listed| score.board.unwrap_or_default().to_string();
    let line = |score| format!("  --board {}    {}\n", holes(score), describe(score));
    let choices: String = scores.iter().map(line).collect();
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        bail!("several boards have that rank; add one of these:\n{choices}");
    }
    write!(io::stderr(), "Several boards have that rank:\n{choices}Remove it from which board? ")?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    let chosen = scores.into_iter().find(|score| holes(score) == answer.trim());
    chosen.map(Some).context("nothing is removed; answer with a board's number of holes")
}

fn describe(score: &Listed) -> String {
    format!("{} by {}", score.score, logging::printable(&score.initials))
}

fn period(today: bool) -> Period {
    if today { Period::Today } else { Period::AllTime }
}

fn listing(records: &Records, period: Period) -> Vec<Listed> {
    // A day's table stays in the file until somebody scores on a later day.
    let today = jiff::Zoned::now().date().to_string();
    let mut scores = records.saved.scores.listing(&records.config);
    scores.retain(|score| {
        score.period == period && (period == Period::AllTime || score.date == today)
    });
    scores
}

fn write_tables(out: &mut impl Write, scores: &[Listed], records: &Records) -> io::Result<()> {
    if scores.is_empty() {
        return writeln!(out, "No scores yet in {}.", records.folder.display());
    }
    for (index, table) in scores.chunk_by(|above, below| below.rank > above.rank).enumerate() {
        writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, title(&table[0]))?;
        for Listed { rank, initials, score, date, .. } in table {
            writeln!(out, "{rank:>4}  {:<3}{score:>8}  {date}", logging::printable(initials))?;
        }
    }
    Ok(())
}

fn title(score: &Listed) -> String {
    let board = score.board.map(|holes| format!(", {holes} holes")).unwrap_or_default();
    let today = if score.period == Period::Today { ", today" } else { "" };
    let rules = if score.current { "" } else { ", under other rules" };
    format!("{}{board}{today}{rules}", score.game)
}
