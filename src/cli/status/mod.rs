//! `cabinet status`

mod check;
mod metrics;

use std::io::{self, Write};

use crate::control;
use crate::control::finding::Finding;
use crate::control::status::{
    Activity, ClockStatus, ConfigSummary, DaemonStatus, DeviceStatus, MeterStatus, Percentiles,
    SoundStatus, Status, TimeSource,
};
use crate::daemon::paths::SocketFlag;
use crate::engine::words::counted;
use crate::games::{self, Game};
use crate::os::logging;

/// Say what the running cabinet is doing, and how well
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet status
  cabinet status --json | jq .config_error
  cabinet status --check      For cron: silent when all is well
  cabinet status --metrics    For node_exporter's textfile collector")]
pub struct Args {
    /// Print the whole state as one JSON object
    #[arg(long, group = "form")]
    json: bool,
    /// Print a line for each fault in the config, the saving or a device, and then exit with 1
    #[arg(long, group = "form")]
    check: bool,
    /// Print takings and health in Prometheus's text format, even if no cabinet answers
    #[arg(long, group = "form")]
    metrics: bool,
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (socket, mut out) = (args.socket.find(), io::stdout().lock());
    if args.check {
        check::run(&socket, &mut out);
        return Ok(());
    }
    if args.metrics {
        return Ok(out.write_all(metrics::text(&socket).as_bytes())?);
    }
    if args.json {
        return Ok(writeln!(out, "{}", control::status_json(&socket)?)?);
    }
    let status = control::status(&socket)?;
    for (heading, text) in rows(&status, &status.config_summary()?) {
        for (index, line) in logging::printable(&text).lines().enumerate() {
            writeln!(out, "{:<9}{line}", if index == 0 { heading } else { "" })?;
        }
    }
    Ok(())
}

fn rows(status: &Status, config: &ConfigSummary) -> Vec<(&'static str, String)> {
    let Status { arcade, daemon, meters, .. } = status;
    let (name, version, pid) = (&config.cabinet.name, &daemon.version, daemon.pid);
    let uptime = span(daemon.time_ms / 1000);
    let mut rows = vec![
        ("Cabinet", format!("{name}, up for {uptime} (version {version}, process {pid})")),
        ("Now", activity(arcade)),
        ("Credits", credits(arcade.credits, config.credits.coins_per_game)),
        ("Switches", arcade.switches.clone()),
        ("Clock", clock(&daemon.clock, config)),
    ];
    rows.extend((!config.schedule.is_empty()).then(|| ("Schedule", schedule(&arcade.schedule))));
    rows.extend([
        ("Config", config_file(daemon, &config.cabinet.difficulty)),
        ("Data", storage(daemon)),
    ]);
    rows.extend(devices(&daemon.devices));
    rows.extend([
        ("Sound", sound(&daemon.sound)),
        ("Frames", frames(meters)),
        ("Latency", meters.input_latency_us.map_or("no input yet".into(), times)),
    ]);
    rows
}

fn activity(Activity { screen, score, .. }: &Activity) -> String {
    let (part, stage) = screen.split_once('.').unwrap_or((screen, ""));
    let game = games::find(part).map_or_else(|| capitalised(part), Game::english_title);
    let words = match (part, stage) {
        ("attract", _) => "waiting for a player".into(),
        ("menu", _) => "somebody is choosing a game".into(),
        ("initials", _) => "somebody is entering their initials".into(),
        ("service", "calibrate") => "waiting for the calibration crosses to be touched".into(),
        ("service", _) => "the service menu is open".into(),
        ("sleep", _) => "asleep".into(),
        (_, "play") => format!("somebody is playing {game}, with a score of {score}"),
        (_, "over") => format!("a game of {game} has ended with a score of {score}"),
        _ => format!("somebody is about to play {game}"),
    };
    format!("{words} ({screen})")
}

fn credits(credits: u32, price: u32) -> String {
    if price == 0 { "free play".into() } else { format!("{credits}; a game costs {price}") }
}

fn clock(ClockStatus { time, source }: &ClockStatus, config: &ConfigSummary) -> String {
    const CURE: &str = "\n  to mend it: connect a network, or fit a real-time clock";
    let (source, is_trusted) = match source {
        TimeSource::Synchronised => ("synchronised", true),
        TimeSource::RealTimeClock => ("from the real-time clock", true),
        TimeSource::Unknown => ("which may be wrong", false),
    };
    let effect = match (config.sleep.opening_hours.is_empty(), config.schedule.is_empty()) {
        (true, true) => String::new(),
        (true, false) if is_trusted => "; the schedule applies".into(),
        (true, false) => format!("; the schedule is NOT applied{CURE}"),
        (false, true) if is_trusted => "; opening hours apply".into(),
        (false, true) => format!("; opening hours are NOT applied{CURE}"),
        (false, false) if is_trusted => "; the schedule and opening hours apply".into(),
        (false, false) => format!("; the schedule and opening hours are NOT applied{CURE}"),
    };
    format!("{time}, {source}{effect}")
}

