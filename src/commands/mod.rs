//! The command line: one module for each command.

mod audits;
mod check;
mod config;
mod doctor;
mod inputs;
mod manual;
mod play;
mod run;
mod scores;
mod screenshot;
mod script;
mod sim;
mod status;
mod tune;
mod view;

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
    Config(config::Args),
    Scores(scores::Args),
    Audits(audits::Args),
    Tune(tune::Args),
    Play(play::Args),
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
        Command::Config(args) => config::run(args),
        Command::Scores(args) => scores::run(args),
        Command::Audits(args) => audits::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Play(args) => play::run(args),
        Command::Manual(args) => manual::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
