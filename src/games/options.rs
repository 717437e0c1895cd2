//! A game's section of the config, read into a struct of its own.

use std::any::Any;
use std::fmt::Display;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Lobby;
use crate::engine::equipment::Equipment;
use crate::engine::view::View;
use crate::schema::Setting;

pub trait Options: Lobby + AsAny + Send + Sync {
    /// Finds fault with combinations of values that are each fine alone.
    fn objections(&self) -> Vec<Objection> {
        Vec::new()
    }

    /// The most cells that this screen can show, for each key that counts them.
    fn limits(&self, _view: &View) -> Vec<Limit> {
        Vec::new()
    }

    /// For a game that needs aim: whether a stick aims in it, on a cabinet with these controls.
    fn is_aimed_by_stick(&self, _equipment: Equipment) -> bool {
        false
    }

    /// Keys, with values that make a round of that mode about this percentage as long.
    fn stretched(&self, mode: &str, percent: u64) -> Vec<(&'static str, u64)>;
}

pub struct Objection {
    /// The key at which the message should point.
    pub key: &'static str,
    /// The cause and the cure.
    pub message: String,
}

pub struct Limit {
    pub key: &'static str,
    pub most: i32,
    /// What the game does about a higher value. Without this, a higher value is an error.
    pub fallback: Option<String>,
}

/// Lets a mode have its game's own type back.
pub trait AsAny {
    fn as_any(&self) -> &dyn Any;
}

impl<T: Any> AsAny for T {
    fn as_any(&self) -> &dyn Any {
        self
    }
}

/// Takes a resolved section, in which a key's special word, such as "auto" or "off", is `null`.
pub fn read<T: Options + DeserializeOwned + 'static>(
    section: &Value,
) -> serde_json::Result<Arc<dyn Options>> {
    Ok(Arc::new(T::deserialize(section)?))
}

/// Rounded to the nearest.
pub fn percent_of(value: u64, percent: u64) -> u64 {
    (value * percent + 50) / 100
}

/// Refuses a replay's setting that its key could not have had in any config.
pub fn require(
    settings: &[Setting],
    name: &str,
    value: impl TryInto<i64> + Copy + Display,
) -> Result<(), String> {
    let range = settings.iter().find(|it| it.name == name).and_then(|it| it.kind.range());
    match (range, value.try_into()) {
        (Some(range), Ok(value)) if range.contains(&value) => Ok(()),
        _ => Err(format!("its {name} is {value}, which no config allows")),
    }
}

/// The same for each of these keys that is a number in `values`, a struct.
pub fn require_all(settings: &[Setting], values: &impl Serialize) -> Result<(), String> {
    let values = serde_json::to_value(values).map_err(|error| error.to_string())?;
    let mut numbers = settings.iter().filter(|key| values[key.name].is_number());
    numbers.try_for_each(|key| {
        require(settings, key.name, values[key.name].as_i64().unwrap_or(i64::MAX))
    })
}
