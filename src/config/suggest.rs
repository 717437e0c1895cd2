//! "Did you mean", for names that are misspelt or misplaced.

use super::lookup::{self, join, split};
use super::problems::Problem;
use super::spelling::either;

/// The error for a dotted name, as typed on a command line, that is no key.
pub fn unknown_path(path: &str) -> Problem {
    let keys = dotted_keys();
    let (table, name) = split(path);
    let matching = |is_meant: &dyn Fn(&str) -> bool| {
        let guesses: Vec<_> = keys.iter().filter(|key| is_meant(key)).collect();
        (!guesses.is_empty()).then(|| did_you_mean(guesses))
    };
    let siblings = keys.iter().map(|key| split(key)).filter(|&(home, _)| home == table);
    let help = matching(&|key| strsim::osa_distance(key, &tidy(path)) <= 1)
        .or_else(|| matching(&|key| split(key).1 == name))
        .or_else(|| {
            nearest(name, siblings.map(|(_, name)| name))
                .map(|name| did_you_mean([join(table, name)]))
        })
        .or_else(|| nearest(path, keys.iter().map(String::as_str)).map(|key| did_you_mean([key])));
    Problem::error(format!("unknown key `{path}`"))
        .help(help.unwrap_or("`cabinet check --json` shows every key".into()))
}

/// The error for a name in the file that is not one of its table's `known` names.
pub fn unknown_name(table: &str, name: &str, known: &[&str], is_table: bool) -> Problem {
    let what = if is_table { "section" } else { "key" };
    let problem = Problem::error(format!("unknown {what} `{}`", join(table, name)));

    let mut paths = dotted_keys();
    if is_table {
        let mut tables: Vec<_> = paths.iter().map(|key| split(key).0.to_owned()).collect();
        tables.dedup();
        paths.append(&mut tables);
    }
    let elsewhere = |name: &str| {
        let namesakes: Vec<_> = paths.iter().filter(|path| split(path).1 == name).collect();
        let homes = either(namesakes.iter().map(|path| format!("[{}]", split(path).0)));
        let advice = if is_table { String::new() } else { format!(" It belongs under {homes}") };
        (!namesakes.is_empty()).then(|| did_you_mean(namesakes) + &advice)
    };
    let name = tidy(name);
    let help = (known.contains(&name.as_str()).then(|| did_you_mean([&name])))
        .or_else(|| elsewhere(&name))
        .or_else(|| nearest(&name, known.iter().copied()).map(|name| did_you_mean([name])))
        .or_else(|| elsewhere(nearest(&name, paths.iter().map(|path| split(path).1))?));
    problem.help(help.unwrap_or_else(|| match table {
        "" => format!("the sections are {}", known.join(", ")),
        _ => format!("the keys of [{table}] are {}", known.join(", ")),
    }))
}

fn dotted_keys() -> Vec<String> {
    lookup::keys().into_iter().map(|(path, _)| path).collect()
}

fn did_you_mean(guesses: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!(
        "did you mean {}?",
        either(guesses.into_iter().map(|guess| format!("`{}`", guess.as_ref())))
    )
}

fn tidy(name: &str) -> String {
    // East Asian keyboards type full-width forms of ASCII.
    let narrow = |c| match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    };
    name.trim()
        .chars()
        .take(64)
        .map(narrow)
        .collect::<String>()
        .to_lowercase()
        .replace(['-', ' '], "_")
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = tidy(word);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let tidied = tidy(candidate);
        let distance = strsim::osa_distance(&word, &tidied);
        let shorter = word.len().min(tidied.len());
        let overlaps = shorter >= 4 && (tidied.contains(&word) || word.contains(&tidied));
        (distance <= word.len().max(3) / 3 || overlaps).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}
