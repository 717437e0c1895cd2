//! `cabinet status --check`

use std::io::Write;
use std::path::Path;

use crate::control;
use crate::control::finding::{Finding, Part};
use crate::control::status::{DaemonStatus, DeviceStatus};
use crate::os::logging::printable;

const SOUND_CURE: &str = "connect a sound card, or set sound.volume to 0";

/// Ends the process if there is a fault, since `main` would add a line of its own.
pub fn run(socket: &Path, out: &mut impl Write) {
    let reasons = match control::status(socket) {
        Ok(status) => faults(&status.daemon).iter().map(Finding::to_string).collect(),
        Err(error) => vec![format!("{}: {error:#}", Part::Service)],
    };
    if !reasons.is_empty() {
        // The exit status must tell even if nobody reads.
        _ = reasons.iter().try_for_each(|reason| writeln!(out, "{}", one_line(reason)));
        _ = out.flush();
        std::process::exit(1);
    }
}

pub fn one_line(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whatever needs the owner. Where a message has its own cure, the finding has none.
pub fn faults(daemon: &DaemonStatus) -> Vec<Finding> {
    let whole = |part, summary| Finding { summary, ..Finding::fine(part, "") };
    let mut faults = Vec::new();
    if let Some(error) = daemon.config_error_summary.as_ref().or(daemon.config_error.as_ref()) {
        let file = daemon.config_file.display();
        faults.push(whole(Part::Config, format!("{file} is refused. {error}")));
    }
    faults.extend(daemon.store.error.clone().map(|error| whole(Part::Storage, error)));
    if let DeviceStatus::Real { board, gpio, inputs, screen } = &daemon.devices {
        let findings = [board, screen, inputs, gpio].into_iter().flatten();
        faults.extend(findings.filter(|finding| finding.cure.is_some()).cloned());
    }
    let silence = daemon.sound.error.as_ref().filter(|_| daemon.sound.volume > 0);
    faults.extend(silence.map(|error| Finding::fault(Part::Sound, error, SOUND_CURE)));
    faults
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reasons(volume: u32) -> Vec<String> {
        let fine = Finding::fine(Part::Inputs, "a keyboard");
        let fault = Finding::fault(Part::Screen, "there is\nnone", "plug one in");
        let daemon = json!({
            "version": "", "time_ms": 0, "pid": 1, "size": "", "config_file": "", "data": "",
            "store": { "unsaved": 1, "notes": ["a file was damaged once"] },
            "clock": { "time": "", "source": "unknown" },
            "devices": { "board": [], "gpio": [], "inputs": [fine], "screen": [fault] },
            "sound": { "error": "no card", "volume": volume, "unreadable": [] },
        });
        let faults = faults(&serde_json::from_value(daemon).unwrap());
        faults.iter().map(|fault| one_line(&fault.to_string())).collect()
    }

    #[test]
    fn each_device_at_fault_is_one_line_and_a_silent_cabinet_needs_no_card() {
        let screen = "screen: there is none; plug one in";
        assert_eq!(reasons(0), [screen]);
        assert_eq!(reasons(70), [screen, &format!("sound: no card; {SOUND_CURE}")]);
    }
}
