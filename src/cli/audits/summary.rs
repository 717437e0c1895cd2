//! The totals, each game on each day, and the controls.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::arcade::{Collection, Ledger, Takings};
use crate::os::logging::printable;

/// A day's takings, or with no day the totals.
pub type Page<'a> = (Option<&'a str>, &'a Takings);

pub fn write_json(out: &mut impl Write, ledger: &Ledger, pages: &[Page]) -> io::Result<()> {
    for (day, takings) in pages {
        for (game, tally) in &takings.games {
            let mut line = json!({
                "game": game,
                "day": day,
                "plays": tally.plays,
                "abandoned": tally.abandoned,
                "mean_s": tally.mean_seconds(),
                "mean_score": tally.mean_score(),
                "best_score": tally.best_score,
            });
            add_rare(&mut line, [("cut_short", tally.cut_short)]);
            writeln!(out, "{line}")?;
        }
        let credits = day.is_none().then_some(ledger.credits);
        let mut line = json!({ "day": day, "coins": takings.coins, "credits": credits });
        let rare = [
            ("free_play_coins", takings.free_play_coins),
            ("refunded_coins", takings.refunded_coins),
            ("lapsed_pulses", takings.lapsed_pulses),
            ("service_credits", takings.service_credits),
            ("bonus_credits", takings.bonus_credits),
            ("cleared_credits", takings.cleared_credits),
            ("coins_in_play", if day.is_none() { coins_in_play(ledger) } else { 0 }),
        ];
        add_rare(&mut line, rare);
        writeln!(out, "{line}")?;
    }
    for Collection { at, figures } in &ledger.collections {
        writeln!(out, "{}", json!({ "collection": at, "collected": figures.coins() }))?;
    }
    ledger.presses.iter().try_for_each(|(control, presses)| {
        let silent = ledger.silence_of(control).is_some();
        writeln!(
            out,
            "{}",
            json!({ "control": control, "presses": presses.count, "silent": silent })
        )
    })
}

/// Fields that are left out while they are 0.
fn add_rare<const N: usize>(line: &mut Value, counts: [(&str, u64); N]) {
    for (name, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
        line[name] = count.into();
    }
}

fn coins_in_play(ledger: &Ledger) -> u64 {
    ledger.in_play.as_ref().map_or(0, |paid| paid.coins.into())
}

pub fn write_tables(out: &mut impl Write, ledger: &Ledger, pages: &[Page]) -> io::Result<()> {
    if ledger.plays() == 0 {
        writeln!(out, "No game has been played yet.")?;
    } else {
        writeln!(
            out,
            "day         game        plays  abandoned  mean length  mean score  best score"
        )?;
    }
    for (day, takings) in pages {
        let day = printable(day.unwrap_or("all"));
        for (game, tally) in &takings.games {
            let (game, length, score) = (printable(game), tally.mean_seconds(), tally.mean_score());
            let (plays, abandoned, best) = (tally.plays, tally.abandoned, tally.best_score);
            writeln!(
                out,
                "{day:<12}{game:<10}{plays:>7}{abandoned:>11}{length:>11} s{score:>12}{best:>12}"
            )?;
        }
        if takings.coins > 0 {
            writeln!(out, "{day:<12}{:<10}{:>7}", "(coins)", takings.coins)?;
        }
    }
    writeln!(out, "\nCoins taken: {}. Not yet spent: {}.", ledger.total.coins, ledger.credits)?;
    let total = &ledger.total;
    let rare = [
        ("Coins taken in free play, which gave no credit", total.free_play_coins),
        ("Service credits given", total.service_credits),
        ("Bonus credits given", total.bonus_credits),
        ("Credits taken away", total.cleared_credits),
        ("Coins paid for a game that has not ended", coins_in_play(ledger)),
        (
            "Games cut short",
            total.games.values().map(|it| it.cut_short).fold(0, u64::saturating_add),
        ),
        ("Coins given back as credit for those", total.refunded_coins),
        ("Pulses that fell short of a coin", total.lapsed_pulses),
    ];
    for (what, count) in rare.into_iter().filter(|(_, count)| *count > 0) {
        writeln!(out, "{what}: {count}.")?;
    }
    if total.lapsed_pulses > 0 {
        writeln!(out, "If that keeps rising, set credits.pulses_per_coin as the acceptor is set.")?;
    }

    if !ledger.collections.is_empty() {
        writeln!(out, "\ncollection          coins")?;
        for Collection { at, figures } in &ledger.collections {
            writeln!(out, "{:<18}{:>7}", printable(at), figures.coins())?;
        }
        writeln!(out, "{:<18}{:>7}", "still in the box", ledger.uncollected().coins())?;
    }

    if !ledger.presses.is_empty() {
        writeln!(out, "\ncontrol     presses")?;
    }
    ledger.presses.iter().try_for_each(|(control, presses)| {
        let warning = ledger.silence_of(control).map_or(String::new(), |games| {
            format!("  silent for the last {games} games; try it with `cabinet inputs`")
        });
        writeln!(out, "{:<10}{:>9}{warning}", printable(control), presses.count)
    })
}
