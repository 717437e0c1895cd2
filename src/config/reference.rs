//! Generates the shipped file and the reference from the schema, and holds both to it.
//! `UPDATE=1 cargo test --lib reference` rewrites them.

use std::path::Path;
use std::{env, fs};

use super::lookup::{self, join};
use super::spelling::describe;
use super::{Config, schema};
use crate::games::GAMES;
use crate::schema::{DIFFICULTIES, Kind, Preset, Section, Setting};

const WIDTH: usize = 78;

const PREAMBLE: &str = "\
# The cabinet's settings. Save this file and they apply, with no restart. A
# file with a mistake changes nothing, and `cabinet check` says how to mend it.

# ---- The ten settings that owners most often change ----
";

/// The shipped file opens with these, each with a few words in place of its whole explanation.
const MOST_CHANGED: [(&str, &str); 10] = [
    ("cabinet.name", "On the title screen"),
    ("cabinet.difficulty", "\"easy\", \"normal\" or \"hard\""),
    ("cabinet.games", "The menu"),
    ("cabinet.language", "Also de, fr, es, it, nl, pl or pt"),
    ("credits.coins_per_game", "0 is free play"),
    ("sound.volume", "0 to 100"),
    ("sound.attract", "When idle: \"always\", \"sometimes\", \"never\""),
    ("sleep.after", "Goes dark with no player: \"20min\""),
    ("sleep.opening_hours", "Such as [\"Mon-Fri 09:00-17:30\"]"),
    ("display.rotation", "0, 90, 180 or 270, clockwise"),
];

const THE_REST: &str = "

# ---- Every other setting ----
#
# Every key is optional. Words and durations go in quotes: \"hard\", \"1.5s\",
# \"450ms\", \"2min\". `cabinet tune` predicts how long games will last.
#
# A game's own key beats its difficulty, which beats the cabinet's. The games'
# keys are therefore commented out: remove the # from one to fix its value. A
# game in progress keeps its rules.
";

const SCHEDULE: &str = r#"

# ---- A timetable ----
#
# Each entry sets any keys for a stretch of time, and later entries win. To add
# one, write lines like these at the end of the file:
#
#   [[schedule]]
#   when = "Sa-Su 10:00-12:00"
#   set = { "credits.coins_per_game" = 0, "sound.volume" = 40 }
"#;

/// Everything in the reference from here on is generated.
const GENERATED: &str = "## Keys\n";

fn preset(key: &Setting, difficulty: usize) -> &'static str {
    match key.preset {
        Preset::Unset if key.name == "difficulty" => "\"normal\"",
        Preset::Unset => "",
        Preset::Always(text) => text,
        Preset::ByDifficulty(texts) => texts[difficulty],
    }
}

fn has_header(key: &Setting) -> bool {
    matches!(key.kind, Kind::Table(_) | Kind::Named { .. } | Kind::BySwitches(_))
}

/// Whether one explanation does for all these keys, as it does for a table of pins.
fn are_alike(keys: &[Setting]) -> bool {
    keys.iter().all(|key| key.help == keys[0].help)
}

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    let is_value = text.starts_with("true");
    let first =
        letters.next().map(|first| if is_value { first } else { first.to_ascii_uppercase() });
    first.into_iter().chain(letters).chain(['.']).collect()
}

fn comment(text: &str) -> String {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("# {word}")),
        }
    }
    lines.iter().map(|line| line.clone() + "\n").collect()
}

fn explanation(key: &Setting) -> String {
    let mut text = comment(key.help);
    match key.kind {
        Kind::Table(keys) if !are_alike(keys) => {}
        Kind::Table(keys) => text += &comment(&sentence(&describe(&keys[0].kind))),
        Kind::Rows { keys, .. } => {
            text.extend(
                keys.iter().map(|key| comment(&format!("- {}: {}", key.name, describe(&key.kind)))),
            );
        }
        _ => text += &comment(&sentence(&describe(&key.kind))),
    }
    if let Preset::ByDifficulty([easy, normal, hard]) = key.preset {
        text += &comment(&format!("Presets: easy {easy}, normal {normal}, hard {hard}."));
    }
    text
}

