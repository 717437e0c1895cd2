use jiff::civil::{DateTime, datetime};

use super::*;

const WEEK: &str = r#"
credits = { coins_per_game = 2, keyboard_coins = false }
service.access = "locked"

[[schedule]]
name = "Saturday morning"
when = "Sa 10:00-12:00"
set = { "credits.coins_per_game" = 0, "sound.volume" = 90 }

[[schedule]]
when = ["11am-1pm", "Dec 25 off"]
set.sound.volume = 40
set.cabinet.difficulty = "Easy"
set.moles.boards."1111" = 4
"#;

/// A Saturday.
fn at(hour: i8) -> Option<DateTime> {
    Some(datetime(2026, 3, 28, hour, 0, 0, 0))
}

fn refusal(text: &str) -> String {
    Config::parse("cabinet.toml", text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn entries_hold_for_their_hours_and_the_later_wins() {
    let config = Arc::new(parse(WEEK));
    let values = |time| {
        let config = config.at(time);
        let difficulty = config.difficulty(GAMES[0]).to_owned();
        (
            config.credits.coins_per_game,
            config.sound.volume,
            difficulty,
            config.schedule.in_force.len(),
        )
    };
    assert_eq!(values(None), (2, 70, "normal".into(), 0));
    assert_eq!(values(at(9)), (2, 70, "normal".into(), 0));
    assert_eq!(values(at(10)), (0, 90, "normal".into(), 1));
    assert_eq!(values(at(11)), (0, 40, "easy".into(), 2));
    assert_eq!(values(at(12)), (2, 40, "easy".into(), 1));
    assert_eq!(config.at(at(11)).schedule.in_force, ["Saturday morning", "11am-1pm, Dec 25 off"]);
    assert_eq!(config.at(at(12)).boards().len(), config.boards().len() + 1);
}

#[test]
fn the_schedule_can_be_read_given_back_and_removed() {
    let config = parse(WEEK);
    let set = json!({ "cabinet.difficulty": "easy", "moles.boards.1111": 4, "sound.volume": 40 });
    assert_eq!(config.json()["schedule"][1]["set"], set);
    let (_, written) = config.get("schedule").unwrap().remove(0);
    for start in [parse(SHIPPED), config.clone()] {
        let again = start.with("schedule", &written).unwrap();
        assert_eq!(again.json()["schedule"], config.json()["schedule"]);
    }
    let (_, without) = Config::edit("", WEEK.as_bytes(), "schedule", None).unwrap();
    assert!(matches!(&without.changes_from(&config)[..], [line] if line.ends_with("-> []")));
    let louder = config.with("sound.volume", "100").unwrap();
    assert_eq!(louder.json()["schedule"], config.json()["schedule"]);
}

#[test]
fn each_entry_is_checked_as_a_whole_config_at_its_own_line() {
    for (entry, line, cause) in [
        (r#"set = { "sound.volume" = 140 }"#, 3, "out of range"),
        (r#"set = { "sound.volum" = 40 }"#, 3, "did you mean `volume`"),
        (r#"set = { volume = 40 }"#, 3, "sound.volume"),
        (r#"set = { "gpio.buttons.coin" = 17 }"#, 3, "pin 17 is used twice"),
        (r#"set = { "cabinet.games" = [] }"#, 3, "there are no games"),
        (r#"set = { "sound.volume.left.top.edge" = 1 }"#, 3, "sound.volume"),
        (r#"set = { schedule = [] }"#, 1, "cannot set the schedule"),
        (r#"set = 3"#, 1, "sets no key"),
        (r#"sound.volume = 40"#, 3, "unknown section `schedule.sound`"),
    ] {
        let error = refusal(&format!("[[schedule]]\nwhen = 'Sa'\n{entry}"));
        assert!(error.contains(cause) && error.contains(&format!("toml:{line}:")), "{error}");
    }
    assert!(refusal("[[schedule]]\nset.sound.volume = 1").contains("has no hours"));
    assert!(refusal("[[schedule]]\nwhen = '9-5'\nset.sound.volume = 1").contains("am and pm"));
    assert!(refusal("schedule = 3").contains("schedule"));
}

#[test]
fn entries_that_clash_are_refused_only_if_they_overlap() {
    let text = |second: &str| {
        format!(
            "[[schedule]]\nwhen = 'Sa 22:00-02:00'\nset.gpio.buttons.coin = 4\n\
             [[schedule]]\nwhen = '{second}'\nset.gpio.buttons.service = 4"
        )
    };
    parse(&text("Su 02:00-09:00"));
    for clash in ["Su 01:00-09:00", "Dec 25"] {
        let error = refusal(&text(clash));
        assert!(error.contains("used twice") && error.contains("overlap"), "{error}");
    }
}

#[test]
fn a_board_that_only_the_schedule_makes_too_fine_is_refused() {
    let config = parse("[[schedule]]\nwhen = 'Sa'\nset.snake.rows = 100");
    let error = config.fits(crate::engine::geometry::Size::new(320, 240)).unwrap_err().to_string();
    assert!(error.contains("too fine") && error.contains("entry \"Sa\""), "{error}");
}

#[test]
fn a_schedule_past_its_limits_is_refused() {
    let entry = |when: &str| format!("[[schedule]]\nwhen = '{when}'\nset.sound.volume = 1\n");
    assert!(refusal(&entry("Sa").repeat(33)).contains("the most is 32"));
    let hours = (0..12).map(|hour| format!("{hour}:00-{hour}:30"));
    let grid = hours.chain(["Mo", "Tu", "We", "Th", "Fr"].map(String::from));
    assert!(refusal(&grid.map(|it| entry(&it)).collect::<String>()).contains("the most is 64"));
}

#[test]
fn a_paid_cabinet_is_warned_of_each_key_that_it_leaves_open() {
    let warnings = |text: &str| parse(text).warnings().map(|it| it.to_string()).unwrap_or_default();
    for paid in
        ["credits.coins_per_game = 1", "[[schedule]]\nwhen = 'Sa'\nset.credits.coins_per_game = 1"]
    {
        let warnings = warnings(paid);
        assert!(warnings.contains("credits.keyboard_coins = false") && warnings.contains("F2"));
    }
    assert_eq!(warnings(WEEK), "");
    assert_eq!(warnings(include_str!("../../../config/examples/coin-operated.toml")), "");
    assert!(warnings("sleep.opening_hours = '9:00-5:00'").contains("runs overnight"));
}

#[test]
fn a_bonus_must_give_no_less_than_its_coins() {
    assert!(refusal("credits.bonus = [{ coins = 5, credits = 1 }]").contains("credits = 6"));
    assert!(refusal("credits.bonus = [{ coins = 5 }]").contains("has no `credits`"));
}
