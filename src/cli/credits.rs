//! `cabinet credits`

use std::io::{self, Write};

use anyhow::bail;

use crate::arcade::LedgerEdit;
use crate::control::protocol::Receipt;
use crate::daemon::paths::PathFlags;
use crate::daemon::records::Records;
use crate::engine::words::counted;

/// Show the credits in hand, give some, or take them away
///
/// A credit is worth one coin. The books keep those that you give apart from cash.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet credits
  cabinet credits add 2
  cabinet credits clear")]
pub struct Args {
    #[command(subcommand)]
    edit: Option<Edit>,
    #[command(flatten)]
    places: PathFlags,
}

#[derive(clap::Subcommand)]
enum Edit {
    /// Give service credits
    Add {
        /// From 1 to 1000
        #[arg(value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
        count: u32,
    },
    /// Take away every credit in hand
    Clear,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let records = Records::read(&args.places)?;
    let mut out = io::stdout().lock();
    let (edit, verb, noun) = match args.edit {
        None => return Ok(writeln!(out, "{}", records.saved.ledger.credits)?),
        Some(Edit::Add { count }) => (LedgerEdit::AddCredits(count), "Gave", "service credit"),
        Some(Edit::Clear) => (LedgerEdit::ClearCredits, "Took away", "credit"),
    };
    let Receipt { before, after, unsaved } = records.edit_ledger(edit)?;
    let change = counted(before.credits.abs_diff(after.credits).into(), noun);
    writeln!(out, "{verb} {change}; the cabinet now has {}.", after.credits)?;
    match unsaved {
        Some(reason) => bail!(reason),
        None => Ok(()),
    }
}
