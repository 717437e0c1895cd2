//! What `setup` asks of the system, and does to it.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, iter};

use anyhow::{Context, Result, ensure};
use nix::unistd::Group;

use crate::daemon::paths::SYSTEM_DATA;
use crate::os::users;

const VIRTUAL_CONSOLE_MAJOR: u32 = 4;
/// The serial ports share that major number, from this minor on.
const FIRST_SERIAL_MINOR: u32 = 64;
const DESKTOPS: [&str; 4] = ["Xorg", "labwc", "wayfire", "weston"];

pub fn check() -> Result<()> {
    ensure!(
        users::user_id("cabinet").is_some() && Path::new("/run/systemd/system").exists(),
        "this sets up the package on a Pi, and that is not installed here; run `sudo apt install \
         ./FILE.deb` first, or play in a browser with `cabinet sim`"
    );
    ensure!(
        rustix::process::geteuid().is_root(),
        "this changes the system; run: sudo cabinet setup"
    );
    Ok(())
}

pub fn run_program(command: &mut Command) -> Result<()> {
    let name = command.get_program().to_string_lossy().into_owned();
    let status =
        command.stdin(Stdio::null()).status().with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} has failed; see its message above");
    Ok(())
}

pub fn systemctl(arguments: &[&str]) -> Result<()> {
    run_program(Command::new("systemctl").arg("--quiet").args(arguments))
}

fn systemctl_says(arguments: &[&str]) -> bool {
    Command::new("systemctl").args(arguments).output().is_ok_and(|output| output.status.success())
}

/// Whether the cabinet has been played or adjusted, so that its config is somebody's choice.
pub fn has_been_set_up() -> bool {
    let has_members =
        Group::from_name("cabinet").ok().flatten().is_some_and(|it| !it.mem.is_empty());
    has_members || Path::new(SYSTEM_DATA).join("scores.dat").exists()
}

/// Whether this was typed at the machine's own keyboard. sudo gives its command a new terminal, so
/// every parent is looked at.
pub fn is_on_console() -> bool {
    let stat = |process: &str| {
        let line = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        let mut fields = line.rsplit_once(") ")?.1.split(' ').map(String::from);
        Some((fields.nth(1)?, fields.nth(2)?.parse::<u32>().ok()?))
    };
    iter::successors(stat("self"), |(parent, _)| stat(parent)).any(|(parent, terminal)| {
        let (major, minor) = ((terminal >> 8) & 0xfff, terminal & 0xff);
        // tmux and screen have no such parent, but keep the login's variables.
        let variables = fs::read(format!("/proc/{parent}/environ")).unwrap_or_default();
        (major == VIRTUAL_CONSOLE_MAJOR && minor < FIRST_SERIAL_MINOR)
            || variables.split(|&byte| byte == 0).any(|it| it.starts_with(b"XDG_VTNR="))
    })
}

pub fn has_desktop() -> bool {
    let mut processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let is_desktop = |name: String| DESKTOPS.contains(&name.trim_end());
    systemctl_says(&["is-active", "display-manager.service"])
        || processes.any(|it| fs::read_to_string(it.path().join("comm")).is_ok_and(is_desktop))
}

/// It must be there after a reboot too.
pub fn is_ssh_on() -> bool {
    systemctl_says(&["is-enabled", "ssh.service"])
        || systemctl_says(&["is-enabled", "ssh.socket"])
        || systemctl_says(&["is-enabled", "dropbear.service"])
}

pub fn turn_ssh_on() -> Result<()> {
    let cure = "cannot turn SSH on; run `sudo apt install openssh-server`, and then this again";
    // A fresh image has no host keys.
    run_program(Command::new("ssh-keygen").arg("-A").stdout(Stdio::null())).context(cure)?;
    systemctl(&["enable", "--now", "ssh.service"]).context(cure)?;
    Ok(writeln!(io::stdout(), "SSH is on, and will be at every boot.")?)
}

fn owner() -> Option<String> {
    env::var("SUDO_USER").ok().filter(|name| name != "root")
}

/// What follows `ssh` on another computer.
pub fn login() -> String {
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    let addresses =
        Command::new("hostname").arg("-I").output().map(|it| it.stdout).unwrap_or_default();
    let (user, addresses) = (owner().unwrap_or("root".into()), String::from_utf8_lossy(&addresses));
    match addresses.split_whitespace().next() {
        Some(address) => format!("{user}@{host}.local, or ssh {user}@{address}"),
        None => format!("{user}@{host}.local, once this machine has a network: it has none now"),
    }
}

pub fn join_group() -> Result<()> {
    let members = Group::from_name("cabinet")?.map(|group| group.mem).unwrap_or_default();
    let Some(user) = owner().filter(|user| !members.contains(user)) else { return Ok(()) };
    run_program(Command::new("usermod").args(["--append", "--groups", "cabinet", "--", &user]))?;
    let news =
        "has joined the group cabinet, and from the next login needs no sudo to look after it";
    Ok(writeln!(io::stdout(), "{user} {news}.")?)
}
