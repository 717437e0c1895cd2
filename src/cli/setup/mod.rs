//! `cabinet setup`

mod controls;
mod machine;
mod questions;

use std::io::{self, Write};
use std::process::Command;

use anyhow::{Result, bail, ensure};

use self::controls::Wired;
use self::machine::{run_program, systemctl};
use self::questions::{ask, confirm, whole_number};
use super::check::TargetFlags;
use super::config::{EditTarget, change};
use super::doctor;
use crate::config::Config;
use crate::control::finding::{Finding, Part};
use crate::daemon::paths::{DataFlag, Paths, SYSTEM_CONFIG, SYSTEM_DATA, SYSTEM_SOCKET};

const QUIET_BOOT: &str = "/usr/lib/arcade-cabinet/quiet-boot";

const WAY_BACK: &str = "To have the login prompt back, switch off, put the card in any computer, and make \
an empty\nfile named cabinet-off on the card's bootfs drive. Delete it to have the cabinet again.";

const DESKTOP: &str =
    "the cabinet is installed, but a desktop holds the screen. To boot without the desktop:
  sudo systemctl set-default multi-user.target && sudo reboot
To have it back: sudo systemctl disable cabinet && sudo systemctl set-default graphical.target";

const NO_SCREEN: &str =
    "the cabinet is installed, but has no screen. It will use one as soon as it appears. Try:
  HDMI          plug it in (on a Pi 4 or 5, next to the power socket), switch it on, and reboot;
                or add video=HDMI-A-1:1280x720@60D to the line in /boot/firmware/cmdline.txt
  Ribbon cable  switch off, and reseat both ends and the display's power leads
  SPI panel     add its maker's dtoverlay= line to /boot/firmware/config.txt, and reboot
`cat /proc/fb` lists the screens that Linux has found.";

/// Take an installed package to a playing cabinet
///
/// It asks what is wired, what a game costs and how loud to be, adds you to the group cabinet,
/// starts the service and prints doctor's report. Given any of those answers or --yes, it asks
/// nothing, and leaves the rest as it is. It is safe to run again.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sudo cabinet setup
  sudo cabinet setup --controls buttons,switches --coins 1 --volume 60 --ssh")]
pub struct Args {
    /// What is wired to the GPIO header: buttons, switches, buttons,switches or none. The list may
    /// also name touch, keyboard, gamepad and encoder
    #[arg(long, value_name = "LIST")]
    controls: Option<Wired>,
    /// The price of a game; 0 is free play
    #[arg(long, value_name = "N", value_parser = whole_number)]
    coins: Option<u32>,
    /// From 0 to 100
    #[arg(long, value_name = "PERCENT", value_parser = whole_number)]
    volume: Option<u32>,
    /// Turn SSH on if it is off
    #[arg(long)]
    ssh: bool,
    /// Ask nothing
    #[arg(long, short)]
    yes: bool,
    /// Also hide the boot text, the cursor and the rainbow
    #[arg(long)]
    quiet_boot: bool,
    /// Bring those back, and do nothing else
    #[arg(long, exclusive = true)]
    undo_quiet_boot: bool,
    /// Only fail unless starting the service would take the screen from whoever runs this
    #[arg(long, hide = true, exclusive = true)]
    is_screen_in_use: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    if args.is_screen_in_use {
        ensure!(machine::is_on_console() || machine::has_desktop(), "nobody is using the screen");
        return Ok(());
    }
    machine::check()?;
    if args.undo_quiet_boot {
        return run_program(Command::new(QUIET_BOOT).arg("undo"));
    }
    let may_ask =
        !(args.yes || args.ssh) && args.controls.is_none() && args.coins.or(args.volume).is_none();
    let data = DataFlag { data: Some(SYSTEM_DATA.into()) };
    let target = EditTarget::new(&TargetFlags::of_the_service(), &data);
    // A file with a mistake in it is for the report to show, unless there is something to write.
    if may_ask || args.controls.is_some() || args.coins.or(args.volume).is_some() {
        let config = target.config_to_change()?;
        if may_ask {
            ask_for_settings(&mut args, &config);
        }
        write_settings(&args, &config, &target)?;
    }
    machine::join_group()?;
    if args.quiet_boot {
        run_program(Command::new(QUIET_BOOT).arg("apply"))?;
    }
    let is_on_console = machine::is_on_console();
    if keep_a_way_in(args.ssh, may_ask, is_on_console)? {
        start(is_on_console)
    } else {
        systemctl(&["disable", "cabinet.service"])?;
        say("The settings are saved, and the cabinet will not start. Run this again to start it.")
    }
}

