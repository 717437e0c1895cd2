use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed};

use super::*;
use crate::engine::geometry::Size;

fn errors(text: &str) -> String {
    Config::parse("cabinet.toml", text.as_bytes()).expect_err(text).to_string()
}

#[test]
fn an_error_shows_its_file_its_line_and_what_is_allowed() {
    let expected = r#"error: snake.step: "5ms" is out of range
  --> cabinet.toml:3:8
  |
3 | step = "5ms"  # fast!
  |        ^^^^^
  |
  = help: expected a duration from "10ms" to "1min""#;
    assert_eq!(errors("[snake]\n\nstep = \"5ms\"  # fast!\n"), expected);
}

#[test]
fn each_mistake_gets_one_error_with_its_cure() {
    for (text, cure) in [
        ("[timings]\nmenu_idle = 30", "write \"30s\" for seconds"),
        ("[timings]\nmenu_idle = 1,5s", "write \"1.5s\""),
        ("[timings]\nmenu_idle = \"1,5s\"", "write \"1.5s\""),
        ("[timings]\nmenu_idle = 1.5 s # why", "write menu_idle = \"1.5 s\""),
        ("[timings]\nmenu_idle: \"9s\"", "write menu_idle = \"9s\""),
        ("[timings]\nmenu_idle =", "the value is missing"),
        ("[timings]\nmenu_idle\u{a0}= \"9s\"", "U+00A0"),
        ("[cabinet]\nname = “Joe’s”", "write name = \"Joe’s\""),
        ("[cabinet]\ndifficulty = hard", "write difficulty = \"hard\""),
        ("[cabinet]\ndifficulty = \"hrad\"", "did you mean \"hard\"?"),
        (
            "[cabinet]\ngames = [\n  snake, # best\n  moles\n]",
            "write games = [\"snake\", \"moles\"]",
        ),
        ("[cabinet]\ngames = [\"snake\"\nname = \"A\"", "write games = [\"snake\"]"),
        ("[cabinet]\ngames = []", "there are no games"),
        ("[cabinet]\ngames = [\"snake\", \"Snake\"]", "listed twice"),
        ("[cabinet]\nvolume = 3", "did you mean `sound.volume`? It belongs under [sound]"),
        ("[snake]\nstpe = \"1s\"", "did you mean `step`?"),
        ("[snake]\nSpeed-Up = \"1ms\"", "did you mean `speed_up`?"),
        ("[snake]\nrows = 9\nrows = 8", "duplicate key `rows`"),
        ("[snake\nrows = 9", "as [snake]"),
        ("[mole]", "did you mean `moles`?"),
        ("[buttons]\nup = 4", "did you mean `gpio.buttons`?"),
        ("[[snake.food]]\nkind = \"egg\"\nchance = 0", "a chance above 0"),
        ("[[snake.food]]\nkind = egg", "write kind = \"egg\""),
        ("[[snake.food]]\npoints = 5", "add kind = "),
        ("[moles]\nhidden_time = [\"2s\", \"1s\"]", "the shorter first"),
        ("[moles]\nhidden_time = \"0.5-1.5s\"", "such as [\"500ms\", \"1.5s\"]"),
        ("[sleep]\nopening_hours = [\"9:00-17:00\",\n\"9-5\"]", "cabinet.toml:3:1"),
        ("[sleep]\nopening_hours = Sat 10:00-14:00", "= [\"Sat 10:00-14:00\"]"),
        ("[moles]\nmax_misses = 1.000", "a whole number from 1 to 1000"),
        ("[moles.boards]\n\"101\" = 4", "such as 0110"),
        ("[touch]\nswap_xy = True", "write swap_xy = true"),
        ("[gpio.buttons]\ncoin = 17", "gpio.buttons.start has it by default"),
        ("[gpio.player2]\nup = 12", "gpio.buttons.up has it by default"),
        ("[gpio.player2]\nup = 4\nback = 4", "gpio.player2.up has it"),
        ("[keys]\nup = \"z\"\nplayer2.up = 44", "keys.up has it"),
        ("[gpio]\nholes = [4, 4]", "pin 4 is used twice"),
        ("[gpio.buttons]\nup = 40", "from 0 to 27"),
        ("[gpio.buttons]\nup = GPIO4\ndown = 12", "write up = \"GPIO4\""),
        ("[keys]\nup = \"z\"\ndown = 44", "keys.up has it"),
        ("[sound.playlists]\nmenu = \"mneu\"", "did you mean \"menu\"?"),
        ("sound = 3", "write [sound] on a line of its own"),
        ("; note", "start a comment with #"),
    ] {
        let errors = errors(text);
        assert!(errors.contains(cure), "{text}\n{errors}");
        assert_eq!(errors.matches("error: ").count(), 1, "{text}\n{errors}");
    }
}

#[test]
fn errors_of_every_kind_come_at_once_and_in_order() {
    let text = "[timings]\nmenu_idle = 1.5 s\ninitials =\n[snake]\nrows = 1\nstpe = 1\n\
                [gpio]\nswitches = [5\nholes = [17]\n[sound]\nvolume = 101";
    let errors = errors(text);
    let lines = errors.split("cabinet.toml:").skip(1).map(|place| place.split(':').next().unwrap());
    assert_eq!(lines.collect::<Vec<_>>(), ["2", "3", "5", "6", "8", "9", "11"], "{errors}");
}

