//! The real screens as bots play them: rules, view and renderer together.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use anyhow::anyhow;
use serde_json::json;

use super::speaker::MuteSpeaker;
use super::stopwatch::{Offscreen, Totals, process_time, timed};
use crate::arcade::script::{EPOCH, Script};
use crate::arcade::{Arcade, Effect, Setup, tour};
use crate::daemon::live_renderer::LiveRenderer;
use crate::engine::Millis;
use crate::engine::render::Surface;
use crate::games::{CLASSIC, GAMES, Trial};
use crate::schema::parse_duration;

/// No `until` takes as long as this.
const PATIENCE: Millis = 600_000;

pub type Timings = BTreeMap<String, Totals>;

/// How the threads that paint keep up.
#[derive(Clone, Copy)]
pub struct Pace {
    pub slowdown: u32,
    /// Each frame waits for them, as it must under an emulator.
    pub is_patient: bool,
}

/// The visit and each trial begin from an empty cache, as after a start.
pub fn time(surface: Surface, pace: Pace) -> anyhow::Result<Timings> {
    let mut timings = time_visit(HeadlessLoop::new(surface, pace)?)?;
    for trial in GAMES.iter().flat_map(|game| game.tour.trials) {
        timings.insert(trial.name.into(), time_trial(trial, HeadlessLoop::new(surface, pace)?)?);
    }
    // A screen may be too small for the largest game.
    timings.retain(|_, totals| totals.frames > 0);
    Ok(timings)
}

