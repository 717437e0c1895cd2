//! `cabinet audits`

mod periods;
mod summary;

use std::io;

use clap::error::ErrorKind;
use jiff::civil::Date;

use self::periods::By;
use crate::arcade::Saved;
use crate::daemon::paths::PathFlags;
use crate::daemon::records::Records;

/// Show what has been played, paid and pressed, whether the cabinet runs or not
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet audits               The totals, the last week of play and each control
  cabinet audits --by hour     When it is busy
  cabinet audits --by month
  cabinet audits --from 2026-03 --to 2026-03 --csv > march.csv
  cabinet audits --json        A line for each game, day and control

Set the mean lengths and scores beside those that `cabinet tune` predicts.")]
pub struct Args {
    /// Coins and plays for each such period, with bars [default with --from, --to or --csv: day]
    #[arg(long, value_name = "PERIOD")]
    by: Option<By>,
    /// The first day, such as 2026-03-28; or a month, `today` or `yesterday`
    #[arg(long, value_name = "DATE", value_parser = |text: &str| date(text, Date::first_of_month))]
    from: Option<Date>,
    /// The last day
    #[arg(long, value_name = "DATE", value_parser = |text: &str| date(text, Date::last_of_month))]
    to: Option<Date>,
    /// How many of the latest days of play to show [default: 7 in the summary, else all]
    #[arg(long, value_name = "N")]
    days: Option<usize>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    places: PathFlags,
}

fn date(text: &str, day_of_month: fn(Date) -> Date) -> Result<Date, String> {
    let today = jiff::Zoned::now().date();
    // With the year first, the order of the rest is beyond doubt.
    let text = text.trim().to_lowercase().replace(['/', '.'], "-");
    let parts: Vec<_> = text.split('-').map(str::parse::<i16>).map(Result::ok).collect();
    let new = |year, month: i16, day: i16| Date::new(year, month.min(99) as i8, day.min(99) as i8);
    let date = match (text.as_str(), &parts[..]) {
        ("today", _) => Ok(today),
        ("yesterday", _) => today.yesterday(),
        (_, &[Some(year @ 1000..), Some(month), Some(day)]) => new(year, month, day),
        (_, &[Some(year @ 1000..), Some(month)]) => new(year, month, 1).map(day_of_month),
        _ => return Err("write the year first, as in 2026-03-28 or 2026-03".into()),
    };
    date.map_err(|_| "there is no such day; write the year, the month and the day".into())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.from.zip(args.to).is_some_and(|(from, to)| from > to) {
        clap::Error::raw(ErrorKind::ArgumentConflict, "--from is after --to; exchange them\n")
            .exit();
    }
    let Saved { ledger, days, .. } = Records::read(&args.places)?.saved;
    let is_by_period = args.csv || args.from.or(args.to).is_some();
    let by = args.by.or(is_by_period.then_some(By::Day));
    let count = args.days.unwrap_or(if args.json || by.is_some() { usize::MAX } else { 7 });
    let (from, to) = (args.from.map(|it| it.to_string()), args.to.map(|it| it.to_string()));
    let is_wanted = |day: &str| {
        from.as_deref().is_none_or(|from| from <= day) && to.as_deref().is_none_or(|to| day <= to)
    };
    let latest =
        ledger.pages(&days).into_iter().rev().filter(|(day, _)| is_wanted(day)).take(count);

    let out = &mut io::stdout().lock();
    let Some(by) = by else {
        let days = latest.map(|(day, page)| (Some(day), page));
        let pages: Vec<_> = [(None, &ledger.total)].into_iter().chain(days).collect();
        let write = if args.json { summary::write_json } else { summary::write_tables };
        return Ok(write(out, &ledger, &pages)?);
    };
    let rows = periods::rows(by, &latest.collect());
    match args {
        Args { csv: true, .. } => periods::print_csv(by, &rows),
        Args { json: true, .. } => Ok(periods::write_json(out, by, &rows)?),
        _ => Ok(periods::write_bars(out, by, &rows)?),
    }
}