/// `mark` comments it out, as a default of nothing always is.
fn assignment(name: &str, key: &Setting, mark: &str) -> String {
    let mark = if matches!(preset(key, 1), "[]" | "\"off\"") { "#" } else { mark };
    format!("{name} = {}", preset(key, 1)).lines().map(|line| format!("{mark}{line}\n")).collect()
}

fn shipped_file() -> String {
    let (defaults, mut file) = (Config::default(), PREAMBLE.to_owned());
    for (path, hint) in MOST_CHANGED {
        let (_, key) = lookup::keys().into_iter().find(|(known, _)| known == path).unwrap();
        file += &format!("\n{:<31} # {hint}", format!("{path} = {}", preset(key, 1)));
    }
    file += &format!("\n{THE_REST}");

    // TOML lets no header open a section that dotted keys have begun, and puts dotted keys after a
    // header into its section. So the rest of those sections' keys are dotted too, and come first.
    let is_begun = |section: &Section| {
        MOST_CHANGED.iter().any(|(path, _)| lookup::is_within(path, section.name))
    };
    for section in schema::sections().filter(is_begun) {
        for key in section.keys.iter().filter(|key| !has_header(key)) {
            let path = join(section.name, key.name);
            if MOST_CHANGED.iter().all(|(often, _)| *often != path) {
                file += &format!("\n{}{}", explanation(key), assignment(&path, key, ""));
            }
        }
    }
    for section in schema::sections() {
        let mark = if GAMES.iter().any(|game| game.name == section.name) { "#" } else { "" };
        let assign = |key: &Setting| assignment(key.name, key, mark);
        if !is_begun(&section) {
            file += &format!("\n\n[{}]\n", section.name);
            let mut last = String::new();
            for key in section.keys.iter().filter(|key| !has_header(key)) {
                if last != explanation(key) {
                    last = explanation(key);
                    file += &format!("\n{last}");
                }
                file += &assign(key);
            }
        }
        for key in section.keys.iter().filter(|key| has_header(key)) {
            let path = join(section.name, key.name);
            file += &format!("\n[{path}]\n\n{}", explanation(key));
            match key.kind {
                Kind::Table(keys) if !are_alike(keys) => file.extend(
                    keys.iter().map(|key| format!("\n{}{}", explanation(key), assign(key))),
                ),
                Kind::Table(keys) => file.extend(keys.iter().map(assign)),
                _ => file.extend(defaults.settings(&path).iter().map(|(entry, value)| {
                    format!("{mark}\"{}\" = {value}\n", &entry[path.len() + 1..])
                })),
            }
        }
    }
    file + SCHEDULE
}

fn reference_tables() -> String {
    let mut page = GENERATED.to_owned();
    for section in schema::sections() {
        page += &format!("\n### `[{}]`\n\n", section.name);
        let is_alike = |key: &Setting| explanation(key) == explanation(&section.keys[0]);
        let is_plain = |key: &&Setting| !matches!(key.kind, Kind::Table(_) | Kind::Rows { .. });
        let plain = || section.keys.iter().filter(is_plain);
        page += &match plain().count() {
            count @ 2.. if section.keys[..count].iter().all(is_alike) => {
                alike_keys(section.keys[0].help, &section.keys[..count])
            }
            _ => table(plain()),
        };
        for key in section.keys {
            let (path, help) = (join(section.name, key.name), key.help);
            match key.kind {
                Kind::Table(keys) if !are_alike(keys) => {
                    page += &format!("\n### `[{path}]`\n\n{help}\n\n{}", table(keys.iter()))
                }
                Kind::Table(keys) => {
                    page += &format!("\n### `[{path}]`\n\n{}", alike_keys(help, keys))
                }
                Kind::Rows { keys, .. } => {
                    page += &format!("\n### `[[{path}]]`\n\n{help}\n\n{}", table(keys.iter()));
                    page += &format!(
                        "\nThe default:\n\n```toml\n{} = {}\n```\n",
                        key.name,
                        preset(key, 1)
                    );
                }
                _ => {}
            }
        }
    }
    page
}

