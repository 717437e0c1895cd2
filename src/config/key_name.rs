//! Finds the key that somebody named, or says what is wrong with the name.

use super::lookup::{is_within, keys, split};
use super::problems::Problem;
use super::suggest;
use crate::schema::Kind;

/// Runs `use_kind` on the kind of this key, which may be an entry in a table of the owner's names.
pub fn with_kind<T>(path: &str, use_kind: impl FnOnce(&Kind) -> T) -> Result<T, Problem> {
    let keys = keys();
    let (table, _) = split(path);
    let kind = |path: &str| keys.iter().find(|(key, _)| key == path).map(|(_, key)| &key.kind);
    match (kind(path), kind(table)) {
        (Some(kind), _) => Ok(use_kind(kind)),
        (_, Some(Kind::Named { of, .. })) => Ok(use_kind(of)),
        (_, Some(Kind::BySwitches(numbers))) => Ok(use_kind(&Kind::Choice(numbers))),
        _ => Err(if let Some((whole, _)) = keys.iter().find(|(key, _)| is_within(path, key)) {
            Problem::error(format!("`{whole}` has no parts that can be named so"))
                .help(format!("`cabinet config get {whole}` shows how it is written"))
        } else if let Some((example, _)) = keys.iter().find(|(key, _)| is_within(key, path)) {
            Problem::error(format!("`{path}` is a section"))
                .help(format!("name one of its keys, such as `{example}`"))
        } else {
            suggest::unknown_path(path)
        }),
    }
}
