//! `cabinet scores`

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, bail};
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use serde::Serialize;

use super::spreadsheet::{self, Cell};
use crate::arcade::{Listed, Period, ScoreEdit};
use crate::daemon::paths::PathFlags;
use crate::daemon::records::{Records, today};
use crate::games::{self, CLASSIC};
use crate::os::logging;

/// List the high scores, remove one, or reset them
///
/// This works whether the cabinet runs or not. Scores made under different rules are kept in
/// different tables; those listed are the ones that players see now.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet scores
  cabinet scores --today --json
  cabinet scores --event 'School fair' --csv > winners.csv
  cabinet scores remove snake 1
  cabinet scores remove moles 3 --board 6
  cabinet scores reset labyrinth")]
pub struct Args {
    #[command(subcommand)]
    edit: Option<Edit>,
    /// Print one JSON object for each score
    #[arg(long)]
    json: bool,
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// List this competition's tables, whether it is on or over
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// List today's tables instead of the all-time ones
    #[arg(long)]
    today: bool,
    /// Also list the tables of rules and competitions that are not in force
    #[arg(long)]
    all: bool,
    /// Only this mode's tables [default: all for listing, classic for `remove`]
    #[arg(long, global = true, value_parser = mode_names())]
    mode: Option<String>,
    #[command(flatten)]
    places: PathFlags,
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
    ///
    /// During a competition these are its tables, and otherwise the usual ones.
    Reset {
        #[arg(value_parser = game_names())]
        game: Option<String>,
    },
}

fn game_names() -> PossibleValuesParser {
    PossibleValuesParser::new(games::names())
}

fn mode_names() -> PossibleValuesParser {
    let ranked = games::modes().filter(|(_, mode)| mode.players == 1);
    PossibleValuesParser::new(ranked.map(|(_, mode)| mode.name).collect::<BTreeSet<_>>())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // Ignoring either would remove other scores than those meant.
    if args.edit.is_some() && (args.all || args.event.is_some())
        || matches!(args.edit, Some(Edit::Reset { .. })) && (args.today || args.mode.is_some())
    {
        let message = "--all and --event are only for listing, and --today and --mode only for \
                       listing and `remove`\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
    }
    let records = Records::read(&args.places)?;
    let mut out = io::stdout().lock();
    match args.edit {
        None => {
            let (mut scores, hidden) = listing(&records, period(args.today));
            scores.retain(|score| args.mode.as_ref().is_none_or(|mode| *mode == score.mode));
            if let Some(event) = &args.event {
                scores = of_event(scores, event)?;
            }
            let is_listed = |score: &Listed| score.current || args.all || args.event.is_some();
            let others = scores.iter().filter(|score| !is_listed(score)).count();
            scores.retain(is_listed);
            if args.csv {
                return print_csv(&scores);
            }
            if args.json {
                return Ok(write_json(&mut out, &scores, &records)?);
            }
            write_tables(&mut out, &scores, &records)?;
            if others > 0 {
                writeln!(
                    out,
                    "\n--all lists {others} more, made under other rules, on other boards or at events."
                )?;
            }
            if hidden > 0 {
                writeln!(out, "\nscores.keep hides {hidden} more, until it is raised again.")?;
            }
        }
        Some(Edit::Remove { game, rank, board, today }) => {
            let (rank, period) = (rank.into(), period(today || args.today));
            let (mut scores, _) = listing(&records, period);
            scores.retain(|score| {
                let is_on_board = board.is_none() || score.board == board;
                let is_of_mode =
                    score.game == game && score.mode == args.mode.as_deref().unwrap_or(CLASSIC);
                score.current && is_of_mode && score.rank == rank && is_on_board
            });
            let Some(gone) = choose(scores)? else {
                let board = board.map(|holes| format!(" on {holes} holes")).unwrap_or_default();
                let flag = if period == Period::Today { " --today" } else { "" };
                bail!("{game} has no rank {rank}{board}; see `cabinet scores{flag}`");
            };
            let (board, id) = (gone.board, Some(gone.id));
            let what = format!("{} from {}", describe(&gone), title(&gone));
            let edit = ScoreEdit::Remove { game, rank, board, period, id };
            records.edit_scores(edit).with_context(|| format!("removing {what}"))?;
            writeln!(out, "Removed {what}.")?;
        }
        Some(Edit::Reset { game }) => {
            let games = game.clone().unwrap_or("every game".into());
            records.edit_scores(ScoreEdit::Reset { game })?;
            let event = records.in_force.event().map(|event| format!(" for {event:?}"));
            writeln!(out, "Emptied the score tables of {games}{}.", event.unwrap_or_default())?;
        }
    }
    Ok(())
}

