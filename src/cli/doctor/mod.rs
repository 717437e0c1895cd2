//! `cabinet doctor`

mod redact;
mod report;

use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{bail, ensure};
use rustix::fs::StatVfsMountFlags;

use super::service_user;
use crate::config::Config;
use crate::control;
use crate::control::finding::{Finding, Part};
use crate::control::status::{DeviceStatus, SoundStatus, Status};
use crate::daemon::audio::{self, Sink};
use crate::daemon::backend::Backend;
use crate::daemon::paths::{PathFlags, Paths, SYSTEM_DATA};
use crate::daemon::{reload, warnings};
use crate::linux::alsa::{self, Speaker};
use crate::linux::nodes::{CARDS, Class, GPIO_CHIPS, INPUTS, SCREENS, SOUND_CARDS};
use crate::linux::{Devices, RunMode};
use crate::os::{clock, users};

/// The name of the service, its user and its group.
const SERVICE: &str = "cabinet";
const SOUND_CURE: &str = "connect, free or name a card, and test it with `sudo cabinet play coin`; \
                          or do without: sudo cabinet config set sound.volume 0";
const LEAST_FREE_BYTES: u64 = 4 << 20;
const OVERLAYFS_SUPER_MAGIC: u32 = 0x794c_7630;

/// Check devices, permissions, storage and config, and say how to mend each fault
///
/// While the cabinet runs, the report on its devices is its own. Otherwise they are tried
/// directly. The exit status is 1 if there is a fault.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sudo cabinet doctor
  sudo cabinet doctor --json
  sudo cabinet doctor --report report.tar.gz")]
pub struct Args {
    /// Print one JSON object for each finding; a fault has a "cure", and a warning "advice"
    #[arg(long)]
    json: bool,
    /// Only write an archive for a bug report: the findings, board, kernel, screens, devices, config,
    /// frame times and recent warnings, with no names or addresses
    #[arg(long, value_name = "FILE.tar.gz", conflicts_with = "json")]
    report: Option<PathBuf>,
    #[command(flatten)]
    paths: PathFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let paths = args.paths.find();
    let (findings, mut stdout) = (examine(&paths)?, io::stdout().lock());
    if let Some(file) = &args.report {
        report::write(file, &paths, &findings)?;
        let file = file.display();
        return Ok(writeln!(
            stdout,
            "{file} is written. `tar xzOf {file}` shows all that is in it."
        )?);
    }
    if args.json {
        findings.iter().try_for_each(|finding| {
            anyhow::Ok(writeln!(stdout, "{}", serde_json::to_string(finding)?)?)
        })?;
    } else {
        write!(stdout, "{}", in_words(&findings))?;
    }
    match findings.iter().filter(|finding| finding.cure.is_some()).count() {
        0 => Ok(()),
        1 => bail!("the cabinet has 1 fault"),
        faults => bail!("the cabinet has {faults} faults"),
    }
}

pub fn in_words(findings: &[Finding]) -> String {
    let mut text = String::new();
    for finding in findings {
        let verdict = match finding {
            Finding { cure: Some(_), .. } => "FAULT",
            Finding { advice: Some(_), .. } => "warn",
            _ => "ok",
        };
        let summary = finding.summary.trim_end().replace('\n', &format!("\n{:15}", ""));
        text += &format!("{verdict:6}{:9}{summary}\n", finding.part);
        match (&finding.cure, &finding.advice) {
            (Some(cure), _) => text += &format!("{:15}to mend it, {cure}\n", ""),
            (None, Some(advice)) => text += &format!("{:15}{advice}\n", ""),
            (None, None) => {}
        }
    }
    text
}

/// The file on the boot partition that keeps the service from starting. Windows may have added an
/// ending to its name.
pub fn off_switch() -> Option<PathBuf> {
    let files = std::fs::read_dir("/boot/firmware").ok()?.flatten();
    let is_it = |name: &str| name.to_lowercase().starts_with("cabinet-off");
    files.filter(|file| is_it(&file.file_name().to_string_lossy())).map(|file| file.path()).next()
}

