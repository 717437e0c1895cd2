//! `cabinet status`

use std::io::{self, Write};

use serde_json::Value;

use crate::control;
use crate::daemon::paths::SocketFlag;
use crate::games::{self, Game};
use crate::os::logging;

/// Say what the running cabinet is doing, and how well
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet status
  cabinet status --json | jq .config_error")]
pub struct Args {
    /// Print the whole state as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let status = control::status(&args.socket.find())?;
    let mut out = io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{status}")?);
    }
    for (heading, text) in rows(&status) {
        for (index, line) in logging::printable(&text).lines().enumerate() {
            writeln!(out, "{:<9}{line}", if index == 0 { &heading } else { "" })?;
        }
    }
    Ok(())
}

fn rows(status: &Value) -> Vec<(String, String)> {
    let cabinet = &status["config"]["cabinet"];
    let (name, difficulty) = (text(&cabinet["name"]), text(&cabinet["difficulty"]));
    let (version, pid) = (text(&status["version"]), &status["pid"]);
    let uptime = span(number(&status["time_ms"]) / 1000);
    let file = text(&status["config_file"]);
    let config = match status["config_error"].as_str() {
        None if matches!(std::fs::exists(file), Ok(false)) => {
            format!("there is no {file}; difficulty is {difficulty}")
        }
        None => format!("{file} has no errors; difficulty is {difficulty}"),
        Some(error) => format!("{file} is NOT in force; difficulty is still {difficulty}\n{error}"),
    };

    let mut rows = vec![
        ("Cabinet".into(), format!("{name}, up for {uptime} (version {version}, process {pid})")),
        ("Now".into(), activity(status)),
        ("Credits".into(), credits(status)),
        ("Switches".into(), text(&status["switches"]).into()),
        ("Clock".into(), clock(status)),
        ("Config".into(), config),
        ("Data".into(), storage(status)),
    ];
    let devices = status["devices"].as_object().into_iter().flatten();
    rows.extend(devices.map(|(kind, findings)| (heading(kind), describe(findings))));
    rows.extend([
        ("Sound".into(), sound(&status["sound"])),
        ("Frames".into(), frames(status)),
        ("Latency".into(), times(&status["input_latency_us"]).unwrap_or("no input yet".into())),
    ]);
    rows
}

fn activity(status: &Value) -> String {
    let (screen, score) = (text(&status["screen"]), &status["score"]);
    let (part, stage) = screen.split_once('.').unwrap_or((screen, ""));
    let game = games::find(part).map_or_else(|| heading(part), Game::english_title);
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

fn credits(status: &Value) -> String {
    match number(&status["config"]["credits"]["coins_per_game"]) {
        0 => "free play".into(),
        price => format!("{}; a game costs {price}", status["credits"]),
    }
}

fn clock(status: &Value) -> String {
    let has_hours = list(&status["config"]["sleep"]["opening_hours"]).next().is_some();
    let (source, hours) = match text(&status["clock"]["source"]) {
        "synchronised" => ("synchronised", "; opening hours apply"),
        "real_time_clock" => ("from the real-time clock", "; opening hours apply"),
        _ => (
            "which may be wrong",
            "; opening hours are NOT applied\n  to mend it: connect a network, or fit a real-time clock",
        ),
    };
    format!("{}, {source}{}", text(&status["clock"]["time"]), if has_hours { hours } else { "" })
}

fn storage(status: &Value) -> String {
    let (folder, store) = (text(&status["data"]), &status["store"]);
    let state = match (store["error"].as_str(), number(&store["unsaved"])) {
        (Some(error), _) => format!("{folder} is NOT being saved\n{error}"),
        (None, 0) => format!("{folder}, all saved"),
        (None, _) => format!("{folder}, being saved"),
    };
    with_notes(state, &store["notes"])
}

fn sound(sound: &Value) -> String {
    let volume = &sound["volume"];
    let state = match (sound["error"].as_str(), sound["device"].as_str()) {
        (Some(error), _) => format!("silent: {error}"),
        (None, Some(device)) => format!("{device}, at volume {volume}"),
        (None, None) => format!("nothing played yet; volume {volume}"),
    };
    with_notes(state, &sound["unreadable"])
}

fn frames(status: &Value) -> String {
    let (drawn, dropped) = (&status["frames"], &status["dropped_frames"]);
    times(&status["frame_time_us"])
        .map_or("none drawn".into(), |times| format!("{times}; {drawn} drawn, {dropped} dropped"))
}

fn times(micros: &Value) -> Option<String> {
    let millis = |key| Some(micros[key].as_f64()? / 1000.0);
    let (median, p99, worst) = (millis("median")?, millis("p99")?, millis("worst")?);
    Some(format!("median {median:.2} ms, 99th percentile {p99:.2} ms, worst {worst:.2} ms"))
}

/// A line for each device of one kind, and one more for the cure of each fault.
fn describe(findings: &Value) -> String {
    let lines = list(findings).map(|finding| match finding["cure"].as_str() {
        Some(cure) => format!("{}\n  to mend it: {cure}", text(&finding["summary"])),
        None => text(&finding["summary"]).into(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn with_notes(first: String, notes: &Value) -> String {
    list(notes).fold(first, |lines, note| lines + "\n" + text(note))
}

fn heading(word: &str) -> String {
    let capitals = if word == "gpio" { word.len() } else { 1 };
    let (start, rest) = word.split_at_checked(capitals).unwrap_or_default();
    start.to_uppercase() + rest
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

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_game_in_play_is_named_with_its_score() {
        assert_eq!(
            activity(&json!({"screen": "moles.play", "score": 12})),
            "somebody is playing Whack-a-Mole, with a score of 12 (moles.play)"
        );
    }

    #[test]
    fn a_fault_is_followed_by_its_cure() {
        let findings =
            json!([{"summary": "a", "cure": null}, {"summary": "b", "cure": "plug it in"}]);
        assert_eq!(describe(&findings), "a\nb\n  to mend it: plug it in");
    }

    #[test]
    fn uptime_is_given_in_its_largest_units() {
        assert_eq!([59, 61, 3_725, 90_000].map(span), ["59 s", "1 min", "1 h 2 min", "1 d 1 h"]);
    }
}
