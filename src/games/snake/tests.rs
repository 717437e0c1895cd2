use super::food::FoodKind::{self, *};
use super::rules::{Meal, Snake, Turn};
use super::settings::{Options, Settings};
use crate::engine::direction::Direction::{self, *};
use crate::engine::geometry::{Point, Size};
use crate::games::configured::options_from;
use crate::games::round::{Ending, Rules};

fn settings(toml: &str) -> Settings {
    options_from::<Options>(&super::GAME, toml).settings(Size::new(657, 448))
}

/// Heading right on a board of 9 by 9.
fn posed(body: &[(i32, i32)], food: FoodKind, (x, y): (i32, i32)) -> Snake {
    Snake::posed(settings("columns = 9\nrows = 9"), body, (food.usual(), Point::new(x, y)))
}

fn step(snake: &mut Snake) -> (i32, i32) {
    snake.expire(snake.next_step(), &mut Vec::new());
    (snake.head().x, snake.head().y)
}

fn turn(snake: &mut Snake, directions: &[Direction]) {
    for &direction in directions {
        snake.act(snake.next_step() - 1, Turn(direction), &mut Vec::new());
    }
}

#[test]
fn it_starts_in_the_centre_with_length_one_heading_right() {
    let mut snake = Snake::new(settings(""), 1);
    assert_eq!(snake.board(), Size::new(23, 15));
    assert_eq!(snake.body(), &[Point::new(11, 7)]);
    assert_eq!(step(&mut snake), (12, 7));
}

#[test]
fn the_presets_set_the_short_side() {
    let rows = |difficulty| settings(&format!("difficulty = '{difficulty}'")).rows;
    assert_eq!(["easy", "normal", "hard"].map(rows), [11, 15, 19]);
}

#[test]
fn a_wall_ends_the_game() {
    let mut snake = posed(&[(8, 4)], Egg, (0, 0));
    assert_eq!((step(&mut snake), snake.ending()), ((8, 4), Some(Ending::Lost)));
}

#[test]
fn its_own_body_ends_the_game_but_the_cell_that_the_tail_is_leaving_is_free() {
    let ring = [(4, 4), (3, 4), (3, 5), (4, 5), (5, 5)];
    for (length, ending) in [(5, Some(Ending::Lost)), (4, None)] {
        let mut snake = posed(&ring[..length], Egg, (0, 0));
        turn(&mut snake, &[Down]);
        step(&mut snake);
        assert_eq!(snake.ending(), ending);
    }
}

#[test]
fn each_food_scores_its_points_and_grows_one_cell_a_step() {
    for (kind, points, growth) in [
        (Rabbit, 10, 1),
        (Goose, 10, 1),
        (Egg, 10, 1),
        (Swan, 20, 2),
        (Flamingo, 20, 2),
        (Peacock, 30, 3),
    ] {
        let mut snake = posed(&[(0, 4)], kind, (1, 4));
        step(&mut snake);
        assert_eq!((snake.score(), snake.growing(), snake.body().len()), (points, growth, 1));
        for steps in 1..=4 {
            step(&mut snake);
            assert_eq!(snake.body().len() as u32, 1 + growth.min(steps));
        }
    }
}

#[test]
fn two_quick_turns_make_a_u_turn() {
    let mut snake = posed(&[(4, 4), (3, 4), (2, 4)], Egg, (0, 0));
    turn(&mut snake, &[Up, Left]);
    assert_eq!([step(&mut snake), step(&mut snake)], [(4, 3), (3, 3)]);
}

#[test]
fn a_third_turn_replaces_the_second() {
    let mut snake = posed(&[(4, 4), (3, 4)], Egg, (0, 0));
    turn(&mut snake, &[Up, Left, Right]);
    assert_eq!([step(&mut snake), step(&mut snake)], [(4, 3), (5, 3)]);
}

#[test]
fn no_burst_of_presses_reverses_it_into_its_neck() {
    for burst in 0..4_usize.pow(4) {
        let mut snake = posed(&[(4, 4), (3, 4)], Egg, (0, 0));
        turn(&mut snake, &[0, 2, 4, 6].map(|shift| Direction::ALL[(burst >> shift) % 4]));
        for _ in 0..3 {
            let neck = snake.body()[1];
            step(&mut snake);
            assert_ne!(snake.head(), neck);
        }
    }
}