pub fn examine(paths: &Paths) -> anyhow::Result<Vec<Finding>> {
    // Trying the devices under a cabinet that we cannot ask would find them all busy.
    let refusal = UnixStream::connect(&paths.socket).err().map(|error| error.kind());
    ensure!(
        refusal != Some(ErrorKind::PermissionDenied),
        "only root and the group `cabinet` may ask the running cabinet; run: sudo cabinet doctor"
    );
    let status = refusal.is_none().then(|| control::status(&paths.socket));
    let (config, config_finding) = config(&paths.config);
    let mut findings = vec![config_finding, service(status.as_ref())];
    findings.extend(config.open_to_keyboards().into_iter().map(|(cause, key)| {
        let advice =
            format!("if players can reach a keyboard, run: cabinet config set {key} false");
        Finding::warning(Part::Config, format!("play is paid, but {cause}"), advice)
    }));
    let closed_files = service_user::unreadable_files(&config, &paths.config).into_iter();
    findings.extend(closed_files.map(|it| Finding::fault(Part::Config, it, service_user::CURE)));
    let reported =
        |status: Status| Some((reported_devices(&status)?, reported_sound(status.daemon.sound)));
    let (devices, sound) = match status.and_then(Result::ok).and_then(reported) {
        Some(reported) => reported,
        None => (tried_devices(&config), tried_sound(&config)),
    };
    findings.extend(devices);
    findings.push(match sound {
        Ok((card, advice)) => Finding { advice, ..Finding::fine(Part::Sound, card) },
        Err(_) if config.sound.volume == 0 => Finding::fine(Part::Sound, "silent, at volume 0"),
        Err(reason) => Finding::fault(Part::Sound, reason, SOUND_CURE),
    });
    let cure = "mend the file, or take its line out of [sound.tracks]";
    let bad_tracks = audio::unreadable_files(&config.sound).into_iter();
    findings.extend(bad_tracks.map(|summary| Finding::fault(Part::Sound, summary, cure)));
    for fault in permissions() {
        if findings.iter().all(|known| known.cure != fault.cure) {
            findings.push(fault);
        }
    }
    findings.extend(storage(&paths.data));
    if let [.., last] = &warnings::read(&paths.data)[..] {
        let (file, time) = (paths.data.join(warnings::FILE), last.get(..16).unwrap_or_default());
        let summary =
            format!("the latest warning is of {time}; they are kept in {}", file.display());
        findings.push(Finding::fine(Part::Service, summary));
    }
    findings.sort_by_key(|finding| finding.part);
    Ok(findings)
}

/// Also gives the config to judge the devices by.
fn config(path: &Path) -> (Config, Finding) {
    let name = path.display();
    match reload::load(path) {
        Ok(config) => (config, Finding::fine(Part::Config, format!("{name} is valid"))),
        Err(_) if path.try_exists().is_ok_and(|exists| !exists) => {
            let summary = format!("there is no {name}, so the defaults apply");
            (Config::default(), Finding::fine(Part::Config, summary))
        }
        Err(error) => {
            let summary = format!("{name} cannot be used\n{error:#}");
            let cure = format!("correct the file: sudoedit {name}");
            (Config::default(), Finding::fault(Part::Config, summary, cure))
        }
    }
}

fn service(status: Option<&anyhow::Result<Status>>) -> Finding {
    let see_journal = "find the reason: journalctl -u cabinet -e";
    match (status, unit_property("ActiveState").trim()) {
        (Some(Ok(status)), _) if reported_devices(status).is_none() => Finding::fine(
            Part::Service,
            "the simulator is running; it needs none of the devices below",
        ),
        (Some(Ok(_)), _) => Finding::fine(Part::Service, "running"),
        (Some(Err(error)), _) => Finding::fault(Part::Service, format!("{error:#}"), see_journal),
        (None, "failed" | "activating") => {
            Finding::fault(Part::Service, "has not managed to start", see_journal)
        }
        (None, _) => match off_switch() {
            Some(file) => Finding::warning(
                Part::Service,
                format!("not running: {} keeps it from starting", file.display()),
                "delete that file, and run: sudo systemctl start cabinet",
            ),
            None => Finding::fine(
                Part::Service,
                "not running; `sudo systemctl start cabinet` starts it",
            ),
        },
    }
}

/// `None` unless a cabinet runs on real devices.
fn reported_devices(status: &Status) -> Option<Vec<Finding>> {
    match &status.daemon.devices {
        DeviceStatus::Real { board, gpio, inputs, screen } => {
            Some([board, gpio, inputs, screen].into_iter().flatten().cloned().collect())
        }
        DeviceStatus::Simulated { .. } => None,
    }
}

