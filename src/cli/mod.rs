//! The command line: one module for each command.

mod audits;
mod backup;
mod bench;
mod calibrate;
mod check;
mod collect;
mod config;
mod credits;
mod decode_picture;
mod doctor;
mod gallery;
mod help;
mod inputs;
mod manual;
mod map;
mod play;
mod reload;
mod restore;
mod run;
mod scores;
mod screenshot;
mod script;
mod service;
mod service_user;
mod setup;
mod sim;
mod spreadsheet;
mod status;
mod tune;
mod view;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

/// An arcade kiosk for the Raspberry Pi: Snake, Labyrinth and Whack-a-Mole.
#[derive(Parser)]
#[command(name = "cabinet", version)]
#[command(after_help = "Examples:
  cabinet sim                                   Play in a browser, with no Pi
  cabinet status                                See how the cabinet is doing
  cabinet config set cabinet.difficulty easy    Change a setting while it runs
  cabinet doctor                                Find out why something does not work
  cabinet help scores                           More about one command")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

/// Each command's help is the doc comment of its `Args`.
#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Sim(sim::Args),
    Script(script::Args),
    Check(check::Args),
    Status(status::Args),
    Screenshot(screenshot::Args),
    View(view::Args),
    Inputs(inputs::Args),
    Doctor(doctor::Args),
    Service(service::Args),
    Calibrate(calibrate::Args),
    Map(map::Args),
    Setup(setup::Args),
    Reload(reload::Args),
    Config(config::Args),
    Scores(scores::Args),
    Audits(audits::Args),
    Collect(collect::Args),
    Credits(credits::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Tune(tune::Args),
    Play(play::Args),
    Bench(bench::Args),
    Gallery(gallery::Args),
    Words(words::Args),
    Manual(manual::Args),
    DecodePicture(decode_picture::Args),
}

fn command_line() -> CommandLine {
    // An axis, as in `config set keys.up -ABS_X`, is a value though it looks like a flag.
    let arguments = std::env::args_os().map(|argument| match argument.to_str() {
        Some(axis) if axis.to_uppercase().starts_with("-ABS_") => format!(" {axis}").into(),
        _ => argument,
    });
    let command = help::grouped(CommandLine::command()).mut_subcommands(with_every_path_flag);
    let matches = command.get_matches_from(arguments);
    CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// Lets a script pass --config, --data and --socket to every command that takes any of them. A
/// command that uses only one must then be given that one, or it would act on another cabinet.
fn with_every_path_flag(command: clap::Command) -> clap::Command {
    let is_taken = |flag: &&str| command.get_arguments().any(|arg| arg.get_id() == flag);
    let (taken, others): (Vec<_>, Vec<_>) =
        ["config", "data", "socket"].into_iter().partition(is_taken);
    let unused = others.into_iter().map(|flag| Arg::new(flag).long(flag).hide(true).global(true));
    match taken[..] {
        [] => command,
        [only] => command.args(unused.map(|flag| flag.requires(only))),
        _ => command.args(unused),
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome = match command_line().command {
        Command::Run(args) => run::run(args),
        Command::Sim(args) => sim::run(args),
        Command::Script(args) => script::run(args),
        Command::Check(args) => check::run(args),
        Command::Status(args) => status::run(args),
        Command::Screenshot(args) => screenshot::run(args),
        Command::View(args) => view::run(args),
        Command::Inputs(args) => inputs::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Service(args) => service::run(args),
        Command::Calibrate(args) => calibrate::run(args),
        Command::Map(args) => map::run(args),
        Command::Setup(args) => setup::run(args),
        Command::Reload(args) => reload::run(args),
        Command::Config(args) => config::run(args),
        Command::Scores(args) => scores::run(args),
        Command::Audits(args) => audits::run(args),
        Command::Collect(args) => collect::run(args),
        Command::Credits(args) => credits::run(args),
        Command::Backup(args) => backup::run(args),
        Command::Restore(args) => restore::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Gallery(args) => gallery::run(args),
        Command::Words(args) => words::run(args),
        Command::Play(args) => play::run(args),
        Command::Manual(args) => manual::run(args),
        Command::DecodePicture(args) => decode_picture::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if is_closed_output(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let message = format!("{error:#}");
            // The config's messages, like a compiler's, bring their own headings.
            let heading = if message.starts_with("error") { "" } else { "error: " };
            let _ = writeln!(io::stderr(), "{heading}{}", message.trim_end());
            ExitCode::FAILURE
        }
    }
}

/// Only a bare write error counts: one with context is about some other pipe or socket.
fn is_closed_output(error: &anyhow::Error) -> bool {
    error.chain().count() == 1
        && error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