#[test]
fn meals_speed_it_up_as_far_as_the_floor_which_never_slows_it() {
    let after_a_meal = |toml| {
        let mut snake = Snake::posed(settings(toml), &[(0, 0)], (Egg.usual(), Point::new(1, 0)));
        step(&mut snake);
        snake.step()
    };
    assert_eq!(["", "step = '91ms'", "step = '50ms'"].map(after_a_meal), [158, 90, 50]);
}

#[test]
fn filling_the_board_wins() {
    let mut snake = Snake::new(settings("columns = 6\nrows = 6"), 3);
    while snake.ending().is_none() {
        // A tour of every cell: up the first column, and to and fro down the rest.
        let way = match (snake.head().x, snake.head().y) {
            (0, 0) => Right,
            (0, _) => Up,
            (_, 5) => Left,
            (5, y) if y % 2 == 0 => Down,
            (1, y) if y % 2 == 1 => Down,
            (_, y) => [Right, Left][y as usize % 2],
        };
        turn(&mut snake, &[way]);
        step(&mut snake);
    }
    assert_eq!((snake.ending(), snake.body().len()), (Some(Ending::Won), 36));
}

#[test]
fn over_20000_foods_each_chance_is_within_a_point_and_every_free_cell_is_as_likely() {
    let body = [(2, 2), (1, 2), (0, 2), (0, 1), (0, 0)];
    let mut snake =
        Snake::posed(settings("columns = 5\nrows = 5"), &body, (Egg.usual(), Point::new(4, 4)));
    let (mut kinds, mut cells) = ([0_i32; 6], [0_i32; 25]);
    for _ in 0..20_000 {
        snake.replace_meal(snake.meals()[0].cell, 0);
        let Meal { food, cell, .. } = snake.meals()[0];
        kinds[food.kind as usize] += 1;
        cells[snake.board().index_of(cell).unwrap()] += 1;
    }
    for (count, percent) in kinds.into_iter().zip([25, 25, 25, 10, 10, 5]) {
        assert!((count - 200 * percent).abs() <= 200, "{kinds:?}");
    }
    for (index, count) in cells.into_iter().enumerate() {
        let is_taken = snake.body().contains(&snake.board().cell_at(index));
        assert!(if is_taken { count == 0 } else { (880..1120).contains(&count) }, "{cells:?}");
    }
}

fn on_nine_by_nine(toml: &str, body: &[(i32, i32)]) -> Snake {
    Snake::posed(
        settings(&format!("columns = 9\nrows = 9\n{toml}")),
        body,
        (Egg.usual(), Point::new(4, 4)),
    )
}

#[test]
fn walls_that_wrap_lead_to_the_other_side_where_the_body_is_still_in_the_way() {
    let mut snake = on_nine_by_nine("walls = 'wrap'", &[(8, 0)]);
    assert_eq!(step(&mut snake), (0, 0));
    turn(&mut snake, &[Up]);
    assert_eq!((step(&mut snake), snake.ending()), ((0, 8), None));

    let mut snake = on_nine_by_nine("walls = 'wrap'", &[(8, 0), (8, 1), (0, 1), (0, 0), (1, 0)]);
    assert_eq!((step(&mut snake), snake.ending()), ((8, 0), Some(Ending::Lost)));
}

#[test]
fn a_spare_life_begins_in_the_centre_with_the_food_out_of_the_way() {
    let mut snake = on_nine_by_nine("lives = 2", &[(8, 0), (7, 0)]);
    step(&mut snake);
    assert_eq!((snake.ending(), snake.lives(), step(&mut snake)), (None, 1, (4, 4)));
    assert!(snake.body().len() == 1 && snake.meals()[0].cell != snake.head());
    (0..5).for_each(|_| _ = step(&mut snake));
    assert_eq!(snake.ending(), Some(Ending::Lost));
}

#[test]
fn within_the_grace_any_free_way_but_back_saves_it() {
    for (way, head) in [(Down, (8, 1)), (Up, (8, 0)), (Left, (8, 0)), (Right, (8, 0))] {
        let mut snake = on_nine_by_nine("grace = '200ms'", &[(8, 0), (7, 0)]);
        let due = snake.next_step();
        assert_eq!(
            (step(&mut snake), snake.next_step(), snake.ending()),
            ((8, 0), due + 200, None)
        );
        turn(&mut snake, &[way]);
        assert_eq!((step(&mut snake), snake.ending().is_none()), (head, way == Down));
    }
}
