use super::rules::{COUNTDOWN, Duel, Phase, Steer};
use crate::engine::direction::Direction::{self, *};
use crate::engine::geometry::Point;
use crate::engine::random::Random;
use crate::games::configured::options_from;
use crate::games::round::Rules;
use crate::games::snake::{GAME, settings::Options};
use crate::input::Player::{self, One, Two};

fn duel(toml: &str, seed: u64) -> Duel {
    Duel::new(options_from::<Options>(&GAME, toml).duel, seed)
}

fn step(duel: &mut Duel, turns: &[(Player, Direction)]) {
    let now = duel.next_step();
    turns.iter().for_each(|&(player, way)| duel.act(now - 1, Steer(player, way), &mut Vec::new()));
    duel.expire(now, &mut Vec::new());
}

#[test]
fn swapping_the_players_mirrors_the_whole_match() {
    let mut decided = 0;
    for seed in 0..60 {
        let (mut one, mut other, mut random) = (duel("", seed), duel("", seed), Random::new(seed));
        while one.ending().is_none() {
            let (player, way) = (Player::BOTH[random.index(2)], Direction::ALL[random.index(4)]);
            step(&mut one, &[(player, way)]);
            step(&mut other, &[(player.other(), way.opposite())]);
            for player in Player::BOTH {
                let mirrored =
                    other.rival(player.other()).body.iter().map(|&cell| Point::new(20, 12) - cell);
                assert!(one.rival(player).body.iter().copied().eq(mirrored));
            }
        }
        let (one, other) = (one.standing().unwrap(), other.standing().unwrap());
        assert_eq!(
            (one.wins, one.winner),
            ([other.wins[1], other.wins[0]], other.winner.map(Player::other))
        );
        decided += u32::from(one.wins.contains(&3));
    }
    assert!(decided > 50);
}

#[test]
fn head_to_head_the_longer_snake_wins_and_equals_draw() {
    let mut seen = Vec::new();
    for (columns, seed) in
        [20, 21].into_iter().flat_map(|columns| (0..200).map(move |seed| (columns, seed)))
    {
        let mut duel = duel(&format!("duel.columns = {columns}"), seed);
        // They come to one row by different ways, so only one may find a food.
        for turns in [&[(One, Down), (Two, Up)][..], &[(Two, Left)], &[], &[], &[], &[(One, Right)]]
        {
            step(&mut duel, turns);
        }
        while duel.phase().0 == Phase::Running {
            step(&mut duel, &[]);
        }
        let [first, second] = Player::BOTH.map(|player| duel.rival(player).body.len());
        assert!(duel.rival(One).body[0].distance(duel.rival(Two).body[0]) <= 2);
        assert_eq!(duel.phase().0, Phase::Result([first <= second, second <= first]));
        seen.push(first.cmp(&second));
    }
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 3);
}

#[test]
fn the_walls_warn_and_then_close_in_until_someone_crashes() {
    let mut duel = duel("duel.growth = 0", 0);
    let mut closings = Vec::new();
    for lap in 0.. {
        // Each goes round a square of four cells.
        let way = [Down, Left, Up, Right][lap % 4];
        let (now, closed, was_warned) =
            (duel.next_step(), duel.closed(), duel.is_warning(duel.next_step() - 1000));
        step(&mut duel, &[(One, way), (Two, way.opposite())]);
        closings.extend((duel.closed() > closed).then_some(((now - COUNTDOWN) / 1000, was_warned)));
        if duel.phase().0 != Phase::Running {
            break;
        }
    }
    assert_eq!(closings, [(20, true), (24, true), (28, true), (32, true)]);
    assert_eq!(duel.phase().0, Phase::Result([true; 2]));
}
