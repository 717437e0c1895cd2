//! The shape of the source: which way imports point, what the core may touch, and who names a game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The folders of `src`. Each imports only from those before it.
const LAYERS: [&str; 12] = [
    "engine", "input", "schema", "games", "config", "arcade", "os", "control", "daemon", "viewer",
    "linux", "cli",
];
/// The layers that read no clock, file or device.
const PURE: usize = 6;
const IMPURE_NAMES: [&str; 18] = [
    "std::fs",
    "std::net",
    "std::os",
    "std::env",
    "std::process",
    "std::thread",
    "std::time",
    "io::std",
    "print!",
    "println!",
    "eprintln!",
    "log::",
    "Zoned::now",
    "Timestamp::now",
    "rand::rng(",
    "libc::",
    "rustix::",
    "rppal::",
];
/// For the released key `timings.snake_title`.
const MAY_NAME_A_GAME: [&str; 2] = ["config::schema", "config::sections"];

struct Module {
    path: Vec<String>,
    /// Without its tests.
    text: String,
}

impl Module {
    fn name(&self) -> String {
        self.path.join("::")
    }

    fn code(&self) -> String {
        self.text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Every path within the crate that it names, from the crate's root.
    fn imports(&self) -> Vec<Vec<String>> {
        let code = self.code();
        let starts =
            ["crate::", "super::", "self::"].into_iter().flat_map(|root| code.match_indices(root));
        let mut imports = Vec::new();
        for (start, _) in starts.filter(|(start, _)| !code[..*start].ends_with("::")) {
            for named in paths_at(&code[start..]) {
                let mut path = self.path.clone();
                for part in named.split("::") {
                    match part {
                        "crate" => path.clear(),
                        "super" => _ = path.pop(),
                        "self" => {}
                        name => path.push(name.into()),
                    }
                }
                imports.push(path);
            }
        }
        imports
    }
}

/// The path that `code` begins with, or each path of a group such as `a::{b, c}`.
fn paths_at(code: &str) -> Vec<String> {
    let end = code.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(code.len());
    let (path, rest) = code.split_at(end);
    match rest.strip_prefix('{').filter(|_| path.ends_with("::")) {
        Some(group) => {
            let names = group
                .split('}')
                .next()
                .unwrap()
                .split(',')
                .filter_map(|it| it.split_whitespace().next());
            names.map(|name| format!("{path}{name}")).collect()
        }
        None => vec![path.into()],
    }
}

fn modules() -> Vec<Module> {
    fn gather(file: &Path, path: Vec<String>, all: &mut Vec<Module>) {
        if file.is_dir() {
            for entry in fs::read_dir(file).unwrap().map(|entry| entry.unwrap().path()) {
                let name = entry.file_stem().unwrap().to_str().unwrap();
                // `reference` is built only by the test that writes the config's documentation.
                if !["tests", "reference"].contains(&name) {
                    let inner = path.iter().cloned().chain((name != "mod").then(|| name.into()));
                    gather(&entry, inner.collect(), all);
                }
            }
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(file).unwrap();
            let tests =
                ["#[cfg(test)]\nmod tests {", "#[cfg(test)]\npub fn"].map(|mark| text.find(mark));
            let end = tests.into_iter().flatten().min().unwrap_or(text.len());
            all.push(Module { path, text: text[..end].into() });
        }
    }
    let mut all = Vec::new();
    for layer in LAYERS {
        gather(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer),
            vec![layer.into()],
            &mut all,
        );
    }
    all
}

