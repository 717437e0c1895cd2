//! Finds fault with combinations of values that are each fine alone.

use serde::Deserialize;
use serde_json::Value;

use super::Screen;
use super::lookup::{self, is_within, join};
use super::problems::Problem;
use super::read::Reading;
use super::spelling::HIGHEST_HEADER_PIN;
use super::suggest::nearest;
use crate::engine::view::View;
use crate::games::sounds::track_names;
use crate::games::{ConfiguredGame, GAMES, Limit};
use crate::input::Source;
use crate::schema::Kind;

/// A pin that is taken from one of these stops whatever is on that bus, and the kernel allows it.
const BUSES: [(&str, &[i64]); 5] = [
    ("the HAT's ID memory", &[0, 1]),
    ("I2C", &[2, 3]),
    ("SPI", &[7, 8, 9, 10, 11]),
    ("the serial port (UART)", &[14, 15]),
    ("I2S sound", &[18, 19, 20, 21]),
];

pub fn cross_check(reading: &mut Reading, games: &[ConfiguredGame]) {
    let mut found = Vec::new();
    for ConfiguredGame { game, options, modes } in games {
        if modes.modes().next().is_none() {
            let cure = "list at least one, or take the game out of cabinet.games";
            let problem = Problem::error("there are no modes").help(cure);
            found.push(reading.locate(&join(game.name, "modes"), problem));
        }
        for objection in options.objections() {
            let key = join(game.name, objection.key);
            found.push(reading.locate(&key, Problem::error(objection.message)));
        }
    }
    found.extend(menu(reading));
    found.extend(lockout(reading));
    found.extend(bonus(reading));
    found.extend(open_keys(reading));
    found.extend(pins(reading));
    found.extend(key_codes(reading));
    found.extend(playlists(reading));
    reading.problems.extend(found);
}

/// Boards that the file asks for and this screen cannot show. Presets are never at fault.
pub fn misfits(reading: &Reading, games: &[ConfiguredGame], screen: &Screen) -> Vec<Problem> {
    let Some(screen) = screen.under(&reading.json["display"]) else { return Vec::new() };
    let misfit = |game: &str, Limit { key, most, fallback }| {
        let key = join(game, key);
        let cells = reading.uses(&key).first()?.value.as_i64()?;
        let cause = format!("{cells} cells are too fine for a screen of {screen}");
        let problem = match fallback {
            Some(fallback) => Problem::warning(cause).help(fallback),
            None => Problem::error(cause).help(format!(
                "the most that fit is {most}; for another screen, check with --size"
            )),
        };
        (reading.places.contains_key(&key) && cells > most.into())
            .then(|| reading.locate(&key, problem))
    };
    let (on_menu, mut problems) = (reading.uses("cabinet.games"), Vec::new());
    for ConfiguredGame { game, options, .. } in games {
        if on_menu.iter().any(|on| on.value == game.name) {
            let limits = options.limits(&View::unattended(screen)).into_iter();
            problems.extend(limits.filter_map(|limit| misfit(game.name, limit)));
        }
    }
    problems
}

/// A value and the dotted name of its place, which ends in an index if it is in a list.
struct Use<'a> {
    place: String,
    key: String,
    value: &'a Value,
}

impl Reading {
    pub fn locate(&self, key: &str, problem: Problem) -> Problem {
        problem.about(key).at(self.places.get(key).cloned())
    }

    fn locate_use(&self, used: &Use, problem: Problem) -> Problem {
        problem.about(&used.key).at(self.places.get(&used.place).cloned())
    }

    /// Every plain value at or under `key`, except presets that stand in for a wrong value.
    fn uses(&self, key: &str) -> Vec<Use<'_>> {
        let value = key.split('.').fold(&self.json, |table, name| &table[name]);
        let used = |place, value| Use { place, key: key.into(), value };
        match value {
            _ if self.rejected.iter().any(|rejected| is_within(key, rejected)) => Vec::new(),
            Value::Object(table) => {
                table.keys().flat_map(|name| self.uses(&join(key, name))).collect()
            }
            Value::Array(items) => items
                .iter()
                .zip(0..)
                .map(|(item, index)| used(format!("{key}.{index}"), item))
                .collect(),
            _ => vec![used(key.into(), value)],
        }
    }

    /// Each use of a value that came before, with that earlier use. Presets come before the file.
    fn repeats<'u, 'a>(&self, uses: &'u mut [Use<'a>]) -> Vec<(&'u Use<'a>, &'u Use<'a>)> {
        uses.sort_by_key(|used| self.places.get(&used.place).map(|span| span.start));
        let uses = &*uses;
        let earlier =
            |index: usize| uses[..index].iter().find(|used| used.value == uses[index].value);
        (0..uses.len()).filter_map(|index| Some((&uses[index], earlier(index)?))).collect()
    }
}

fn menu(reading: &Reading) -> Vec<Problem> {
    if reading.json["cabinet"]["games"][0].is_null() {
        let problem = Problem::error("there are no games");
        let cure = format!("list at least one, such as games = [{:?}]", GAMES[0].name);
        return vec![reading.locate("cabinet.games", problem.help(cure))];
    }
    let twice = |(game, _): (&Use, _)| {
        let problem = Problem::error(format!("{} is listed twice", game.value));
        reading.locate_use(game, problem.help("keep one of the two"))
    };
    reading.repeats(&mut reading.uses("cabinet.games")).into_iter().map(twice).collect()
}