fn schedule(in_force: &[String]) -> String {
    if in_force.is_empty() { "no entry is in force".into() } else { in_force.join("\n") }
}

fn config_file(daemon: &DaemonStatus, difficulty: &str) -> String {
    let file = daemon.config_file.display();
    match &daemon.config_error {
        None if matches!(daemon.config_file.try_exists(), Ok(false)) => {
            format!("there is no {file}; difficulty is {difficulty}")
        }
        None => format!("{file} has no errors; difficulty is {difficulty}"),
        Some(error) => format!("{file} is NOT in force; difficulty is still {difficulty}\n{error}"),
    }
}

fn storage(DaemonStatus { data, store, .. }: &DaemonStatus) -> String {
    let folder = data.display();
    let state = match (&store.error, store.unsaved) {
        (Some(error), _) => format!("{folder} is NOT being saved\n{error}"),
        (None, 0) => format!("{folder}, all saved"),
        (None, _) => format!("{folder}, being saved"),
    };
    with_notes(state, &store.notes)
}

fn devices(devices: &DeviceStatus) -> Vec<(&'static str, String)> {
    match devices {
        DeviceStatus::Real { board, gpio, inputs, screen } => vec![
            ("Board", describe(board)),
            ("GPIO", describe(gpio)),
            ("Inputs", describe(inputs)),
            ("Screen", describe(screen)),
        ],
        DeviceStatus::Simulated { inputs: [inputs], screen: [screen] } => {
            vec![("Inputs", inputs.summary.clone()), ("Screen", screen.summary.clone())]
        }
    }
}

fn sound(sound: &SoundStatus) -> String {
    let volume = sound.volume;
    let state = match (&sound.error, &sound.device) {
        (Some(error), _) => format!("silent: {error}"),
        (None, Some(device)) => format!("{device}, at volume {volume}"),
        (None, None) => format!("nothing played yet; volume {volume}"),
    };
    let underruns = sound.buffer_ms.filter(|_| sound.underruns > 0).map(|buffer| {
        format!("{}; its buffer is {buffer} ms", counted(sound.underruns, "underrun"))
    });
    let notes =
        [underruns, sound.mixer.clone()].into_iter().flatten().chain(sound.unreadable.clone());
    with_notes(state, &notes.collect::<Vec<_>>())
}

fn frames(meters: &MeterStatus) -> String {
    let (drawn, dropped) = (meters.frames, meters.dropped_frames);
    let times = meters.frame_time_us.map(times);
    times.map_or("none drawn".into(), |times| format!("{times}; {drawn} drawn, {dropped} dropped"))
}

fn times(Percentiles { median, p99, worst }: Percentiles) -> String {
    let [median, p99, worst] = [median, p99, worst].map(|micros| f64::from(micros) / 1000.0);
    format!("median {median:.2} ms, 99th percentile {p99:.2} ms, worst {worst:.2} ms")
}

/// A line for each device of one kind, and one more for the cure of each fault.
fn describe(findings: &[Finding]) -> String {
    let lines = findings.iter().map(|Finding { summary, cure, .. }| match cure {
        Some(cure) => format!("{summary}\n  to mend it: {cure}"),
        None => summary.clone(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn with_notes(first: String, notes: &[String]) -> String {
    notes.iter().fold(first, |lines, note| lines + "\n" + note)
}

fn capitalised(word: &str) -> String {
    let (first, rest) = word.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + rest
}

fn span(seconds: u64) -> String {
    let (minutes, hours, days) = (seconds / 60, seconds / 3600, seconds / 86_400);
    match (days, hours, minutes) {
        (0, 0, 0) => format!("{seconds} s"),
        (0, 0, _) => format!("{minutes} min"),
        (0, _, _) => format!("{hours} h {} min", minutes % 60),
        _ => format!("{days} d {} h", hours % 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::finding::Part;

    #[test]
    fn a_game_in_play_is_named_with_its_score() {
        assert_eq!(
            activity(&Activity { screen: "moles.play".into(), score: 12, ..Activity::default() }),
            "somebody is playing Whack-a-Mole, with a score of 12 (moles.play)"
        );
    }

    #[test]
    fn a_fault_is_followed_by_its_cure() {
        let findings =
            [Finding::fine(Part::Inputs, "a"), Finding::fault(Part::Inputs, "b", "plug it in")];
        assert_eq!(describe(&findings), "a\nb\n  to mend it: plug it in");
    }

    #[test]
    fn uptime_is_given_in_its_largest_units() {
        assert_eq!([59, 61, 3_725, 90_000].map(span), ["59 s", "1 min", "1 h 2 min", "1 d 1 h"]);
    }
}