fn of_event(mut scores: Vec<Listed>, name: &str) -> anyhow::Result<Vec<Listed>> {
    let known: BTreeSet<_> = scores.iter().filter_map(|score| score.event.clone()).collect();
    let name = name.trim().to_lowercase();
    scores.retain(|score| score.event.as_ref().is_some_and(|event| event.to_lowercase() == name));
    match (scores.len(), known.len()) {
        (0, 0) => bail!("no competition has any scores; scores.event starts one"),
        (0, _) => bail!("that competition has no scores; those that have are {known:?}"),
        _ => Ok(scores),
    }
}

fn print_csv(scores: &[Listed]) -> anyhow::Result<()> {
    let header = ["event", "game", "mode", "board", "rank", "initials", "score", "date"];
    let cells = |score: &Listed| {
        vec![
            score.event.clone().map_or(Cell::blank(), Cell::Typed),
            Cell::Typed(score.game.clone()),
            Cell::Typed(score.mode.clone()),
            score.board.map_or(Cell::blank(), |holes| Cell::Number(holes.into())),
            Cell::Number(score.rank as u64),
            Cell::Typed(score.initials.clone()),
            Cell::Number(score.score.into()),
            Cell::Plain(score.date.clone()),
        ]
    };
    spreadsheet::print(&header, scores.iter().map(cells))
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

/// The scores within `scores.keep`, and how many more the tables in force hold.
fn listing(records: &Records, period: Period) -> (Vec<Listed>, usize) {
    let all = records.saved.scores.listing(&records.in_force, period, &today());
    let (shown, hidden): (_, Vec<_>) =
        all.into_iter().partition(|score| score.rank <= records.in_force.keep);
    (shown, hidden.iter().filter(|score| score.current).count())
}

fn write_json(out: &mut impl Write, scores: &[Listed], records: &Records) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        score: &'a Listed,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        unsaved: bool,
    }
    scores.iter().try_for_each(|score| {
        let line = Line { score, unsaved: records.unsaved_scores.contains(&score.id) };
        writeln!(out, "{}", serde_json::to_string(&line)?)
    })
}

fn write_tables(out: &mut impl Write, scores: &[Listed], records: &Records) -> io::Result<()> {
    if scores.is_empty() {
        return writeln!(out, "No scores yet in {}.", records.folder.display());
    }
    for (index, table) in scores.chunk_by(|above, below| below.rank > above.rank).enumerate() {
        writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, title(&table[0]))?;
        for Listed { rank, initials, score, date, id, .. } in table {
            let [initials, date] = [initials, date].map(|text| logging::printable(text));
            let mark = if records.unsaved_scores.contains(id) { "  unsaved" } else { "" };
            writeln!(out, "{rank:>4}  {initials:<3}{score:>8}  {date}{mark}")?;
        }
    }
    Ok(())
}

fn title(score: &Listed) -> String {
    let board = score.board.map(|holes| format!(", {holes} holes")).unwrap_or_default();
    let today = if score.period == Period::Today { ", today" } else { "" };
    let rules = match &score.size {
        _ if score.current || score.event.is_some() => String::new(),
        Some(size) => format!(", {size}, under other rules or on another screen"),
        None => ", under other rules".into(),
    };
    let mode = if score.mode == CLASSIC { String::new() } else { format!(", {}", score.mode) };
    let event = score.event.as_ref().map(|event| format!("{}: ", logging::printable(event)));
    format!("{}{}{mode}{board}{today}{rules}", event.unwrap_or_default(), score.game)
}
