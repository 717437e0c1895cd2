//! A seeded mix of games, coins, config changes, score edits, clock steps and restarts, held against
//! a plain model of the books. A restart finds only what the cabinet asked to have saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::DateTime;

use crate::arcade::screens::Screen;
use crate::arcade::script::EPOCH;
use crate::arcade::{Arcade, Effect, Period, Saved, ScoreEdit, Setup};
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::input::{Control, Input};

const SETTINGS: [(&str, &[&str]); 7] = [
    ("credits.coins_per_game", &["0", "1", "2"]),
    ("credits.pulses_per_coin", &["1", "1", "3"]),
    ("scores.keep", &["0", "1", "2", "4"]),
    ("timings.longest_game", &["off", "9s"]),
    ("cabinet.games", &["moles", "moles", "snake"]),
    ("moles.up_time", &["1s", "2s"]),
    ("snake.step", &["160ms", "200ms"]),
];
const SCREENS: [Size; 2] = [Size::new(800, 480), Size::new(480, 800)];
const PULSES_LAPSE_AFTER: Millis = 5000;

/// All that sets a table apart, worked out without the cabinet's help.
type TableName = (String, String, Option<i32>);

#[derive(Default)]
struct Model {
    credits: u64,
    /// Coins that bought a game which was played to its end.
    spent: u64,
    free_play: u64,
    lapsed_pulses: u64,
    /// Those of a coin on its way, and when the last came.
    pulses: (u64, Millis),
    /// The game in play: its table and its price.
    playing: Option<(TableName, u64)>,
    plays: u64,
    tables: BTreeMap<TableName, ModelTable>,
}

#[derive(Default)]
struct ModelTable {
    /// The highest `scores.keep` that a score has entered it under.
    room: usize,
    all_time: Vec<u32>,
    days: BTreeMap<String, Vec<u32>>,
}

impl ModelTable {
    fn add(&mut self, score: u32, date: &str, keep: usize) {
        let day = self.days.entry(date.into()).or_default();
        let places = |scores: &[u32]| scores.iter().filter(|&&it| it >= score).count() < keep;
        if score > 0 && (places(&self.all_time) || places(day)) {
            self.room = self.room.max(keep);
            for scores in [&mut self.all_time, day] {
                scores.insert(scores.partition_point(|&it| it >= score), score);
                scores.truncate(self.room);
            }
        }
    }
}

struct World {
    arcade: Arcade,
    random: Random,
    date: DateTime,
    on_disk: Saved,
    model: Model,
    seen: BTreeMap<&'static str, u32>,
}