fn tried_devices(config: &Config) -> Vec<Finding> {
    let mut devices = Devices::new(RunMode::Inspect);
    devices.configure(config);
    devices.service(clock::now(), &mut Default::default());
    devices.findings()
}

/// The card in use and any advice about it, or why there is none.
type Card = Result<(String, Option<String>), String>;

fn reported_sound(sound: SoundStatus) -> Card {
    match sound.error {
        Some(reason) => Err(reason),
        None => Ok((sound.device.unwrap_or("nothing played yet".into()), sound.mixer)),
    }
}

fn tried_sound(config: &Config) -> Card {
    let output = Speaker::default().open(config.sound.device.as_deref().unwrap_or("auto"));
    output.map(|output| (output.name, output.mixer_fault)).map_err(|error| {
        let hint = if alsa::is_busy(&error) { "; `sudo fuser -v /dev/snd/*` names it" } else { "" };
        format!("{error:#}{hint}")
    })
}

/// Whether the service's user could open each device. Opening it as root would not show that.
fn permissions() -> Vec<Finding> {
    if users::user_id(SERVICE).is_none() {
        return Vec::new();
    }
    let groups = unit_property("SupplementaryGroups") + &output_of("id", &["-nG", SERVICE]);
    let faults_of = |class: Class| {
        let (group, mut faults) = (class.group, Vec::new());
        for node in class.nodes().iter().filter(|node| !class.group_may_use(node)) {
            let summary = format!("{} is not open to the group {group}", node.display());
            faults.push(Finding::fault(class.part, summary, class.give_to_group(node)));
        }
        if !groups.split_whitespace().any(|joined| joined == group) {
            let summary = format!("the service is not in the group {group}");
            let cure = format!(
                "run: sudo usermod -aG {group} {SERVICE} && sudo systemctl restart {SERVICE}"
            );
            faults.push(Finding::fault(class.part, summary, cure));
        }
        faults
    };
    [SCREENS, CARDS, INPUTS, GPIO_CHIPS, SOUND_CARDS].into_iter().flat_map(faults_of).collect()
}

fn storage(data: &Path) -> Vec<Finding> {
    let name = data.display();
    // Before the first run, what matters is the disk that the folder will be made on.
    let folder = data.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    let (Ok(kind), Ok(disk)) = (rustix::fs::statfs(folder), rustix::fs::statvfs(folder)) else {
        let summary = format!("{name} cannot be examined");
        return vec![Finding::fault(Part::Storage, summary, "run: sudo cabinet doctor")];
    };
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    let owner = folder.metadata().map(|folder| folder.uid()).ok();
    let has_wrong_owner = users::user_id(SERVICE).is_some_and(|user| Some(user) != owner);
    let faults: Vec<_> = [
        (
            kind.f_type as u32 == OVERLAYFS_SUPER_MAGIC,
            "is on an overlay, so scores and config edits are lost at each reboot",
            "run: sudo raspi-config nonint disable_overlayfs && sudo reboot".to_owned(),
        ),
        (
            disk.f_flag.contains(StatVfsMountFlags::RDONLY),
            "is on a read-only disk, so nothing can be saved",
            format!("run: sudo mount -o remount,rw \"$(findmnt -no TARGET -T {name})\""),
        ),
        (
            free < LEAST_FREE_BYTES || (disk.f_files > 0 && disk.f_favail == 0),
            "is on a full disk, so nothing can be saved",
            "make room: sudo apt clean && sudo journalctl --vacuum-size=20M".to_owned(),
        ),
        (
            folder == Path::new(SYSTEM_DATA) && has_wrong_owner,
            "does not belong to the service's user",
            format!("run: sudo chown -R {SERVICE}:{SERVICE} {name}"),
        ),
    ]
    .into_iter()
    .filter(|(is_so, ..)| *is_so)
    .map(|(_, fault, cure)| Finding::fault(Part::Storage, format!("{name} {fault}"), cure))
    .collect();
    if faults.is_empty() {
        return vec![Finding::fine(Part::Storage, format!("{name} has {} MiB free", free >> 20))];
    }
    faults
}

fn unit_property(name: &str) -> String {
    output_of("systemctl", &["show", "--value", "--property", name, SERVICE])
}

/// Empty if the program is missing or fails.
fn output_of(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output().map(|output| output.stdout);
    String::from_utf8_lossy(&output.unwrap_or_default()).into_owned()
}
