//! The owner's words and font, which are files of their own that the config names.

mod text;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::config::Config;

/// Reads them into the config. One that cannot be used is noted, and the built-in one stays.
pub fn with_owner_files(mut config: Config) -> Config {
    text::read_into(&mut config);
    config
}

fn not_used(key: &str, path: &Path, cause: &str) -> String {
    format!("{key}: {} is not used: {cause}", path.display())
}

/// `largest` is in bytes.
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
