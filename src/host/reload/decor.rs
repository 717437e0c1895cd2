//! The owner's words and logo, which are files of their own that the config names.

use std::path::Path;

use crate::config::{self, Config};
use crate::engine::paint::Logo;

/// In bytes.
const LARGEST: usize = 8 << 20;

/// Reads them into the config. One that cannot be used is noted, and the built-in one stays.
pub fn decorated(mut config: Config) -> Config {
    let (cabinet, decor) = (&config.cabinet, &mut config.decor);
    let mut note = |key: &str, path: &Path, cause: String| {
        decor.faults.push(format!("cabinet.{key}: {} is not used: {cause}", path.display()));
    };
    if let Some(path) = &cabinet.words {
        match read(path).and_then(|bytes| decor.words.replaced(&config::text_of(&bytes)?)) {
            Ok(words) => decor.words = words,
            Err(cause) => note("words", path, cause),
        }
    }
    if let Some(path) = &cabinet.logo {
        let logo = read(path).and_then(|bytes| Logo::from_png(&bytes));
        decor.logo = logo.map_err(|cause| note("logo", path, cause)).ok();
    }
    config
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    // Without this flag, a named pipe in the file's place would hold us for ever.
    let bytes = super::read(path, libc::O_NONBLOCK, LARGEST)
        .map_err(|error| format!("{error}; check its name, and that everyone may read it"))?;
    if bytes.len() > LARGEST {
        return Err(format!("it is larger than {} MiB; use a smaller file", LARGEST >> 20));
    }
    Ok(bytes)
}
