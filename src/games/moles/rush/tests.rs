use super::rules::{Event, Rush};
use crate::engine::Millis;
use crate::games::configured::options_from;
use crate::games::moles::kind::Kind;
use crate::games::moles::rules::Whack;
use crate::games::moles::settings::rush::Settings;
use crate::games::moles::{GAME, settings::Options};
use crate::games::round::Rules;

struct Table {
    rush: Rush,
    now: Millis,
    events: Vec<Event>,
}

impl Table {
    fn new(holes: usize, seed: u64, toml: &str) -> Self {
        let options = options_from::<Options>(&GAME, toml).rush;
        Self { rush: Rush::new(Settings { holes, options }, seed), now: 0, events: Vec::new() }
    }

    fn wait(&mut self) {
        self.now = self.rush.next_deadline().unwrap();
        self.rush.expire(self.now, &mut self.events);
    }

    fn find(&self, kind: Kind) -> Option<usize> {
        self.rush.holes().iter().position(|it| it.is_some_and(|it| it.kind == kind))
    }

    /// Waits for one of that kind, hits it so many times, and returns the points.
    fn whack(&mut self, kind: Kind, blows: usize) -> u32 {
        while self.find(kind).is_none() || self.now < self.rush.stunned_until {
            self.wait();
        }
        let (hole, before) = (self.find(kind).unwrap(), self.rush.score());
        (0..blows)
            .for_each(|_| self.rush.act(self.now, Whack { player: 0, hole }, &mut self.events));
        self.rush.score() - before
    }
}

#[test]
fn there_is_a_mole_to_hit_at_every_moment_on_every_board() {
    for (holes, seed) in
        [4, 6, 9].into_iter().flat_map(|holes| (0..20).map(move |seed| (holes, seed)))
    {
        let mut table = Table::new(holes, seed, "");
        while table.rush.ending().is_none() {
            let mole = [Kind::Plain, Kind::Helmet, Kind::Gold]
                .into_iter()
                .find(|&it| table.find(it).is_some());
            assert!(mole.is_some(), "at {} ms", table.now);
            table.wait();
            if seed % 2 == 0 && table.find(Kind::Plain).is_some() && table.rush.ending().is_none() {
                table.whack(Kind::Plain, 1);
            }
        }
        assert_eq!(table.now, if table.rush.hits >= 70 { 55_000 } else { 40_000 });
    }
}

#[test]
fn each_kind_gives_its_points_and_a_hedgehog_ends_the_streak() {
    let mut table = Table::new(9, 1, "rush.length = '1h'");
    let blows = [(Kind::Plain, 1), (Kind::Helmet, 2), (Kind::Gold, 1), (Kind::Helmet, 1)];
    assert_eq!(blows.map(|(kind, blows)| table.whack(kind, blows)), [1, 3, 5, 0]);
    assert_eq!((table.rush.streak, table.whack(Kind::Hedgehog, 1), table.rush.streak), (3, 0, 0));
    assert_eq!(table.rush.stunned_until, table.now + 800);
}

#[test]
fn every_five_hits_raise_the_multiplier_up_to_four_and_a_second_blow_costs_nothing() {
    let mut table = Table::new(9, 2, "rush.length = '1h'");
    let points: Vec<_> = (0..22)
        .map(|_| {
            table.wait();
            table.whack(Kind::Plain, 2)
        })
        .collect();
    assert_eq!(points, [[1; 5].as_slice(), &[2; 5], &[3; 5], &[4; 7]].concat());
}

#[test]
fn the_kinds_come_about_as_often_as_they_should() {
    let (mut table, mut counts) = (Table::new(9, 3, "rush.length = '1h'"), [0_i32; 4]);
    while table.rush.ending().is_none() {
        table.wait();
    }
    for event in table.events {
        if let Event::Escaped(_, kind) = event {
            counts[kind as usize] += 1;
        }
    }
    let total: i32 = counts.iter().sum();
    for (count, percent) in counts.into_iter().zip([70, 12, 6, 12]) {
        assert!((100 * count - percent * total).abs() < 2 * total, "{counts:?}");
    }
}
