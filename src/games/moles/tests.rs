use super::field::Field;
use super::rules::{Moles, Whack};
use super::settings::Options;
use crate::engine::Millis;
use crate::engine::geometry::Rect;
use crate::games::configured::options_from;
use crate::games::round::{Ending, Rules};

fn configured(toml: &str) -> Options {
    options_from(&super::GAME, toml)
}

struct Table {
    moles: Moles,
    now: Millis,
}

impl Table {
    fn new(holes: usize, players: usize, toml: &str) -> Self {
        Self { moles: Moles::new(configured(toml).settings(holes, players), 9), now: 0 }
    }

    fn wait(&mut self, time: Millis) {
        self.now += time;
        while let Some(due) = self
            .moles
            .next_deadline()
            .filter(|&due| due <= self.now && self.moles.ending().is_none())
        {
            self.moles.expire(due, &mut Vec::new());
        }
    }

    fn up(&self, player: usize) -> Vec<usize> {
        (0..self.moles.settings().holes)
            .filter(|&hole| self.moles.showing(Whack { player, hole }).is_some())
            .collect()
    }

    fn wait_for_a_mole(&mut self) -> usize {
        while self.up(0).is_empty() {
            self.wait(self.moles.next_deadline().unwrap() - self.now);
        }
        self.up(0)[0]
    }

    fn whack(&mut self, player: usize, hole: usize) {
        self.moles.act(self.now, Whack { player, hole }, &mut Vec::new());
    }

    fn tally(&self, player: usize) -> (u32, u32) {
        (self.moles.players()[player].hits, self.moles.players()[player].misses)
    }
}

#[test]
fn the_switches_choose_the_board() {
    for position in (0..16).map(|bits| format!("{bits:04b}")) {
        let holes = match position.as_str() {
            "0110" => 6,
            "0100" => 4,
            _ => 9,
        };
        assert_eq!(configured("").holes_for(position.parse().unwrap()), holes, "{position}");
    }
}

#[test]
fn a_mole_that_is_up_can_be_hit_once_and_one_left_alone_is_a_miss() {
    let mut table = Table::new(9, 1, "");
    let hole = table.wait_for_a_mole();
    assert!((500..=1500).contains(&table.now));
    table.whack(0, hole);
    table.whack(0, hole);
    assert_eq!(table.tally(0), (1, 0));

    table.wait_for_a_mole();
    table.wait(1399);
    assert_eq!(table.tally(0), (1, 0));
    table.wait(1);
    assert_eq!(table.tally(0), (1, 1));
}

#[test]
fn each_level_has_more_active_moles_up_to_the_board_and_a_shorter_time_up() {
    for (holes, toml, most) in [(9, "", 9), (4, "", 4), (9, "most_active = 2", 2)] {
        let mut table = Table::new(holes, 1, toml);
        let mut last_up_time = Millis::MAX;
        for level in 1..=10 {
            assert_eq!(
                (table.moles.level(), table.moles.active()),
                (level, most.min(level as usize))
            );
            assert!((450..last_up_time).contains(&table.moles.up_time()));
            last_up_time = table.moles.up_time();
            for _ in 0..10 {
                let hole = table.wait_for_a_mole();
                table.whack(0, hole);
            }
        }
    }
}

#[test]
fn an_up_time_below_the_floor_holds() {
    let mut table = Table::new(9, 1, "up_time = '200ms'\nhits_per_level = 1");
    let hole = table.wait_for_a_mole();
    table.whack(0, hole);
    assert_eq!((table.moles.level(), table.moles.up_time()), (2, 200));
}

#[test]
fn fifty_misses_or_the_time_limit_end_the_game() {
    let mut table = Table::new(9, 1, "");
    table.wait(179_000);
    assert_eq!((table.tally(0), table.moles.ending()), ((0, 50), Some(Ending::Lost)));

    let mut table = Table::new(9, 1, "max_misses = 1000");
    table.wait(179_999);
    assert_eq!(table.moles.ending(), None);
    table.wait(1);
    assert!(table.moles.ending().is_some());
}

#[test]
fn a_stray_tap_stuns_the_mallet_except_on_easy_and_is_a_miss_on_hard() {
    for (difficulty, at_once, later) in
        [("easy", (1, 0), (1, 0)), ("normal", (0, 0), (1, 0)), ("hard", (0, 1), (1, 1))]
    {
        let mut table = Table::new(9, 1, &format!("difficulty = '{difficulty}'"));
        let hole = table.wait_for_a_mole();
        table.whack(0, (hole + 1) % 9);
        table.wait(299);
        table.whack(0, hole);
        assert_eq!(table.tally(0), at_once, "{difficulty}");
        table.wait(1);
        table.whack(0, hole);
        assert_eq!(table.tally(0), later, "{difficulty}");
    }
}

#[test]
fn a_duel_gives_both_players_every_mole_whatever_the_other_does() {
    let mut table = Table::new(9, 2, "");
    for round in 1..=5 {
        let hole = table.wait_for_a_mole();
        assert_eq!(table.up(1), [hole]);
        table.whack(0, hole);
        assert_eq!((table.up(0), table.up(1)), (vec![], vec![hole]));
        table.wait(1400);
        assert_eq!((table.tally(0), table.tally(1)), ((round, 0), (0, round)));
    }
}

#[test]
fn keypad_7_is_the_top_left_hole() {
    let holes = |count| {
        [7, 8, 9, 4, 5, 6, 1, 2, 3]
            .map(|key| Field::new(Rect::new(0, 0, 600, 400), count).hole_for_keypad(key))
    };
    assert_eq!(holes(9), [0, 1, 2, 3, 4, 5, 6, 7, 8].map(Some));
    assert_eq!(holes(4), [Some(0), Some(1), None, Some(2), Some(3), None, None, None, None]);
}
