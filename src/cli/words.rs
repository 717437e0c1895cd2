use std::io::{self, Write};

use crate::engine::words::LANGUAGES;
use crate::games::words;

/// Print every word that players see, as a file to translate or change
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet words | sudo tee /etc/cabinet/words.toml
  sudo cabinet config set cabinet.words words.toml
  sudo nano /etc/cabinet/words.toml       Each save applies at once")]
pub struct Args {
    /// The built-in language to start from
    #[arg(value_parser = LANGUAGES, default_value = LANGUAGES[0])]
    language: String,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    Ok(io::stdout().write_all(words::source(&args.language).as_bytes())?)
}