fn lockout(reading: &Reading) -> Option<Problem> {
    let time = |key| reading.uses(key).first()?.value.as_u64();
    (time("timings.game_over")? <= time("timings.game_over_lockout")?).then(|| {
        let problem = Problem::warning("the game-over screen ends before it takes any input");
        let cure = "make game_over longer than game_over_lockout, or nobody can sign a score";
        reading.locate("timings.game_over", problem.help(cure))
    })
}

fn bonus(reading: &Reading) -> Vec<Problem> {
    let fault = |row: &Use| {
        let coins = row.value["coins"].as_u64()?;
        let cause = match row.value["credits"].as_u64() {
            None => "this entry has no `credits`".into(),
            Some(credits) if credits < coins => format!("{coins} coins would give only {credits}"),
            Some(_) => return None,
        };
        let cure = format!("give the whole number that they buy, such as credits = {}", coins + 1);
        Some(reading.locate_use(row, Problem::error(cause).help(cure)))
    };
    reading.uses("credits.bonus").iter().filter_map(fault).collect()
}

fn open_keys(reading: &Reading) -> Vec<Problem> {
    let warn = |(cause, key): (&str, &str)| {
        let cure = format!("if players can reach a keyboard, set {key} = false");
        let place = reading.places.get(key).or(reading.places.get("credits.coins_per_game"));
        Problem::warning(cause).help(cure).at(place.cloned())
    };
    open_to_keyboards(&reading.json).map(warn).collect()
}

/// What a keyboard lets anyone do on a paid cabinet, each with the key that forbids it.
pub fn open_to_keyboards(json: &Value) -> impl Iterator<Item = (&'static str, &'static str)> {
    let (credits, service) = (&json["credits"], &json["service"]);
    let coins = (credits["keyboard_coins"] == true)
        .then_some(("a keyboard's 5 gives free games, booked as cash", "credits.keyboard_coins"));
    let menu = (service["keyboard"] == true && service["access"] != "locked")
        .then_some(("a keyboard's F2 opens the service menu", "service.keyboard"));
    let is_paid = credits["coins_per_game"] != 0;
    coins.into_iter().chain(menu).filter(move |_| is_paid)
}

fn pins(reading: &Reading) -> Vec<Problem> {
    let gpio = &reading.json["gpio"];
    if gpio["driver"] == "off" {
        return Vec::new();
    }
    let mut pins = Vec::new();
    for (key, _) in lookup::keys().iter().filter(|(_, key)| holds_pins(&key.kind)) {
        pins.extend(reading.uses(key).into_iter().filter(|used| used.value.is_number()));
    }

    let mut problems = Vec::new();
    for (pin, first) in reading.repeats(&mut pins) {
        let how = if reading.places.contains_key(&first.place) { "" } else { " by default" };
        let message = format!("pin {} is used twice: {} has it{how}", pin.value, first.key);
        let cure = "give one of the two another pin, or \"off\"";
        problems.push(reading.locate_use(pin, Problem::error(message).help(cure)));
    }
    let is_header = gpio["chip"] == "auto" || gpio["driver"] == "rppal";
    for pin in pins.iter().filter(|_| is_header) {
        problems.extend(header_pin(pin.value).map(|problem| reading.locate_use(pin, problem)));
    }
    problems
}

fn holds_pins(kind: &Kind) -> bool {
    match kind {
        Kind::WordOr(_, of) | Kind::List { of, .. } => holds_pins(of),
        _ => matches!(kind, Kind::Pin),
    }
}

fn header_pin(pin: &Value) -> Option<Problem> {
    let pin = pin.as_i64()?;
    if pin > HIGHEST_HEADER_PIN {
        let cure = format!(
            "expected a BCM pin number from 0 to {HIGHEST_HEADER_PIN}, as in GPIO17, and not a \
             position on the header"
        );
        return Some(Problem::error(format!("{pin} is out of range")).help(cure));
    }
    let (bus, _) = BUSES.iter().find(|(_, pins)| pins.contains(&pin))?;
    let cure = "that is fine if nothing uses it; otherwise choose another pin";
    Some(Problem::warning(format!("pin {pin} also serves {bus}")).help(cure))
}

fn key_codes(reading: &Reading) -> Vec<Problem> {
    let twice = |(code, first): (&Use, &Use)| {
        let problem = Problem::error(format!("this key is used twice: {} has it", first.key));
        reading.locate_use(code, problem.help("a key works one control; keep one of the two"))
    };
    // One button or axis may mean one thing on the first player's pad and another on the second's.
    let is_key = |used: &Use| Source::deserialize(used.value).is_ok_and(Source::is_keyboards);
    let table = |used: &Use| (!is_key(used)).then(|| is_within(&used.key, "keys.player2"));
    let mut problems = Vec::new();
    for which in [None, Some(false), Some(true)] {
        let mut uses = reading.uses("keys");
        uses.retain(|used| table(used) == which);
        problems.extend(reading.repeats(&mut uses).into_iter().map(twice));
    }
    problems
}

fn playlists(reading: &Reading) -> Vec<Problem> {
    let own = reading.json["sound"]["tracks"].as_object().into_iter().flat_map(|own| own.keys());
    let mut names: Vec<_> = own.map(String::as_str).collect();
    track_names().for_each(|name| names.push(name));
    let unknown = |track: &Use| {
        let name = track.value.as_str().filter(|name| !names.contains(name))?;
        let cure = match nearest(name, names.iter().copied()) {
            Some(guess) => format!("did you mean \"{guess}\"?"),
            None => "name one from `cabinet play --list`, or add it under [sound.tracks]".into(),
        };
        Some(
            reading.locate_use(
                track,
                Problem::error(format!("there is no track {name:?}")).help(cure),
            ),
        )
    };
    reading.uses("sound.playlists").iter().filter_map(unknown).collect()
}