fn rank(path: &[String]) -> usize {
    LAYERS
        .iter()
        .position(|layer| *layer == path[0])
        .unwrap_or_else(|| panic!("{path:?} is in no layer"))
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: BTreeSet<_> = faults.collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_folder_is_a_layer() {
    let entries =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(Result::unwrap);
    let folders = entries
        .filter(|entry| entry.path().is_dir())
        .map(|entry| entry.file_name().into_string().unwrap());
    assert_eq!(folders.collect::<BTreeSet<_>>(), LAYERS.map(String::from).into());
}

#[test]
fn imports_point_one_way_and_only_the_command_line_knows_linux() {
    assert_none(modules().iter().flat_map(|module| {
        let upward =
            module.imports().into_iter().filter(|import| rank(import) > rank(&module.path));
        upward.map(|import| format!("{} imports {}", module.name(), import.join("::")))
    }));
    assert_eq!(LAYERS[LAYERS.len() - 2..], ["linux", "cli"]);
}

#[test]
fn the_core_reads_no_clock_file_or_device() {
    let modules = modules();
    assert_none(modules.iter().filter(|module| rank(&module.path) < PURE).flat_map(|module| {
        let used = IMPURE_NAMES.into_iter().filter(|name| module.code().contains(name));
        used.map(|name| format!("{} uses {name}", module.name()))
    }));
}

/// A module may use what its parent defines. What the parent merely passes on counts as an import
/// of the sibling that it comes from.
#[test]
fn no_sibling_modules_import_each_other_in_a_circle() {
    let modules = modules();
    let names: BTreeSet<_> = modules.iter().map(|module| module.path.clone()).collect();
    let mut passed_on = BTreeMap::new();
    for module in &modules {
        for statement in module.code().split("pub use ").skip(1) {
            for named in paths_at(statement.trim_start_matches("self::")) {
                let (child, item) =
                    (named.split("::").next().unwrap(), named.rsplit("::").next().unwrap());
                let within = |name: &str| [&module.path[..], &[name.to_owned()]].concat();
                passed_on.insert(within(item), within(child));
            }
        }
    }
    let mut edges = BTreeMap::<_, BTreeSet<_>>::new();
    for module in &modules {
        for import in module.imports() {
            let source = (1..=import.len()).find_map(|length| passed_on.get(&import[..length]));
            let import = source.unwrap_or(&import);
            let shared =
                module.path.iter().zip(import).take_while(|(ours, theirs)| ours == theirs).count();
            if let (Some(from), Some(to)) = (module.path.get(..=shared), import.get(..=shared)) {
                edges
                    .entry(from.join("::"))
                    .or_default()
                    .extend(names.contains(to).then(|| to.join("::")));
            }
        }
    }
    let way_back = |start: &String| {
        let (mut trails, mut seen) = (vec![vec![start]], BTreeSet::new());
        while !trails.is_empty() {
            let trail = trails.remove(0);
            for next in edges.get(*trail.last().unwrap()).into_iter().flatten() {
                if next == start {
                    return Some(format!("{trail:?}"));
                }
                trails.extend(seen.insert(next).then(|| [&trail[..], &[next]].concat()));
            }
        }
        None
    };
    assert_none(edges.keys().filter_map(way_back));
}

#[test]
fn a_game_is_named_only_in_its_folder_in_the_list_and_in_help_texts() {
    let modules = modules();
    let is_folder =
        |name: &String| modules.iter().any(|it| it.path.len() == 3 && it.path[1] == *name);
    let in_games = modules.iter().filter(|it| it.path.len() == 2 && it.path[0] == "games");
    let games: Vec<_> = in_games.map(|it| &it.path[1]).filter(|name| is_folder(name)).collect();
    assert!(games.len() >= 3);

    let mut faults = Vec::new();
    for module in
        modules.iter().filter(|it| it.path != ["games"] && !MAY_NAME_A_GAME.contains(&&*it.name()))
    {
        let mut text = module.text.to_lowercase().replace("snake_case", "");
        if module.path[0] == "cli" {
            text = without_help(&text);
        }
        // The singular too: "mole".
        let is_named = |game: &&&String| {
            module.path.get(1) != Some(**game) && text.contains(game.trim_end_matches('s'))
        };
        faults.extend(
            games.iter().filter(is_named).map(|game| format!("{} names {game}", module.name())),
        );
    }
    assert_none(faults.into_iter());
}

/// Leaves out what clap shows: doc comments, and the examples after them.
fn without_help(text: &str) -> String {
    let mut parts = text.split("after_help = \"");
    let first = parts.next().unwrap();
    let code: String = [first]
        .into_iter()
        .chain(parts.map(|it| it.split_once("\")]").map_or(it, |it| it.1)))
        .collect();
    code.lines().filter(|line| !line.trim_start().starts_with("///")).collect()
}