fn table<'a>(keys: impl Iterator<Item = &'a Setting>) -> String {
    let row = |key: &Setting| {
        let default = match key.preset {
            Preset::Unset => "see meaning".into(),
            Preset::Always(text) => format!("`{text}`"),
            Preset::ByDifficulty(texts) => {
                let presets =
                    DIFFICULTIES.iter().zip(texts).map(|(name, text)| format!("{name} `{text}`"));
                presets.collect::<Vec<_>>().join("<br>")
            }
        };
        format!("| `{}` | {} | {} | {default} |\n", key.name, key.help, describe(&key.kind))
    };
    "| Key | Meaning | Allowed | Default |\n|---|---|---|---|\n".to_owned()
        + &keys.map(row).collect::<String>()
}

fn alike_keys(help: &str, keys: &[Setting]) -> String {
    let rows: String =
        keys.iter().map(|key| format!("| `{}` | `{}` |\n", key.name, preset(key, 1))).collect();
    format!(
        "{help} Each key takes {}.\n\n| Key | Default |\n|---|---|\n{rows}",
        describe(&keys[0].kind)
    )
}

fn hold(name: &str, generate: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let found = fs::read_to_string(&path).unwrap_or_default();
    let wanted = generate(&found);
    if env::var_os("UPDATE").is_some() {
        fs::write(path, wanted).unwrap();
    } else {
        assert!(
            found == wanted,
            "{name} is out of date; run `UPDATE=1 cargo test --lib reference`"
        );
    }
}

#[test]
fn the_shipped_file_is_in_step_with_the_schema() {
    hold("config/cabinet.toml", |_| shipped_file());
}

#[test]
fn the_reference_is_in_step_with_the_schema() {
    hold("docs/config.md", |page| {
        page.split(GENERATED).next().unwrap().to_owned() + &reference_tables()
    });
}

#[test]
fn the_shipped_file_says_the_defaults_with_or_without_its_examples() {
    let shipped = shipped_file();
    let uncomment = |line: &str| match line.strip_prefix('#') {
        Some(example) if !example.starts_with(' ') || example.starts_with("    {") => {
            format!("{example}\n")
        }
        _ => format!("{line}\n"),
    };
    for text in [shipped.lines().map(uncomment).collect(), shipped] {
        let config = Config::parse("cabinet.toml", text.as_bytes()).unwrap();
        assert_eq!(config.json(), Config::default().json());
        assert!(config.warnings().is_none());
    }
}

#[test]
fn the_shipped_file_lets_one_difficulty_rule_every_game() {
    let hard = |config: Config| config.with("cabinet.difficulty", "hard").unwrap();
    let shipped = Config::parse("cabinet.toml", shipped_file().as_bytes()).unwrap();
    assert_eq!(hard(shipped).json(), hard(Config::default()).json());
}

#[test]
fn every_mode_has_its_games_keys_in_the_shipped_file_and_the_reference() {
    use crate::games::RuleKeys;
    let (file, reference) = (shipped_file(), reference_tables());
    for (game, mode) in crate::games::modes() {
        assert!(file.contains(&format!("[{}]", game.name)));
        assert!(game.settings.iter().all(|key| reference.contains(key.help)));
        let (RuleKeys::AllBut(names) | RuleKeys::Only(names)) = mode.rule_keys;
        assert!(names.iter().all(|name| game.settings.iter().any(|key| key.name == *name)));
    }
}
