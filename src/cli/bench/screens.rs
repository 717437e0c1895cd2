//! The real screens as bots play them: rules, view and renderer together.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::anyhow;
use serde_json::json;

use super::stopwatch::{Easel, Totals, timed};
use crate::arcade::script::{EPOCH, Script};
use crate::arcade::{Arcade, Setup};
use crate::daemon::prefetch::Prefetcher;
use crate::engine::Millis;
use crate::engine::render::Surface;
use crate::schema::parse_duration;

const VISIT: &str = include_str!("../../../assets/bench.script");
/// No `until` takes as long as this.
const PATIENCE: Millis = 600_000;

const SNAKE: &str = "set snake.food [{ kind = 'egg', points = 10, growth = 5, chance = 1 }]
    press start \n tap snake \n until snake.menu \n tap continue \n tap green";
const MAZE: &str = "set labyrinth.levels 1 \n press start \n tap labyrinth";

/// A game at one size, to compare with the same game at ten times that.
struct Trial {
    name: &'static str,
    setup: &'static [&'static str],
    /// It is timed once the state has this, and until it has that or the game is over.
    from: &'static str,
    to: &'static str,
}

const TRIALS: [Trial; 4] = [
    Trial { name: "snake.short", setup: &[SNAKE], from: "/snake/body/7", to: "/snake/body/12" },
    Trial { name: "snake.long", setup: &[SNAKE], from: "/snake/body/95", to: "/snake/body/105" },
    Trial { name: "labyrinth.small", setup: &[MAZE], from: "/labyrinth", to: "/none" },
    Trial {
        name: "labyrinth.large",
        setup: &["set labyrinth.columns 27 \n set labyrinth.rows 18", MAZE],
        from: "/labyrinth",
        to: "/none",
    },
];

pub type Timings = BTreeMap<&'static str, Totals>;

/// The visit and each trial begin from an empty cache, as after a start.
pub fn time(surface: Surface) -> anyhow::Result<Timings> {
    let mut timings = time_visit(Cabinet::new(surface))?;
    for trial in TRIALS {
        timings.insert(trial.name, trial.time(Cabinet::new(surface))?);
    }
    // A screen may be too small for the largest game.
    timings.retain(|_, totals| totals.frames > 0);
    Ok(timings)
}

fn time_visit(mut cabinet: Cabinet) -> anyhow::Result<Timings> {
    let mut timings = Timings::new();
    timings.entry("start-up").or_default().add(cabinet.frame());
    for line in VISIT.lines() {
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
            let frame = cabinet.frame();
            timings.entry(cabinet.arcade().screen()).or_default().add(frame);
        }
    }
    Ok(timings)
}

impl Trial {
    fn time(&self, mut cabinet: Cabinet) -> anyhow::Result<Totals> {
        for line in self.setup.iter().flat_map(|lines| lines.lines()) {
            cabinet.play(line)?;
        }
        cabinet.play("bot expert")?;
        cabinet.play("tap start")?;
        let has = |cabinet: &Cabinet, path| json!(cabinet.arcade().state()).pointer(path).is_some();
        let is_in_play = |cabinet: &Cabinet| {
            cabinet.arcade().screen().ends_with(".play") && cabinet.arcade().now() < PATIENCE
        };
        cabinet.play("wait 1s")?;
        while is_in_play(&cabinet) && !has(&cabinet, self.from) {
            cabinet.play("wait 100ms")?;
        }
        cabinet.frame();
        cabinet.studio.wait(Duration::from_secs(60));

        let mut totals = Totals::default();
        while is_in_play(&cabinet) && !has(&cabinet, self.to) {
            // Asking for the state empties the processor's caches, so it is seldom done.
            for _ in 0..30 {
                if is_in_play(&cabinet) {
                    let frame = cabinet.frame();
                    totals.add(frame);
                }
            }
        }
        Ok(totals)
    }
}

/// The loop's work without its devices.
struct Cabinet {
    script: Script,
    easel: Easel,
    studio: Prefetcher,
    /// Nanoseconds spent on input since the last frame, which count toward the next.
    owed: u64,
}

impl Cabinet {
    fn new(surface: Surface) -> Self {
        let script = Script::new(Setup::on_screen(surface.upright_size()), EPOCH);
        let easel = Easel::new(surface);
        Self { script, studio: Prefetcher::open(easel.renderer.cache()), easel, owed: 0 }
    }

    fn arcade(&self) -> &Arcade {
        self.script.arcade()
    }

    fn play(&mut self, line: &str) -> anyhow::Result<()> {
        let (played, took) = timed(|| self.script.play(line, &mut drop));
        self.owed += took;
        played.map(drop).map_err(|error| anyhow!("the visit failed at `{line}`: {error}"))
    }

    fn frame(&mut self) -> (u64, u64) {
        let arcade = self.script.arcade_mut();
        // The studio gets as long as it would have between real frames, and no longer.
        self.studio.wait(Duration::from_millis(arcade.next_deadline() - arcade.now()));
        let (rows, took) = timed(|| {
            arcade.advance_to(arcade.next_deadline());
            arcade.take_effects().for_each(drop);
            arcade.draw(&mut self.easel.scene);
            let rows = self.easel.draw();
            self.studio.follow(arcade);
            rows
        });
        (rows, took + std::mem::take(&mut self.owed))
    }
}
