//! The takings of each hour, day or month: as bars, JSON or CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use jiff::civil::Date;
use serde_json::json;

use crate::arcade::{Figures, Takings};
use crate::cli::spreadsheet::{self, Cell};
use crate::games;
use crate::os::logging::printable;

/// Quiet days get rows too, unless the gap is so long that the clock was probably wrong.
const LONGEST_GAP: i32 = 400;
/// In columns.
const LONGEST_BAR: u64 = 24;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum By {
    Hour,
    Day,
    Month,
}

impl By {
    fn name(self) -> &'static str {
        ["hour", "day", "month"][self as usize]
    }
}

#[derive(Clone, Default)]
pub struct Row {
    figures: Figures,
    /// What is not kept by the hour, in the order of [`detail_names`].
    details: Vec<u64>,
}

/// By `2026-03-28 11:00`, `2026-03-28` or `2026-03`.
pub type Rows = BTreeMap<String, Row>;

fn detail_names(by: By) -> impl Iterator<Item = String> {
    let own = ["free_play_coins", "refunded_coins", "cleared_credits"].map(String::from);
    let names = own.into_iter().chain(games::names().map(|game| format!("{game}_plays")));
    names.filter(move |_| by != By::Hour)
}

fn details(page: &Takings) -> impl Iterator<Item = u64> {
    let plays = games::names().map(|game| page.games.get(game).map_or(0, |tally| tally.plays));
    [page.free_play_coins, page.refunded_coins, page.cleared_credits].into_iter().chain(plays)
}

pub fn rows(by: By, pages: &BTreeMap<&str, &Takings>) -> Rows {
    let mut rows = Rows::new();
    if by == By::Hour {
        for (day, page) in pages {
            let mut rest = page.figures();
            for &(hour, figures) in &page.hours {
                rows.insert(format!("{day} {hour:02}:00"), Row { figures, ..Row::default() });
                rest = rest.minus(figures);
            }
            // What an earlier release counted has no hour, and stands under its date alone.
            if rest != Figures::default() {
                rows.insert((*day).into(), Row { figures: rest, ..Row::default() });
            }
        }
        return rows;
    }
    let (quiet, nothing) = (quiet_days(pages), Takings::default());
    let quiet = quiet.iter().map(|day| (day.as_str(), &nothing));
    for (day, page) in pages.iter().map(|(day, page)| (*day, *page)).chain(quiet) {
        let period = if by == By::Day { day } else { day.rsplit_once('-').map_or(day, |it| it.0) };
        let row = rows.entry(period.into()).or_default();
        let so_far = row.details.iter().copied().chain(std::iter::repeat(0));
        row.details =
            details(page).zip(so_far).map(|(more, sum)| sum.saturating_add(more)).collect();
        row.figures = row.figures.plus(page.figures());
    }
    rows
}

fn quiet_days(pages: &BTreeMap<&str, &Takings>) -> Vec<String> {
    let dates: Vec<Date> = pages.keys().filter_map(|day| day.parse().ok()).collect();
    let gaps = dates.windows(2).filter(|pair| (pair[1] - pair[0]).get_days() <= LONGEST_GAP);
    let between = gaps.flat_map(|pair| {
        pair[0].series(jiff::Span::new().days(1)).skip(1).take_while(|day| *day < pair[1])
    });
    between.map(|day| day.to_string()).collect()
}

fn names(by: By) -> impl Iterator<Item = String> {
    Figures::NAMES.into_iter().map(String::from).chain(detail_names(by))
}

impl Row {
    fn counts(&self) -> impl Iterator<Item = u64> {
        self.figures.0.into_iter().chain(self.details.iter().copied())
    }
}

pub fn print_csv(by: By, rows: &Rows) -> anyhow::Result<()> {
    let header: Vec<_> = [by.name().into()].into_iter().chain(names(by)).collect();
    let cells = |(period, row): (&String, &Row)| {
        [Cell::Plain(period.clone())].into_iter().chain(row.counts().map(Cell::Number)).collect()
    };
    spreadsheet::print(&header, rows.iter().map(cells))
}

pub fn write_json(out: &mut impl Write, by: By, rows: &Rows) -> io::Result<()> {
    rows.iter().try_for_each(|(period, row)| {
        let mut line = json!({ by.name(): period });
        names(by).zip(row.counts()).for_each(|(name, count)| line[name] = count.into());
        writeln!(out, "{line}")
    })
}

pub fn write_bars(out: &mut impl Write, by: By, rows: &Rows) -> io::Result<()> {
    let (Some(first), Some(last)) = (rows.keys().next(), rows.keys().next_back()) else {
        return writeln!(out, "Nothing was played or paid in that time.");
    };
    let lines = if by == By::Hour {
        let [first, last] = [first, last].map(|it| printable(it.split(' ').next().unwrap_or(it)));
        writeln!(out, "From {first} to {last}, each hour of the day added up.\n")?;
        by_hour_of_day(rows)
    } else {
        rows.iter().map(|(period, row)| (with_weekday(period), row.figures)).collect()
    };
    let most =
        |count: fn(Figures) -> u64| lines.iter().map(|line| count(line.1)).max().unwrap_or(0);
    let (most_coins, most_plays) = (most(Figures::coins), most(Figures::plays));
    // A cabinet in free play has no use for a column of no coins.
    let width = if most_coins == 0 { 0 } else { LONGEST_BAR as usize };
    let mut line =
        |period: &str, [coins, plays]: [String; 2], [coin_bar, play_bar]: [String; 2]| {
            let line = format!("{period:<14}{coins:>7} {coin_bar:<width$}{plays:>7} {play_bar}");
            writeln!(out, "{}", line.trim_end())
        };
    let counts = |figures: Figures| [figures.coins(), figures.plays()].map(|it| it.to_string());
    line(by.name(), ["coins", "plays"].map(String::from), Default::default())?;
    for (period, figures) in &lines {
        let bars = [bar(figures.coins(), most_coins), bar(figures.plays(), most_plays)];
        line(period, counts(*figures), bars)?;
    }
    let total = lines.iter().fold(Figures::default(), |sum, line| sum.plus(line.1));
    line("in all", counts(total), Default::default())
}

/// From the first hour that was ever busy to the last.
fn by_hour_of_day(rows: &Rows) -> Vec<(String, Figures)> {
    let mut sums = BTreeMap::<Option<u8>, Figures>::new();
    for (period, row) in rows {
        let hour = period.split([' ', ':']).nth(1).and_then(|hour| hour.parse().ok());
        let sum = sums.entry(hour).or_default();
        *sum = sum.plus(row.figures);
    }
    let busy = || sums.keys().flatten().copied();
    let hours = busy().next().unwrap_or(1)..=busy().next_back().unwrap_or(0);
    let line = |hour| (format!("{hour:02}:00"), sums.get(&Some(hour)).copied().unwrap_or_default());
    hours.map(line).chain(sums.get(&None).map(|sum| ("not recorded".into(), *sum))).collect()
}

fn with_weekday(period: &str) -> String {
    period.parse::<Date>().map_or(printable(period), |date| date.strftime("%F %a").to_string())
}

/// In eighths of a column, rounded up so that one coin shows.
fn bar(count: u64, most: u64) -> String {
    let eighths = (u128::from(count) * u128::from(LONGEST_BAR) * 8).div_ceil(most.max(1).into());
    let part = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths as usize % 8];
    "█".repeat(eighths as usize / 8) + part
}
