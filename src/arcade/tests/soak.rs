//! A year on the virtual clock: ten minutes of each day, joined by jumps.

use std::collections::BTreeMap;

use allocation_counter::measure;
use serde::Serialize;

use super::monkey::any_input;
use crate::arcade::script::EPOCH;
use crate::arcade::{Arcade, Setup};
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::random::Random;
use crate::engine::render::{PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;
use crate::games::Skill;
use crate::input::{Control, Input};

const DAY: Millis = 86_400_000;
const SLICE: Millis = 600_000;
const STEP: Millis = 100;
/// The replays' limit, and room for the records.
const MOST_STORED: usize = 3 << 20;

struct Soak {
    arcade: Arcade,
    random: Random,
    scene: Scene,
    renderer: Renderer,
    pixels: Vec<u8>,
    /// What the data folder would hold, in bytes by name.
    files: BTreeMap<String, usize>,
}

impl Soak {
    fn new(size: Size) -> Self {
        let config = Config::default().with("credits.coins_per_game", "1").unwrap().into();
        let surface = Surface::packed(size, PixelFormat::RGB565);
        Self {
            arcade: Arcade::new(Setup { config, ..Setup::on_screen(size) }),
            random: Random::new(365),
            scene: Scene::default(),
            renderer: Renderer::new(surface),
            pixels: vec![0; surface.length()],
            files: BTreeMap::new(),
        }
    }

    /// Six minutes of players, modelled and random, and then nobody.
    fn live(&mut self, day: u64) {
        self.arcade.jump(day * DAY - self.arcade.now());
        self.arcade.set_date(EPOCH + jiff::Span::new().days(day as i64));
        self.save();
        let mut is_deserted = false;
        for time in (0..SLICE).step_by(STEP as usize) {
            self.arcade.advance_to(day * DAY + time);
            let is_open = time < SLICE * 6 / 10;
            if is_open {
                self.play();
            }
            assert!(!self.save() || !is_deserted, "it saved with nobody there on day {day}");
            is_deserted |= !is_open && self.arcade.screen.is_attract();
            self.arcade.draw(&mut self.scene);
            if time % 20_000 == 0 {
                self.renderer.draw(&self.scene, &mut self.pixels);
            }
        }
    }

    fn play(&mut self) {
        let Self { arcade, random, .. } = self;
        if arcade.context.needs_coin() {
            arcade.input(Input::button(Control::Coin, true));
        }
        let is_watching = match &arcade.screen {
            crate::arcade::screens::Screen::Play(_, play) => play.round.plays_itself(),
            _ => false,
        };
        if !is_watching && random.chance(400) {
            arcade.next_bots =
                Vec::from_iter(random.chance(400).then(|| Skill::PLAYERS[random.index(4)]));
            arcade.input(any_input(random, arcade));
        }
    }

    /// Returns whether anything was saved.
    fn save(&mut self) -> bool {
        fn record(name: &str, value: impl Serialize) -> (String, usize) {
            (name.into(), 2 * serde_json::to_vec(&value).unwrap().len())
        }
        let saved = self.arcade.take_save();
        self.arcade.take_effects().for_each(drop);
        let Some(saved) = saved else { return false };
        let records = [
            record("scores", &saved.scores),
            record("ledger", &saved.ledger),
            record("days", &saved.days),
            record("adjustments", &saved.adjustments),
        ];
        let replays = saved.replays.iter().map(|(name, script)| (name.clone(), script.len()));
        self.files = replays.chain(records).collect();
        true
    }

    fn stored(&self) -> usize {
        self.files.values().sum()
    }

    fn assert_bounded(&self) {
        assert!(self.stored() < MOST_STORED && self.files.len() <= 204, "{:?}", self.files);
        // Both copies together: each fits one block of the disk, since every coin rewrites it.
        assert!(self.files["ledger"] < 2 * 4000);
    }
}

#[test]
fn days_of_play_store_little_and_nothing_is_saved_while_nobody_plays() {
    let mut soak = Soak::new(Size::new(320, 240));
    for day in 0..3 {
        soak.live(day);
        soak.assert_bounded();
    }
    let saved = soak.arcade.saved();
    assert_eq!(saved.ledger.pages(&saved.days).len(), 3);
    assert!(saved.ledger.plays() > 9 && !saved.replays.is_empty());
}

/// Memory is the bytes that this thread has allocated and not freed. Resident memory would not do:
/// it includes the free pages that the allocator keeps, which differ by megabytes from run to run.
#[test]
#[ignore = "takes minutes; docs/reliability.md has the command"]
fn a_year_leaves_memory_flat_and_stored_data_bounded() {
    let (mut soak, mut memory) = (None, Vec::new());
    let mut heap = measure(|| soak = Some(Soak::new(Size::DEFAULT_SCREEN))).bytes_current;
    let mut soak = soak.unwrap();
    for day in 0..365 {
        heap += measure(|| soak.live(day)).bytes_current;
        soak.assert_bounded();
        memory.push(heap >> 10);
        if day % 28 == 0 {
            let (games, files) = (soak.arcade.saved().ledger.plays(), soak.files.len());
            let (stored, heap) = (soak.stored() >> 10, heap >> 10);
            println!(
                "day {day}: {games} games, {stored} KiB in {files} records, {heap} KiB of heap"
            );
        }
    }
    println!("{:?}", ["scores", "ledger", "days"].map(|name| (name, soak.files[name] / 2)));
    let replays = &soak.arcade.saved().replays;
    let replays: Vec<_> = replays.values().map(|script| script.len()).collect();
    println!("{} replays of {} bytes in all", replays.len(), replays.iter().sum::<usize>());

    // The days' pages and the replays are still filling their bounds.
    let [spring, rest] = [&memory[..90], &memory[90..]].map(|days| *days.iter().max().unwrap());
    println!("most heap: {spring} KiB in the first 90 days, {rest} KiB after");
    assert!(rest < spring + 2048);
}