/// The terminal may have gone with the console.
fn say(text: &str) -> Result<()> {
    _ = writeln!(io::stdout(), "{text}");
    Ok(())
}

fn ask_for_settings(args: &mut Args, config: &Config) {
    _ = say(
        "Touchscreens and USB devices are found by themselves, but an unwired pin looks like a\n\
             button at rest. Which are wired to the GPIO header: buttons, switches, both or none?",
    );
    let is_new = config.gpio == Config::default().gpio && !machine::has_been_set_up();
    args.controls = ask(if is_new { "none" } else { "as before" }, |answer| match answer {
        "as before" => Ok(None),
        list => list.parse().map(Some),
    })
    .flatten();
    _ = say("How many coins does a game cost? 0 is free play.");
    args.coins = ask(&config.credits.coins_per_game.to_string(), |answer| match answer {
        "no" | "n" | "none" | "free" => Ok(0),
        "yes" | "y" => Ok(1),
        price => whole_number(price),
    });
    _ = say("How loud, from 0 to 100?");
    args.volume = ask(&config.sound.volume.to_string(), whole_number);
}

fn write_settings(args: &Args, config: &Config, target: &EditTarget) -> Result<()> {
    let mut edits = args.controls.map(|wired| wired.edits(&config.gpio)).unwrap_or_default();
    let mut set =
        |key: &str, value: &dyn ToString| edits.push((key.into(), Some(value.to_string())));
    if let Some(coins) = args.coins.filter(|&it| it != config.credits.coins_per_game) {
        set("credits.coins_per_game", &coins);
    }
    if let Some(volume) = args.volume.filter(|&it| it != u32::from(config.sound.volume)) {
        set("sound.volume", &volume);
    }
    if args.coins > Some(0) && config.gpio.buttons[&crate::input::Control::Coin].is_none() {
        say(
            "An encoder's coin button works as it is. For an acceptor on the header, name its pin:\n  \
             cabinet config set gpio.buttons.coin 4 && cabinet config set gpio.driver kernel",
        )?;
    }
    if !edits.is_empty() {
        change(target, &edits, &mut io::sink())?;
        say(&format!("The answers are now in {SYSTEM_CONFIG}."))?;
    }
    Ok(())
}

/// Tells an owner who could be locked out, and offers SSH. Returns whether to go on.
fn keep_a_way_in(wants_ssh: bool, may_ask: bool, is_on_console: bool) -> Result<bool> {
    let mut has_ssh = machine::is_ssh_on();
    if is_on_console || !has_ssh {
        say(
            "\nThe cabinet is about to take this machine's screen and every keyboard, now and at each\n\
             boot. There will be no login prompt: you look after it from another computer, over SSH.",
        )?;
    }
    if !has_ssh
        && (wants_ssh || (may_ask && confirm("SSH is off. Turn it on?", true) == Some(true)))
    {
        machine::turn_ssh_on()?;
        has_ssh = true;
    }
    if has_ssh {
        if is_on_console {
            say(&format!("Log in with: ssh {}\n{WAY_BACK}", machine::login()))?;
        }
        return Ok(true);
    }
    say(&format!("SSH is off; `sudo cabinet setup --ssh` turns it on.\n{WAY_BACK}"))?;
    // With no answer, only somebody at the console has anything to lose.
    Ok(!may_ask || confirm("Start the cabinet all the same?", false).unwrap_or(!is_on_console))
}

fn start(is_on_console: bool) -> Result<()> {
    systemctl(&["enable", "cabinet.service"])?;
    if machine::has_desktop() {
        report()?;
        bail!(DESKTOP);
    }
    if let Some(file) = doctor::off_switch() {
        report()?;
        bail!("{} keeps the cabinet from starting; delete it, and run this again", file.display());
    }
    if is_on_console {
        report()?;
        say("Press Enter to start the cabinet, or wait half a minute.")?;
        questions::pause();
        return systemctl(&["restart", "--no-block", "cabinet.service"]);
    }
    let started = systemctl(&["restart", "cabinet.service"]);
    let findings = report()?;
    started?;
    let is_a_screen = |it: &Finding| it.part == Part::Screen && it.cure.is_none();
    ensure!(findings.iter().any(is_a_screen), NO_SCREEN);
    say(&format!(
        "The cabinet is running, and will at every boot. Its settings are in {SYSTEM_CONFIG}."
    ))
}

fn report() -> Result<Vec<Finding>> {
    let [config, data, socket] = [SYSTEM_CONFIG, SYSTEM_DATA, SYSTEM_SOCKET].map(Into::into);
    let findings = doctor::examine(&Paths { config, data, socket })?;
    say(&format!("\n{}", doctor::in_words(&findings)))?;
    Ok(findings)
}
