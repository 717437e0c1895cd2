//! `cabinet status --metrics`, in Prometheus's text format. The names are a public interface.

use std::fmt::{Display, Write};
use std::path::Path;

use super::check::{faults, one_line};
use crate::arcade::Ledger;
use crate::control;
use crate::control::finding::Part;
use crate::control::status::{ConfigSummary, Status, TimeSource};
use crate::games;

const PARTS: [Part; 7] =
    [Part::Config, Part::Storage, Part::Board, Part::Screen, Part::Inputs, Part::Gpio, Part::Sound];

/// A cabinet that does not answer is a result too, or the collector would keep the last good one.
pub fn text(socket: &Path) -> String {
    let ask = || {
        let status = control::status(socket)?;
        anyhow::Ok((status.config_summary()?, status, control::records(socket)?.0.saved.ledger))
    };
    let (answer, mut metrics) = (ask(), Metrics::default());
    let is_healthy = answer.as_ref().is_ok_and(|(_, status, _)| faults(&status.daemon).is_empty());
    metrics.one("up", "Whether the cabinet answers.", u8::from(answer.is_ok()));
    metrics.one("healthy", "Whether `cabinet status --check` passes.", u8::from(is_healthy));
    match answer {
        Ok((config, status, ledger)) => {
            metrics.health(&status, &config);
            metrics.money(&ledger, &config);
            metrics.play(&ledger);
        }
        Err(error) => _ = writeln!(metrics.0, "# {}", one_line(&format!("{error:#}"))),
    }
    metrics.0
}

#[derive(Default)]
struct Metrics(String);

impl Metrics {
    /// By convention, a counter's name ends in `_total` and no other does.
    fn heading(&mut self, name: &str, help: &str) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        _ = writeln!(self.0, "# HELP cabinet_{name} {help}\n# TYPE cabinet_{name} {kind}");
    }

    fn one(&mut self, name: &str, help: &str, value: impl Display) {
        self.heading(name, help);
        _ = writeln!(self.0, "cabinet_{name} {value}");
    }

    fn by<K: Display, V: Display>(
        &mut self,
        label: &str,
        name: &str,
        help: &str,
        values: impl IntoIterator<Item = (K, V)>,
    ) {
        self.heading(name, help);
        for (key, value) in values {
            _ = writeln!(self.0, "cabinet_{name}{{{label}={}}} {value}", quoted(&key.to_string()));
        }
    }

    fn health(&mut self, Status { arcade, daemon, meters, .. }: &Status, config: &ConfigSummary) {
        let (name, version) = (quoted(&config.cabinet.name), quoted(&daemon.version));
        self.heading("info", "The cabinet's name and release.");
        _ = writeln!(self.0, "cabinet_info{{name={name},version={version}}} 1");
        self.one("uptime_seconds", "Time since the cabinet started.", seconds(daemon.time_ms));

        let faults = faults(daemon);
        let of = |part| (part, faults.iter().filter(|fault| fault.part == part).count());
        self.by("part", "faults", "The faults that `cabinet status --check` lists.", PARTS.map(of));
        self.one("unsaved_files", "Files that wait to be written.", daemon.store.unsaved);
        let is_trusted = daemon.clock.source != TimeSource::Unknown;
        self.one("clock_trusted", "Whether the time of day is known.", u8::from(is_trusted));
        let is_playing = arcade.screen.ends_with(".play");
        self.one("playing", "Whether somebody is in a game.", u8::from(is_playing));
        self.one(
            "sound_underruns_total",
            "Times that the sound card ran dry.",
            daemon.sound.underruns,
        );
        self.one("frames_total", "Frames drawn.", meters.frames);
        self.one(
            "dropped_frames_total",
            "Periods by which frames were late.",
            meters.dropped_frames,
        );
        if let Some(times) = meters.frame_time_us {
            let help = "The time within which 99% of the latest frames were drawn.";
            self.one("frame_time_p99_seconds", help, f64::from(times.p99) / 1e6);
        }
    }

    fn money(&mut self, ledger: &Ledger, config: &ConfigSummary) {
        let total = &ledger.total;
        for (name, help, value) in [
            ("coins_total", "All the cash taken, in coins.", total.coins),
            ("free_play_coins_total", "Coins taken in free play.", total.free_play_coins),
            ("refunded_coins_total", "Coins given back as credit.", total.refunded_coins),
            ("lapsed_pulses_total", "Pulses that fell short of a coin.", total.lapsed_pulses),
            ("credits", "Credit not yet spent, in coins.", ledger.credits.into()),
            ("price_coins", "The price of a game.", config.credits.coins_per_game.into()),
        ] {
            self.one(name, help, value);
        }
    }

    fn play(&mut self, ledger: &Ledger) {
        // A game that nobody has played is listed too, so that its first play shows as an increase.
        let mut games = ledger.total.games.clone();
        games::names().for_each(|name| _ = games.entry(name.into()).or_default());
        let each = || games.iter();
        self.by("game", "plays_total", "Games played.", each().map(|(game, it)| (game, it.plays)));
        let abandoned = each().map(|(game, it)| (game, it.abandoned));
        self.by("game", "abandoned_plays_total", "Games that the player left.", abandoned);
        let cut_short = each().map(|(game, it)| (game, it.cut_short));
        self.by("game", "cut_short_plays_total", "Games that the cabinet ended.", cut_short);
        let time = each().map(|(game, it)| (game, seconds(it.total_ms)));
        self.by("game", "play_seconds_total", "Time spent in games.", time);

        let presses = ledger.presses.iter().map(|(control, presses)| (control, presses.count));
        self.by("control", "control_presses_total", "Presses of a control.", presses);
        let silent =
            ledger.presses.keys().map(|it| (it, u8::from(ledger.silence_of(it).is_some())));
        self.by("control", "control_silent", "Whether a control seems to be broken.", silent);
    }
}

fn seconds(milliseconds: u64) -> f64 {
    milliseconds as f64 / 1000.0
}

/// A label's value. The format has these three escapes and no others.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}
