//! The archive for a bug report.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::in_words;
use super::redact::{Redactor, without_quotations};
use crate::config::Config;
use crate::control;
use crate::control::finding::Finding;
use crate::daemon::paths::Paths;
use crate::daemon::{reload, warnings};

/// The fields of the status that say how it runs, and nothing of who plays.
const STATUS_FIELDS: [&str; 9] = [
    "version",
    "time_ms",
    "screen",
    "size",
    "frames",
    "dropped_frames",
    "frame_time_us",
    "input_latency_us",
    "cuts",
];
/// Keys of the config that hold the owner's own words or paths.
const PRIVATE_KEYS: [&str; 10] = [
    "name",
    "words",
    "logo",
    "font",
    "slides",
    "event",
    "blocked_words",
    "also_blocked",
    "tracks",
    "playlists",
];

pub fn write(file: &Path, paths: &Paths, findings: &[Finding]) -> anyhow::Result<()> {
    let status = control::status_json(&paths.socket).unwrap_or_default();
    let in_force = control::config(&paths.socket).ok();
    let in_force = in_force.and_then(|(text, _)| Config::parse("", text.as_bytes()).ok());
    let config = in_force.or_else(|| reload::load(&paths.config).ok()).unwrap_or_default();
    let (devices, bluetooth_names) = input_devices(&read("/proc/bus/input/devices"));
    let redactor = Redactor::new(&config, bluetooth_names);

    // The later lines of a message quote the config file, comments and all.
    let first_line = |it: &Finding| match it.summary.split_once('\n') {
        Some((first, _)) => Finding { summary: first.into(), ..it.clone() },
        None => it.clone(),
    };
    let mut frames = Value::from_iter(STATUS_FIELDS.map(|name| (name, status[name].clone())));
    for name in ["device", "buffer_ms", "underruns"] {
        frames["sound"][name] = status["sound"][name].clone();
    }
    let files = [
        ("doctor.txt", in_words(&findings.iter().map(first_line).collect::<Vec<_>>())),
        ("system.txt", system()),
        ("screens.txt", screens()),
        ("input-devices.txt", devices),
        ("config.json", format!("{:#}\n", without_private_keys(config.json()))),
        ("frames.json", format!("{frames:#}\n")),
        ("warnings.txt", without_quotations(&warnings::read(&paths.data).join("\n")) + "\n"),
    ];
    let pack = || -> io::Result<()> {
        let mut archive =
            tar::Builder::new(GzEncoder::new(File::create(file)?, Compression::default()));
        for (name, text) in files {
            let (text, mut header) = (redactor.apply(&text), tar::Header::new_ustar());
            header.set_size(text.len() as u64);
            header.set_mode(0o644);
            header.set_mtime(jiff::Timestamp::now().as_second() as u64);
            archive.append_data(&mut header, format!("cabinet-report/{name}"), text.as_bytes())?;
        }
        archive.into_inner()?.finish().map(drop)
    };
    pack().with_context(|| {
        format!("cannot write {}; name a file in a folder of yours", file.display())
    })
}

fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).replace('\0', "")
}

fn system() -> String {
    let lines_of = |path, starts: &[&str]| -> String {
        let is_wanted = |line: &&str| starts.iter().any(|start| line.starts_with(start));
        read(path).split_inclusive('\n').filter(is_wanted).collect()
    };
    let kernel = rustix::system::uname();
    let [release, machine] = [kernel.release(), kernel.machine()].map(|it| it.to_string_lossy());
    [
        format!("cabinet {} for {}\n", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH),
        format!("Board: {}\n", read("/proc/device-tree/model")),
        format!("Kernel: {release} on {machine}\n"),
        lines_of("/etc/os-release", &["PRETTY_NAME"]),
        lines_of("/proc/meminfo", &["MemTotal", "MemAvailable", "SwapTotal"]),
        lines_of("/boot/firmware/config.txt", &["[", "dtoverlay", "dtparam", "hdmi_", "display_"]),
        format!("Sound cards:\n{}", read("/proc/asound/cards")),
    ]
    .concat()
}

fn screens() -> String {
    let attributes = [
        "name",
        "virtual_size",
        "bits_per_pixel",
        "stride",
        "rotate",
        "status",
        "enabled",
        "modes",
    ];
    let classes = ["/sys/class/graphics", "/sys/class/drm"].into_iter().flat_map(fs::read_dir);
    let mut devices: Vec<_> = classes.flatten().flatten().map(|entry| entry.path()).collect();
    devices.sort();
    let files = devices.iter().flat_map(|device| attributes.map(|name| device.join(name)));
    let line =
        |file: &Path| format!("{}: {}\n", file.display(), read(file).trim().replace('\n', " "));
    files.filter(|file| file.is_file()).map(|file| line(&file)).collect()
}

/// The kernel's list without serial numbers and addresses, and the names of the Bluetooth devices,
/// which people choose.
fn input_devices(list: &str) -> (String, Vec<String>) {
    let on_bluetooth = list.split("\n\n").filter(|device| device.starts_with("I: Bus=0005"));
    let names = on_bluetooth.flat_map(str::lines).filter_map(|line| line.strip_prefix("N: Name="));
    let is_public = |line: &&str| !["U:", "P:", "S:"].iter().any(|tag| line.starts_with(tag));
    let public = list.split_inclusive('\n').filter(is_public).collect();
    (public, names.map(|name| name.trim_matches('"').into()).collect())
}

fn without_private_keys(value: &Value) -> Value {
    let entry = |(key, value): (&String, &Value)| {
        let is_private = key.split('.').any(|part| PRIVATE_KEYS.contains(&part));
        let value = if is_private && value != "off" {
            json!("[removed]")
        } else {
            without_private_keys(value)
        };
        (key.split("tracks.").next().unwrap_or_default().to_owned(), value)
    };
    match value {
        Value::Object(table) => table.iter().map(entry).collect(),
        Value::Array(items) => items.iter().map(without_private_keys).collect(),
        plain => plain.clone(),
    }
}