#[test]
fn a_bus_pin_is_only_a_warning_and_an_idle_driver_has_no_clashes() {
    let warnings = parse("gpio.buttons.coin = 10").warnings().unwrap().to_string();
    assert!(warnings.starts_with("warning: gpio.buttons.coin: pin 10 also serves SPI"));
    assert!(parse("[gpio]\ndriver = 'off'\nholes = [10, 17]").warnings().is_none());
    assert_eq!(parse("[gpio]\nchip = 'expander'\nholes = [70]").gpio.holes, [Some(70)]);
}

#[test]
fn a_maze_must_suit_the_screen_whichever_way_up_that_is() {
    let wide = parse("[labyrinth]\ncolumns = 40\nrows = 8");
    let error = wide.fits(Size::new(320, 240)).unwrap_err().summary();
    assert!(
        error.starts_with("cabinet.toml:2: labyrinth.columns: 40 cells are too fine"),
        "{error}"
    );
    assert!(wide.fits(Size::new(1920, 1080)).is_ok() && wide.fits(Size::new(1080, 1920)).is_ok());
    assert!(parse("cabinet.difficulty = 'hard'").fits(Size::new(120, 120)).is_ok());

    let growing =
        Config::parse_for(Some(&Size::DEFAULT_SCREEN.into()), "", b"labyrinth.last_rows = 100");
    assert!(growing.unwrap().warnings().unwrap().summary().contains("will stop growing"));
}

#[test]
fn a_snake_on_the_menu_must_suit_the_screen() {
    let fits = |text, width, height| parse(text).fits(Size::new(width, height));
    let error = fits("snake.rows = 100", 800, 480).unwrap_err().summary();
    assert!(error.contains("snake.rows: 100 cells are too fine") && error.contains("is 64"));
    assert!(
        fits("snake.rows = 90", 480, 800).is_ok() && fits("snake.columns = 90", 480, 800).is_err()
    );
    assert!(fits("snake.short_side = 60", 320, 240).is_err());
    assert!(fits("snake.short_side = 60\nsnake.rows = 9", 320, 240).is_ok());
    assert!(fits("snake.rows = 100\ncabinet.games = 'moles'", 800, 480).is_ok());
}

#[test]
fn a_file_may_reach_the_limit_but_not_pass_it() {
    assert_eq!(parse(&"#".repeat(LARGEST_FILE)), Config::default());
    assert!(errors(&"#".repeat(LARGEST_FILE + 1)).contains("1 MiB"));
}

#[test]
fn a_wild_file_gives_a_short_report_that_cannot_act_on_a_terminal() {
    let keys: String = (0..20_000).map(|number| format!("k{number} = 1\n")).collect();
    let long = format!("cabinet.name = \"{}\"", "é".repeat(300_000));
    let deep = format!("a = {}", "[".repeat(100_000));
    for text in [&keys, &long, &deep, &"=\n".repeat(100_000), "\"\\u001b[2J\" = 1\n\u{1b}[2J"] {
        let errors = errors(text);
        assert!(errors.len() < 20_000 && !errors.contains('\u{1b}'), "{}", errors.len());
    }
}

proptest! {
    #![proptest_config(Cases { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Cases::default() })]

    #[test]
    fn no_slip_of_the_hand_upsets_the_reader_or_the_editor(
        slips in prop::collection::vec((0..FULL.len(), "[\\[\\]{}\"'=,.#:\n\\\\ a1é“\u{a0}]{0,2}", 0..4_usize), 1..6),
    ) {
        let mut bytes = FULL.as_bytes().to_vec();
        for (at, typed, lost) in slips {
            let at = at.min(bytes.len());
            bytes.splice(at..(at + lost).min(bytes.len()), typed.bytes());
        }
        let edited = Config::edit("cabinet.toml", &bytes, "snake.rows", Some("9"));
        match Config::parse("cabinet.toml", &bytes) {
            Ok(_) => prop_assert_eq!(&edited.unwrap().1.json()["snake"]["rows"].clone(), &json!(9)),
            Err(problems) => prop_assert!(problems.to_string().starts_with("error: ")),
        }
    }
}

#[test]
fn a_board_is_checked_against_the_screen_as_the_same_file_turns_it() {
    let [wide, tall] = ["snake.columns = 90", "snake.rows = 90"];
    for (was, picture) in [(0, Size::new(800, 480)), (90, Size::new(480, 800))] {
        let screen = Screen::panel(picture, &parse(&format!("display.rotation = {was}")).display);
        let fits = |board, more| parse(&format!("{board}\n{more}")).fits(screen.clone()).is_ok();
        for upright in ["", "display.rotation = 180"] {
            assert!(fits(wide, upright) && !fits(tall, upright));
        }
        for turned in ["display.rotation = 90", "display.rotation = 270"] {
            assert!(!fits(wide, turned) && fits(tall, turned));
        }
        assert!(fits(tall, "display.device = '/dev/fb1'"), "another screen's size is not known");
    }
}
