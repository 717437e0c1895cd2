use super::*;

fn edit(text: &str, key: &str, value: Option<&str>) -> String {
    let edited = Config::edit("cabinet.toml", text.as_bytes(), key, value);
    String::from_utf8(edited.unwrap_or_else(|problems| panic!("{key}: {problems}")).0).unwrap()
}

fn refusal(text: &str, key: &str, value: Option<&str>) -> String {
    Config::edit("cabinet.toml", text.as_bytes(), key, value).unwrap_err().to_string()
}

#[test]
fn setting_a_key_changes_its_value_and_nothing_else() {
    let text = "# Mine\r\n[snake]  # the best\r\n# Slow\r\n\tstep=\"1s\"  # for Ada\r\n";
    assert_eq!(edit(text, "snake.step", Some("90ms")), text.replace("1s", "90ms"));
}

#[test]
fn unsetting_a_key_keeps_the_comments_around_it() {
    let text = "[snake]\n# Slow\nstep = \"1s\" # for Ada\nrows = 9\n# Eggs\n[[snake.food]]\nkind = \"egg\"\n# End";
    let expected = "[snake]\n# Slow\n# for Ada\nrows = 9\n# Eggs\n# End";
    assert_eq!(edit(&edit(text, "snake.step", None), "snake.food", None), expected);
}

#[test]
fn a_new_key_goes_below_its_commented_example() {
    let edited = edit(SHIPPED, "labyrinth.difficulty", Some("hard"));
    let labyrinth = edited.split("[labyrinth]").nth(1).unwrap();
    assert!(labyrinth.contains("#difficulty = \"normal\"\ndifficulty = \"hard\"\n"));
    assert_eq!(edit(&edited, "labyrinth.difficulty", None), SHIPPED);
}

#[test]
fn every_key_can_be_set_and_unset_in_every_style_of_file() {
    let wanted = parse(FULL);
    let dotted = "snake.rows = 9\ngpio.buttons.up = 12\nmoles.boards.0000 = 9 # end";
    let inline =
        "snake = { rows = 9 }\ngpio = { buttons.up = 12 }\nmoles = { boards = {} }\nsound = {}";
    let empty_tables = "[gpio.buttons]\n[moles.boards]";
    for text in ["", "# No line end", SHIPPED, FULL, dotted, inline, empty_tables] {
        // A long file is slow to parse, and its keys are much alike.
        let step = if [SHIPPED, FULL].contains(&text) { 5 } else { 1 };
        let settings = schema::sections().flat_map(|section| wanted.settings(section.name));
        for (key, value) in settings.step_by(step) {
            let set = edit(text, &key, Some(&value));
            assert_eq!(parse(&set).settings(&key), [(key.clone(), value)]);
            let unset = edit(&set, &key, None);
            assert!(!parse(&unset).source.reading.places.contains_key(&key), "{key}\n{unset}");
            assert!(unset.matches('#').count() >= text.matches('#').count());
        }
    }
}

#[test]
fn a_typed_value_needs_no_quotes_or_brackets() {
    for (key, typed, meant) in [
        ("cabinet.name", "1984", "\"1984\""),
        ("cabinet.name", "Joe's \"Bar\" # 1", r#""Joe's \"Bar\" # 1""#),
        ("cabinet.games", "moles snake", r#"["moles", "snake"]"#),
        ("cabinet.games", "[moles, snake]", r#"["moles", "snake"]"#),
        ("moles.hidden_time", "1 s, 2 s", r#"["1s", "2s"]"#),
        ("moles.hidden_time", "1s 2s", r#"["1s", "2s"]"#),
        ("moles.hidden_time", "1 s 2 s", r#"["1s", "2s"]"#),
        ("sleep.opening_hours", "Mon-Fri 09:00-17:30", r#"["Mon-Fri 09:00-17:30"]"#),
        (
            "sleep.opening_hours",
            "9:00 - 12:00 Sat 14:00-18:00",
            r#"["9:00 - 12:00", "Sat 14:00-18:00"]"#,
        ),
        ("sleep.opening_hours", "Mon,Wed 9:00-17:00", r#"["Mon,Wed 9:00-17:00"]"#),
        ("sleep.opening_hours", "Sa 9am-noon, 2-5pm", r#"["Sa 9am-noon, 2-5pm"]"#),
        ("sleep.opening_hours", "Su[1] 9-17; Dec 25 off", r#"["Su[1] 9-17; Dec 25 off"]"#),
        ("sleep.opening_hours", "", "[]"),
        ("cabinet.colour", "D9480F", r##""#d9480f""##),
        ("moles.quit_buttons", "", "[]"),
        ("moles.boards.0001", "6", "6"),
        ("gpio.buttons.up", "off", "\"off\""),
    ] {
        let config =
            Config::default().with(key, typed).unwrap_or_else(|problems| panic!("{problems}"));
        assert_eq!(config.settings(key), [(key.into(), meant.into())]);
    }
}

#[test]
fn a_wrong_edit_is_refused_with_its_cure() {
    assert!(refusal("", "snake.stpe", Some("1s")).contains("did you mean `snake.step`?"));
    assert!(refusal("", "volume", None).contains("did you mean `sound.volume`?"));
    assert!(refusal("", "snake.food.egg.chance", Some("1")).contains("`snake.food` has no parts"));
    assert!(refusal("", "snake", Some("1")).contains("is a section"));
    assert!(refusal("", "snake.step", Some("100")).contains("\"100ms\""));
    assert!(
        refusal("", "snake.rows", Some("9\n[sound]\nvolume = 1")).contains("not a plain number")
    );
    assert!(refusal("", "gpio.buttons.coin", Some("17")).contains("used twice"));
    assert!(refusal("[snake]\nstep = 1s", "snake.rows", Some("9")).contains("cabinet.toml:2"));
}

#[test]
fn an_edit_may_mend_a_bad_file() {
    assert_eq!(edit("[snake]\nrows = 1\n", "snake.rows", Some("9")), "[snake]\nrows = 9\n");
    assert_eq!(edit("[snake]\nrwos = 9\n", "snake.rwos", None), "[snake]\n");
}
