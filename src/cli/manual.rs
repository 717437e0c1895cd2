use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

/// Write the man pages and shell completions, for packaging
#[derive(clap::Args)]
#[command(
    hide = true,
    after_help = "Writes DIR/man/cabinet*.1 and DIR/completions/{cabinet.bash,_cabinet,cabinet.fish}."
)]
pub struct Args {
    /// The folder to write into; it is made if need be
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> anyhow::Result<()> {
    write(&dir)
        .with_context(|| format!("cannot write in {}; name a folder of yours", dir.display()))
}

fn write(folder: &Path) -> std::io::Result<()> {
    let (pages, completions) = (folder.join("man"), folder.join("completions"));
    fs::create_dir_all(&pages)?;
    fs::create_dir_all(&completions)?;

    let mut cabinet = public_commands();
    for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
        clap_complete::generate_to(shell, &mut cabinet, "cabinet", &completions)?;
    }
    let mut cabinet = public_commands().disable_help_subcommand(true);
    cabinet.build();
    write_pages(&cabinet, &pages)
}

/// The completion scripts would offer hidden commands too.
fn public_commands() -> Command {
    let all = super::CommandLine::command();
    Command::new("cabinet")
        .version(env!("CARGO_PKG_VERSION"))
        .about(all.get_about().cloned().unwrap_or_default())
        .after_help(all.get_after_help().cloned().unwrap_or_default())
        .subcommand_required(true)
        .subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()).cloned())
}

fn write_pages(command: &Command, folder: &Path) -> std::io::Result<()> {
    let page = clap_mangen::Man::new(command.clone().after_help(None::<&str>))
        .source(concat!("cabinet ", env!("CARGO_PKG_VERSION")))
        .manual("Arcade cabinet");
    let mut roff = Vec::new();
    page.render(&mut roff)?;
    roff.extend(
        examples(&command.get_after_help().map(ToString::to_string).unwrap_or_default()).bytes(),
    );
    fs::write(folder.join(page.get_filename()), roff)?;
    command.get_subcommands().try_for_each(|command| write_pages(command, folder))
}

/// A command's closing help as a section that keeps its columns, which `man` would else refill.
fn examples(help: &str) -> String {
    let escape = |line: &str| {
        format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"))
    };
    let lines: String = help.lines().filter(|&line| line != "Examples:").map(escape).collect();
    if lines.is_empty() { lines } else { format!(".SH EXAMPLES\n.nf\n{lines}.fi\n") }
}
