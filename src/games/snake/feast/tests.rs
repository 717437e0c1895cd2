use super::rules::{Event, Feast};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::games::Skill;
use crate::games::configured::options_from;
use crate::games::round::{Bot, Rules};
use crate::games::snake::bot::SnakeBot;
use crate::games::snake::rules::{self as classic, Phase, Turn};
use crate::games::snake::settings::feast::Settings;
use crate::games::snake::{GAME, settings::Options};

fn feast(toml: &str, seed: u64) -> Feast {
    let all = options_from::<Options>(&GAME, toml);
    Feast::new(Settings { foods: all.foods().collect(), options: all.feast }, seed)
}

fn run_until(feast: &mut Feast, end: Millis, events: &mut Vec<(Millis, Event)>) {
    while let Some(now) = feast.next_deadline().filter(|&at| at <= end && feast.ending().is_none())
    {
        let mut new = Vec::new();
        feast.expire(now, &mut new);
        events.extend(new.into_iter().map(|event| (now, event)));
    }
}

/// A whole game by an expert, and when it ended.
fn played(mut feast: Feast) -> (Vec<(Millis, Event)>, Millis) {
    let (mut bot, mut events, mut now) = (SnakeBot::new(Skill::EXPERT, 1), Vec::new(), 0);
    loop {
        let (at, turn) = bot.plan(&feast, now);
        let ends_at = now + feast.time_left(now);
        run_until(&mut feast, at, &mut events);
        if feast.ending().is_some() {
            return (events, ends_at);
        }
        assert_eq!(feast.snake().meals().len(), 3);
        now = at;
        turn.into_iter().for_each(|turn| feast.act(now, turn, &mut Vec::new()));
    }
}

#[test]
fn the_snake_and_the_clock_wait_for_the_first_direction() {
    let mut feast = feast("", 1);
    run_until(&mut feast, 40_000, &mut Vec::new());
    assert_eq!((feast.snake().phase(), feast.time_left(40_000)), (Phase::Waiting(0), 60_000));
    feast.act(40_000, Turn(Direction::Up), &mut Vec::new());
    assert_eq!(feast.time_left(41_000), 59_000);
}

#[test]
fn a_crash_costs_three_seconds_and_only_the_clock_ends_the_game() {
    let (mut feast, mut events) = (feast("food = [{ kind = 'egg' }]", 1), Vec::new());
    feast.act(0, Turn(Direction::Up), &mut Vec::new());
    run_until(&mut feast, 56_999, &mut events);
    assert!(events.iter().any(|(_, event)| *event == Event::Clock(-3000)));
    assert_eq!((feast.ending(), feast.snake().body().len(), feast.multiplier()), (None, 1, 1));
    run_until(&mut feast, 57_000, &mut events);
    assert!(feast.ending().is_some());
}

#[test]
fn a_meal_soon_after_the_last_multiplies_up_to_five_times() {
    let (events, _) = played(feast("food = [{ kind = 'egg' }]", 2));
    let (mut multiplier, mut last_meal, mut most) = (1, None, 1);
    for (now, event) in events {
        match event {
            Event::Snake(classic::Event::Crashed) => last_meal = None,
            Event::Snake(classic::Event::Ate(food, _)) => {
                let is_soon = last_meal
                    .replace(now)
                    .is_some_and(|then| now <= then + 2500 - 375 * Millis::from(multiplier - 1));
                multiplier = if is_soon { 5.min(multiplier + 1) } else { 1 };
                most = most.max(multiplier);
                assert_eq!(food.points, 10 * multiplier);
            }
            _ => {}
        }
    }
    assert_eq!(most, 5);
}

#[test]
fn peacocks_add_time_but_no_game_lasts_over_ninety_seconds() {
    assert_eq!(played(feast("food = [{ kind = 'peacock' }]", 3)).1, 90_000);
}

#[test]
fn a_peacock_leaves_after_five_seconds() {
    let mut feast = feast("food = [{ kind = 'peacock' }]", 4);
    for (now, since) in [(4999, 0), (5000, 5000)] {
        run_until(&mut feast, now, &mut Vec::new());
        assert!(feast.snake().meals().iter().all(|meal| meal.since == since));
    }
}
