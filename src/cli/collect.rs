//! `cabinet collect`

use std::io::{self, Write};

use anyhow::bail;
use serde_json::json;

use crate::arcade::LedgerEdit;
use crate::daemon::paths::PathFlags;
use crate::daemon::records::Records;
use crate::engine::words::counted;
use crate::os::logging::printable;

/// Say what should be in the cash box, and start counting afresh
///
/// Run it as you empty the box. Credits that players have in hand stay.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet collect
  cabinet collect --dry-run    Only look
  cabinet collect --json

`cabinet audits` lists the last twelve collections.")]
pub struct Args {
    /// Only say what is there, and go on counting
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    places: PathFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let records = Records::read(&args.places)?;
    let (ledger, unsaved) = if args.dry_run {
        (records.saved.ledger, None)
    } else {
        let receipt = records.edit_ledger(LedgerEdit::Collect)?;
        (receipt.before, receipt.unsaved)
    };
    let (figures, since) = (ledger.uncollected(), ledger.collections.last().map(|last| &last.at));
    let mut out = io::stdout().lock();
    if args.json {
        let mut line = json!({ "since": since });
        figures.named().for_each(|(name, count)| line[name] = count.into());
        writeln!(out, "{line}")?;
    } else {
        let since = since.map_or("the cabinet was new".into(), |at| printable(at));
        let (coins, games) = (counted(figures.coins(), "coin"), counted(figures.plays(), "game"));
        writeln!(out, "The cash box should hold {coins}, taken since {since}.")?;
        write!(out, "In that time: {games}")?;
        for (name, count) in figures.given().filter(|(_, count)| *count > 0) {
            write!(out, ", {}", counted(count, name))?;
        }
        writeln!(out, ".{}", if args.dry_run { "" } else { " A new count starts now." })?;
    }
    match unsaved {
        Some(reason) => bail!(reason),
        None => Ok(()),
    }
}