/// So long of attract mode with its music, and as long of the games in turn, from an empty cache.
/// The time is that of every thread, so it includes the mixer and the painting.
pub fn time_whole_daemon(
    surface: Surface,
    pace: Pace,
    length: Millis,
) -> anyhow::Result<[(&'static str, Totals); 2]> {
    let time = |visits: &[&str]| {
        let mut cabinet = HeadlessLoop::new(surface, pace)?;
        cabinet.speaker = Some(MuteSpeaker::new());
        cabinet.play("set sound.attract always")?;
        let (mut totals, began) = (Totals::default(), process_time());
        for visit in visits {
            visit.lines().try_for_each(|line| cabinet.play(line))?;
            let ends = cabinet.arcade().now() + length / visits.len() as Millis;
            while cabinet.arcade().now() < ends {
                cabinet.frame(&mut totals);
            }
            cabinet.live.prefetcher.wait(Duration::from_millis(PATIENCE));
        }
        anyhow::Ok(Totals { nanoseconds: process_time() - began, ..totals })
    };
    let ways_in: Vec<_> =
        GAMES.iter().filter_map(|game| way_into_play(game.tour.timed_visit)).collect();
    let ways_in: Vec<_> = ways_in.iter().map(String::as_str).collect();
    Ok([("daemon.attract", time(&[""])?), ("daemon.play", time(&ways_in)?)])
}

/// From anywhere to a game's first round, which a bot then plays.
fn way_into_play(visit: &str) -> Option<String> {
    let end = visit.find("tap start\n")?;
    let to_the_menu = "hold back\nwait 1s\nrelease back\njump 1h\npress start\nwait 600ms";
    Some(format!("{to_the_menu}\n{}tap start", &visit[..end]))
}

fn time_visit(mut cabinet: HeadlessLoop) -> anyhow::Result<Timings> {
    let mut timings = Timings::new();
    let start_up = timings.entry("start-up".into()).or_default();
    while start_up.frames == start_up.late {
        cabinet.frame(start_up);
    }
    for line in tour::timed_visit().lines() {
        let (time, screen) = match line.split_once(' ') {
            Some(("wait", time)) => (parse_duration(time).map_err(anyhow::Error::msg)?, ""),
            Some(("until", screen)) => (PATIENCE, screen),
            _ => {
                cabinet.play(line)?;
                continue;
            }
        };
        let ends = cabinet.arcade().now() + time;
        while cabinet.arcade().now() < ends && cabinet.arcade().screen() != screen {
            let mut frame = Totals::default();
            cabinet.frame(&mut frame);
            let totals = timings.entry(label(cabinet.arcade())).or_default();
            totals.add((frame.rows, frame.nanoseconds));
            totals.late += frame.late;
        }
    }
    Ok(timings)
}

/// The screen's name. A mode's play is timed apart from Classic's, as `GAME.MODE`.
fn label(arcade: &Arcade) -> String {
    match (arcade.screen().strip_suffix(".play"), arcade.mode()) {
        (Some(game), Some(mode)) if mode != CLASSIC => format!("{game}.{mode}"),
        _ => arcade.screen().into(),
    }
}

fn time_trial(trial: &Trial, mut cabinet: HeadlessLoop) -> anyhow::Result<Totals> {
    for line in trial.setup.iter().flat_map(|lines| lines.lines()) {
        cabinet.play(line)?;
    }
    cabinet.play("bot expert")?;
    cabinet.play("tap start")?;
    let has =
        |cabinet: &HeadlessLoop, path| json!(cabinet.arcade().state()).pointer(path).is_some();
    let is_in_play = |cabinet: &HeadlessLoop| {
        cabinet.arcade().screen().ends_with(".play") && cabinet.arcade().now() < PATIENCE
    };
    cabinet.play("wait 1s")?;
    while is_in_play(&cabinet) && !has(&cabinet, trial.from) {
        cabinet.play("wait 100ms")?;
    }
    let mut first = Totals::default();
    while first.frames == first.late {
        cabinet.frame(&mut first);
    }
    cabinet.live.prefetcher.wait(Duration::from_secs(60));

    let mut totals = Totals::default();
    while is_in_play(&cabinet) && !has(&cabinet, trial.to) {
        // Asking for the state empties the processor's caches, so it is seldom done.
        for _ in 0..30 {
            if is_in_play(&cabinet) {
                cabinet.frame(&mut totals);
            }
        }
    }
    Ok(totals)
}

fn hear(speaker: &mut Option<MuteSpeaker>, effect: Effect) {
    if let Some(speaker) = speaker {
        speaker.take(effect);
    }
}

/// The loop's work without its devices.
struct HeadlessLoop {
    script: Script,
    offscreen: Offscreen,
    live: LiveRenderer,
    is_patient: bool,
    speaker: Option<MuteSpeaker>,
    /// Nanoseconds spent on input since the last frame, which count toward the next.
    input_ns: u64,
}

impl HeadlessLoop {
    fn new(surface: Surface, pace: Pace) -> io::Result<Self> {
        Ok(Self {
            script: Script::new(Setup::on_screen(surface.upright_size()), EPOCH),
            offscreen: Offscreen::new(surface),
            live: LiveRenderer::start(surface, pace.slowdown)?,
            is_patient: pace.is_patient,
            speaker: None,
            input_ns: 0,
        })
    }

    fn arcade(&self) -> &Arcade {
        self.script.arcade()
    }

    fn play(&mut self, line: &str) -> anyhow::Result<()> {
        let (played, took) =
            timed(|| self.script.play(line, &mut |effect| hear(&mut self.speaker, effect)));
        // The daemon reads a config on another thread.
        self.input_ns += if line.starts_with("set ") { 0 } else { took };
        played.map(drop).map_err(|error| anyhow!("the visit failed at `{line}`: {error}"))
    }

    fn frame(&mut self, totals: &mut Totals) {
        let arcade = self.script.arcade_mut();
        // The other threads get as long as they would have between real frames, and no longer.
        let period = Duration::from_millis(arcade.next_deadline() - arcade.now());
        self.speaker.iter_mut().for_each(|speaker| speaker.play_for(period.as_millis() as Millis));
        let period = if self.is_patient { Duration::from_millis(PATIENCE) } else { period };
        self.live.prefetcher.wait(period);
        let ((), rules) = timed(|| {
            arcade.advance_to(arcade.next_deadline());
            arcade.take_effects().for_each(|effect| hear(&mut self.speaker, effect));
        });
        let (mut rows, mut took) = timed(|| self.draw());
        if self.live.is_lacking() && self.live.painter.wait(period) {
            self.live.painter.take_outcomes();
            let again = timed(|| self.draw());
            (rows, took) = (rows.max(again.0), took + again.1);
        }
        totals.late += u64::from(self.live.is_lacking());
        totals.add((rows, rules + took + std::mem::take(&mut self.input_ns)));
    }

    fn draw(&mut self) -> u64 {
        let (arcade, offscreen) = (self.script.arcade(), &mut self.offscreen);
        arcade.draw(&mut offscreen.scene);
        if !self.live.update(&offscreen.scene, arcade.now()) {
            return 0;
        }
        let damage = self.live.renderer.compose(&mut offscreen.pixels, &[]);
        let rows = offscreen.rows_to_send(damage);
        if !self.live.is_lacking() {
            self.live.prefetcher.follow(arcade);
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::geometry::Size;
    use crate::engine::render::PixelFormat;

    #[test]
    fn the_whole_daemon_is_timed_in_attract_mode_and_through_every_game() {
        let surface = Surface::packed(Size::new(160, 120), PixelFormat::RGB565);
        let pace = Pace { slowdown: 1, is_patient: true };
        for (name, totals) in time_whole_daemon(surface, pace, 600).unwrap() {
            assert!(totals.frames > 1 && totals.rows > 0 && totals.nanoseconds > 0, "{name}");
        }
    }
}
