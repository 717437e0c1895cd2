//! What the tests of every mode share.

use proptest::test_runner::{Config, RngSeed};

use super::GAME;
use super::settings::Options;
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::games::configured::options_from;
use crate::games::round::{Header, Rules, Start};
use crate::games::{Choices, Round, Skill};
use crate::input::Player;

pub fn few_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn options(toml: &str) -> Options {
    options_from(&GAME, toml)
}

pub fn pass_time<R: Rules>(rules: &mut R, until: Millis) -> Vec<R::Event> {
    let mut events = Vec::new();
    while let Some(due) =
        rules.next_deadline().filter(|&due| due <= until && rules.ending().is_none())
    {
        rules.expire(due, &mut events);
    }
    events
}

/// A round that bots play ends the same in one advance, frame by frame, and from its replay.
pub fn assert_repeatable(mode: &str, skills: &[Skill], seed: u64, frame: Millis) {
    let (mode, view) = (GAME.mode(mode).unwrap(), View::unattended(Size::DEFAULT_SCREEN));
    let header = Header { game: GAME.name, mode: mode.name, players: mode.players };
    let start = Start { header, choices: &Choices::default(), view: &view, seed };
    let mut whole = (mode.start)(&options(""), &start);
    Player::BOTH
        .into_iter()
        .zip(skills)
        .for_each(|(player, &skill)| whole.hand_over(player, skill));
    let split = whole.clone();
    let finish = |round: &mut dyn Round, frame: Millis| {
        let (mut now, mut cues) = (0, Vec::new());
        while round.ended().is_none() {
            now += frame;
            round.advance_to(now, &mut cues);
        }
        let state = serde_json::to_value(round.state(&view)).unwrap();
        (round.ended(), round.score(), round.standing(), state)
    };
    let result = finish(&mut *whole, 3_600_000);
    assert_eq!(finish(&mut *{ split }, frame), result);
    let mut replayed = (mode.replay)(header, &whole.replay().unwrap()).unwrap();
    assert_eq!(finish(&mut *replayed, frame), result);
}