impl World {
    fn new(seed: u64) -> Self {
        let config = Config::default().with("cabinet.games", "moles").unwrap();
        let config = config.with("scores.keep", "2").unwrap().into();
        let mut arcade = Arcade::new(Setup { config, seed, ..Setup::on_screen(SCREENS[0]) });
        arcade.set_date(EPOCH);
        let (on_disk, model, seen) = Default::default();
        Self { arcade, random: Random::new(seed), date: EPOCH, on_disk, model, seen }
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.index(items.len())]
    }

    fn saw(&mut self, what: &'static str) {
        *self.seen.entry(what).or_default() += 1;
    }

    fn today(&self) -> String {
        self.date.date().to_string()
    }

    fn table_of(&self, game: &str) -> TableName {
        let (config, is_snake) = (self.arcade.config().json(), game == "snake");
        let rule = if is_snake { &config["snake"]["step"] } else { &config["moles"]["up_time"] };
        (game.into(), rule.to_string(), is_snake.then_some(self.arcade.context.size.width))
    }

    fn price(&self) -> u64 {
        self.arcade.config().credits.coins_per_game.into()
    }

    fn press(&mut self, control: Control) {
        for pressed in [true, false] {
            self.arcade.input(Input::button(control, pressed));
            self.watch();
        }
    }

    /// Follows the starts and the natural ends of games, as a bystander would.
    fn watch(&mut self) {
        match (&self.arcade.screen, self.model.playing.is_some()) {
            (Screen::Play(visit, _), false) => {
                self.model.credits = self.model.credits.checked_sub(self.price()).unwrap();
                self.model.playing = Some((self.table_of(visit.game.name), self.price()));
            }
            (Screen::Over(_, over), true) => self.end_game(Some(over.round.score()), false),
            _ => {}
        }
    }

    fn end_game(&mut self, score: Option<u32>, is_refunded: bool) {
        let Some((table, price)) = self.model.playing.take() else { return };
        *(if is_refunded { &mut self.model.credits } else { &mut self.model.spent }) += price;
        // A free game that a power cut ends was never written down.
        self.model.plays += u64::from(price > 0 || score.is_some());
        let (today, keep) = (self.today(), self.arcade.config().scores.keep);
        self.model.tables.entry(table).or_default().add(score.unwrap_or(0), &today, keep);
        match (price, is_refunded) {
            (0, _) => self.saw("free games"),
            (_, true) => self.saw("refunds"),
            (_, false) => self.saw("paid games"),
        }
    }

    fn cut_game_short(&mut self) {
        let score = match &self.arcade.screen {
            Screen::Play(_, play) => Some(play.round.score()),
            _ => None,
        };
        self.end_game(score, true);
    }

    fn lapse_pulses(&mut self) {
        self.model.lapsed_pulses += std::mem::take(&mut self.model.pulses).0;
    }

    fn wait(&mut self, seconds: u64) {
        for _ in 0..seconds {
            self.arcade.advance_to(self.arcade.now() + 1000);
            self.watch();
        }
        if self.arcade.now() >= self.model.pulses.1 + PULSES_LAPSE_AFTER {
            self.lapse_pulses();
        }
    }

    fn pulse(&mut self) {
        self.model.pulses = (self.model.pulses.0 + 1, self.arcade.now());
        if self.model.pulses.0 >= self.arcade.config().credits.pulses_per_coin.into() {
            self.model.pulses.0 = 0;
            let is_free = self.price() == 0;
            *(if is_free { &mut self.model.free_play } else { &mut self.model.credits }) += 1;
        }
        self.press(Control::Coin);
    }

    fn walk_up(&mut self) {
        for _ in 0..8 {
            if self.model.playing.is_none() && !matches!(self.arcade.screen, Screen::Service(_)) {
                self.arcade.next_bots = vec![self.pick(&Skill::PLAYERS)];
                self.press(Control::Start);
            }
        }
    }

    fn remove_score(&mut self) {
        let (game, rank) = (self.pick(&["moles", "snake"]), self.pick(&[1, 2]));
        let (name, keep) = (self.table_of(game), self.arcade.config().scores.keep);
        let listed = self.listing(Period::AllTime).into_iter();
        let gone = listed.filter(|it| it.current && it.game == game).nth(rank - 1);
        let (board, period, id) = (None, Period::AllTime, None);
        let edit = ScoreEdit::Remove { game: game.into(), rank, board, period, id };
        let gone = gone.filter(|_| rank <= keep);
        assert_eq!(self.arcade.edit_scores(&edit).is_ok(), gone.is_some());
        if let Some(gone) = gone {
            let table = self.model.tables.get_mut(&name).unwrap();
            table.all_time.remove(rank - 1);
            let day = table.days.get_mut(&gone.date).unwrap();
            day.iter().position(|&score| score == gone.score).map(|place| day.remove(place));
            self.saw("removals");
        }
    }

    fn restart(&mut self) {
        self.save();
        let (config, size) = (Arc::clone(&self.arcade.context.config), self.arcade.context.size);
        let (saved, seed) = (self.on_disk.clone(), self.random.seed());
        self.arcade = Arcade::new(Setup { config, saved, seed, ..Setup::on_screen(size) });
        self.arcade.set_date(self.date);
    }

    fn step(&mut self) {
        match self.random.below(40) {
            0..8 => self.pulse(),
            8..16 => self.walk_up(),
            16..28 => {
                let seconds = self.pick(&[1, 6, 14, 40]);
                self.wait(seconds);
            }
            28..32 => {
                let (key, values) = self.pick(&SETTINGS);
                let value = self.pick(values);
                self.arcade.set_config(self.arcade.config().with(key, value).unwrap().into());
            }
            32 => {
                let size = self.pick(&SCREENS);
                self.arcade.set_size(size);
            }
            33 => {
                self.date = EPOCH + jiff::Span::new().days(self.pick(&[-1, 0, 1]));
                self.arcade.set_date(self.date);
            }
            34 => self.remove_score(),
            35 if self.random.chance(200) => {
                self.arcade.edit_scores(&ScoreEdit::Reset { game: Some("snake".into()) }).unwrap();
                self.model.tables.retain(|(game, ..), _| game != "snake");
            }
            35 => self.press(Control::Back),
            36 => {
                self.cut_game_short();
                self.arcade.open_service();
                self.press(Control::Back);
            }
            37 => {
                self.cut_game_short();
                self.arcade.recover(Box::new(()), true);
                self.wait(1);
            }
            38 => {
                self.cut_game_short();
                self.lapse_pulses();
                self.arcade.stop();
                self.restart();
            }
            // A power cut leaves no time for the score, or for pulses that are no coin yet.
            _ => {
                self.end_game(None, true);
                self.model.pulses.0 = 0;
                self.restart();
            }
        }
    }

    fn save(&mut self) {
        for effect in self.arcade.take_effects() {
            if let Effect::Save(saved) = effect {
                let stored = serde_json::to_string(&saved).unwrap();
                self.on_disk =
                    Saved { replays: saved.replays, ..serde_json::from_str(&stored).unwrap() };
            }
        }
    }

    fn listing(&self, period: Period) -> Vec<crate::arcade::Listed> {
        self.on_disk.scores.listing(self.arcade.in_force(), period, &self.today())
    }

    fn check(&mut self) {
        self.save();
        let (model, ledger) = (&self.model, &self.on_disk.ledger);
        let in_play = model.playing.as_ref().map_or(0, |(_, price)| *price);
        assert_eq!(ledger.total.coins, model.credits + in_play + model.spent + model.free_play);
        assert_eq!(u64::from(ledger.credits), model.credits);
        assert_eq!(ledger.total.free_play_coins, model.free_play);
        assert_eq!(ledger.total.lapsed_pulses, model.lapsed_pulses);
        assert_eq!(ledger.plays(), model.plays);
        let pages = ledger.pages(&self.on_disk.days);
        assert_eq!(pages.values().map(|page| page.coins).sum::<u64>(), ledger.total.coins);

        for game in ["moles", "snake"] {
            let table = model.tables.get(&self.table_of(game));
            let expected = [
                (Period::AllTime, table.map(|table| &table.all_time)),
                (Period::Today, table.and_then(|table| table.days.get(&self.today()))),
            ];
            for (period, scores) in expected {
                let listed = self.listing(period).into_iter();
                let listed = listed.filter(|it| it.current && it.game == game).map(|it| it.score);
                assert_eq!(listed.collect::<Vec<_>>(), scores.cloned().unwrap_or_default());
            }
        }
        let listed = self.listing(Period::AllTime);
        assert_eq!(listed.len(), model.tables.values().map(|it| it.all_time.len()).sum::<usize>());
        let mut named = listed.iter().filter_map(|it| it.replay.as_ref());
        assert!(named.all(|name| self.on_disk.replays.contains_key(name)));
    }
}

#[test]
fn every_coin_is_accounted_for_and_a_score_leaves_only_for_a_reason() {
    let mut seen = BTreeMap::<_, u32>::new();
    for seed in 0..12 {
        println!("seed {seed}");
        let mut world = World::new(seed);
        for _ in 0..400 {
            world.step();
            world.check();
        }
        world.seen.into_iter().for_each(|(what, count)| *seen.entry(what).or_default() += count);
    }
    assert!(seen.len() == 4 && seen.values().all(|&count| count >= 10), "{seen:?}");
}
