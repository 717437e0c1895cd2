//! From a file's text to its config, and to each config that its schedule can put in force.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::problems::{Problem, Problems};
use super::read::Reading;
use super::schedule::{self, Combination, Entry, MOST_COMBINATIONS};
use super::spelling::quoted;
use super::{Config, General, OwnerText, Screen, Source, checks, lookup, syntax};
use crate::games::{ConfiguredGame, GAMES, Game};

/// The file as it reads with some entries of its schedule in force.
struct Resolved {
    combination: Combination,
    reading: Reading,
    games: Vec<ConfiguredGame>,
}

pub fn resolve(
    screen: Option<&Screen>,
    file_name: &str,
    (text, doubt): (String, Option<Problem>),
) -> Result<Config, Problems> {
    let read = |combination| Resolved::read(&text, combination, screen);
    let mut usual = read(Vec::new());
    usual.reading.problems.extend(doubt);
    let count = usual.entries().as_array().map_or(0, Vec::len);
    let mut scheduled: Vec<_> = (0..count).map(|index| read(vec![index])).collect();
    scheduled.iter().for_each(|alone| usual.add_problems_of(alone));

    // Entries are tried together only once each is right alone.
    let entries = Vec::<Entry>::deserialize(usual.entries()).ok().filter(|_| usual.is_valid());
    let overlaps = schedule::overlaps(entries.as_deref().unwrap_or_default());
    if count + overlaps.len() > MOST_COMBINATIONS {
        let cause = format!(
            "its entries make {} different configs, and the most is {MOST_COMBINATIONS}",
            count + overlaps.len()
        );
        let problem = Problem::error(cause).help("have fewer of them overlap");
        usual.reading.problems.push(usual.reading.locate(schedule::NAME, problem));
    } else {
        scheduled.extend(overlaps.into_iter().map(read));
        scheduled[count..].iter().for_each(|together| usual.add_problems_of(together));
    }
    if !usual.is_valid() {
        return Err(Problems::new(file_name, &text, &usual.reading.problems));
    }

    for (index, alone) in scheduled[..count].iter().enumerate() {
        let set = usual.reading.json[schedule::NAME][index]["set"].as_object_mut();
        for (key, value) in set.into_iter().flatten() {
            *value = key.split('.').fold(&alone.reading.json, |table, name| &table[name]).clone();
        }
    }
    let text = Arc::from(text);
    let configs = scheduled.into_iter().map(|mut it| {
        it.reading.json[schedule::NAME] = usual.entries().clone();
        (it.combination.clone(), Arc::new(it.into_config(file_name, &text)))
    });
    let configs = configs.collect();
    let mut config = usual.into_config(file_name, &text);
    (config.schedule.entries, config.schedule.configs) = (entries.unwrap_or_default(), configs);
    Ok(config)
}

/// A value that is wrong has been replaced by its preset, so this holds for any file.
fn configure(game: &'static Game, values: &Value) -> ConfiguredGame {
    ConfiguredGame::read(game, &values[game.name]).expect("a game's options match its keys")
}

impl Resolved {
    fn read(text: &str, combination: Combination, screen: Option<&Screen>) -> Self {
        let mut reading = syntax::read(text, &combination);
        let values = lookup::without_words(&reading.json);
        let games: Vec<_> = GAMES.iter().map(|game| configure(game, &values)).collect();
        checks::cross_check(&mut reading, &games);
        let misfits = screen.map(|screen| checks::misfits(&reading, &games, screen));
        reading.problems.extend(misfits.unwrap_or_default());
        Self { combination, reading, games }
    }

    fn entries(&self) -> &Value {
        &self.reading.json[schedule::NAME]
    }

    fn labels(&self) -> Vec<String> {
        self.combination.iter().map(|&index| schedule::label(&self.entries()[index])).collect()
    }

    fn is_valid(&self) -> bool {
        !self.reading.problems.iter().any(Problem::is_error)
    }

    fn add_problems_of(&mut self, scheduled: &Self) {
        for problem in &scheduled.reading.problems {
            if !self.reading.problems.iter().any(|known| known.is_same_as(problem)) {
                self.reading.problems.push(while_in_force(problem.clone(), &scheduled.labels()));
            }
        }
    }

    fn into_config(self, file_name: &str, text: &Arc<str>) -> Config {
        let values = lookup::without_words(&self.reading.json);
        let mut config = Config::deserialize(values).expect("the structs match the schema");
        let folder = Path::new(file_name).parent().unwrap_or(Path::new(""));
        let General { words, logo, font, .. } = &mut config.cabinet;
        let files = [words, logo, font, &mut config.attract.slides].into_iter().flatten();
        files.chain(config.sound.tracks.values_mut()).for_each(|path| *path = folder.join(&path));
        config.owner_files.text = OwnerText::built_in(&config.cabinet);
        config.schedule.in_force = self.labels();
        config.games = self.games;
        let (file_name, text) = (file_name.into(), Arc::clone(text));
        config.source = Arc::new(Source { file_name, text, reading: self.reading });
        config
    }
}

/// Says which entries of the schedule bring the problem about, if any do.
pub fn while_in_force(problem: Problem, labels: &[String]) -> Problem {
    let names = labels.iter().map(|label| quoted(label)).collect::<Vec<_>>().join(" and ");
    match labels.len() {
        0 => problem,
        1 => problem.help(format!("this is so during the schedule's entry {names}")),
        _ => problem.help(format!("this is so while the schedule's entries {names} overlap")),
    }
}
