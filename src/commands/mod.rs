//! The command line: one module for each command.

mod audits;
mod bench;
mod calibrate;
mod check;
mod config;
mod doctor;
mod gallery;
mod inputs;
mod manual;
mod play;
mod reload;
mod run;
mod scores;
mod screenshot;
mod script;
mod service;
mod sim;
mod status;
mod tune;
mod view;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An arcade kiosk for the Raspberry Pi: Snake, Labyrinth and Whack-a-Mole.
#[derive(Parser)]
#[command(name = "cabinet", version)]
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
    Reload(reload::Args),
    Config(config::Args),
    Scores(scores::Args),
    Audits(audits::Args),
    Tune(tune::Args),
    Play(play::Args),
    Bench(bench::Args),
    Gallery(gallery::Args),
    Words(words::Args),
    Manual(manual::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome = match CommandLine::parse().command {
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
        Command::Reload(args) => reload::run(args),
        Command::Config(args) => config::run(args),
        Command::Scores(args) => scores::run(args),
        Command::Audits(args) => audits::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Gallery(args) => gallery::run(args),
        Command::Words(args) => words::run(args),
        Command::Play(args) => play::run(args),
        Command::Manual(args) => manual::run(args),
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
