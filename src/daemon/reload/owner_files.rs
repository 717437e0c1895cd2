//! The owner's words and logo, which are files of their own that the config names.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::config::{self, Config};
use crate::engine::paint::Logo;

/// In bytes.
const LARGEST_WORDS: usize = config::LARGEST_FILE;
const LARGEST_LOGO: usize = 8 << 20;

/// Reads them into the config. One that cannot be used is noted, and the built-in one stays.
pub fn with_owner_files(mut config: Config) -> Config {
    let (cabinet, files) = (&config.cabinet, &mut config.owner_files);
    let mut note = |key: &str, path: &Path, cause: String| {
        files.faults.push(format!("cabinet.{key}: {} is not used: {cause}", path.display()));
    };
    if let Some(path) = &cabinet.words {
        match load(path, LARGEST_WORDS, |bytes| files.words.replaced(&config::text_of(bytes)?)) {
            Ok(words) => files.words = words,
            Err(cause) => note("words", path, cause),
        }
    }
    if let Some(path) = &cabinet.logo {
        let logo = load(path, LARGEST_LOGO, Logo::from_png);
        files.logo = logo.map_err(|cause| note("logo", path, cause)).ok();
    }
    config
}

fn load<T>(
    path: &Path,
    largest: usize,
    decode: impl FnOnce(&[u8]) -> Result<T, String>,
) -> Result<T, String> {
    // Merely opening a device can have effects, and a pipe may never end.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err("it is not an ordinary file; check its name".into());
    }
    let bytes = super::read(path, libc::O_NONBLOCK, largest)
        .map_err(|error| format!("{error}; check its name, and that everyone may read it"))?;
    if bytes.len() > largest {
        return Err(format!("it is larger than {} MiB; use a smaller file", largest >> 20));
    }
    // A panic in a decoder is treated as an error in the file.
    catch_unwind(AssertUnwindSafe(|| decode(&bytes)))
        .unwrap_or_else(|_| Err("it is damaged; save it again".into()))
}
