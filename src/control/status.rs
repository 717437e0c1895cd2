//! The answer to a `status` request. Its field names are a public interface.

use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finding::Finding;
use crate::engine::Millis;
use crate::input::mapper::Progress;

/// The daemon sends the arcade's whole state as `A`, and a client reads only an [`Activity`].
#[derive(Serialize, Deserialize)]
pub struct Status<A = Activity> {
    #[serde(flatten)]
    pub arcade: A,
    #[serde(flatten)]
    pub daemon: DaemonStatus,
    #[serde(flatten)]
    pub meters: MeterStatus,
    /// Every key's value in force, as `Config::json` gives it.
    pub config: Value,
}

impl<A: Serialize> Status<A> {
    /// The object that is sent: its keys are in alphabetical order, and where the arcade and the
    /// daemon have the same key (`time_ms`), it has the daemon's value.
    pub fn to_json(&self) -> serde_json::Result<Value> {
        serde_json::to_value(self)
    }
}

impl Status {
    pub fn config_summary(&self) -> serde_json::Result<ConfigSummary> {
        ConfigSummary::deserialize(&self.config)
    }
}

/// The fields of the arcade's state that commands read.
#[derive(Default, Deserialize)]
pub struct Activity {
    pub screen: String,
    pub score: u32,
    pub credits: u32,
    pub switches: String,
    /// The entries in force.
    #[serde(default)]
    pub schedule: Vec<String>,
    #[serde(default)]
    pub map: Option<Progress>,
}

#[derive(Serialize, Deserialize)]
pub struct DaemonStatus {
    pub version: String,
    /// Since the start. The arcade's own clock stands still while nothing is due.
    pub time_ms: Millis,
    pub pid: u32,
    /// Of the upright picture, as `WxH`.
    pub size: String,
    /// Whether screens change without a transition, because the board was too slow for them.
    #[serde(default)]
    pub cuts: bool,
    pub config_file: PathBuf,
    /// Why the file is not in force.
    pub config_error: Option<String>,
    /// The same in one line, with what is in force instead.
    #[serde(default)]
    pub config_error_summary: Option<String>,
    pub data: PathBuf,
    pub store: StoreStatus,
    pub clock: ClockStatus,
    pub devices: DeviceStatus,
    pub sound: SoundStatus,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StoreStatus {
    /// The files that wait to be written. At 0, everything so far is safely on the disk.
    pub unsaved: usize,
    /// Why saving fails, and the cure. It is tried again every ten seconds.
    pub error: Option<String>,
    /// The latest files that were found damaged, newer or unreadable, or were set aside.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ClockStatus {
    pub time: String,
    pub source: TimeSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeSource {
    Synchronised,
    RealTimeClock,
    Unknown,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum DeviceStatus {
    Real { board: Vec<Finding>, gpio: Vec<Finding>, inputs: Vec<Finding>, screen: Vec<Finding> },
    Simulated { inputs: [SimulatedDevice; 1], screen: [SimulatedDevice; 1] },
}

#[derive(Serialize, Deserialize)]
pub struct SimulatedDevice {
    pub summary: String,
    /// Always null, so that a script can read this as it reads a [`Finding`].
    cure: (),
}

impl SimulatedDevice {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), cure: () }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SoundStatus {
    /// The card last opened. `None` before the first attempt and after a failure.
    pub device: Option<String>,
    pub buffer_ms: Option<u32>,
    /// The times that a card has run out of sound to play, since the start.
    #[serde(default)]
    pub underruns: u64,
    /// Why the card is quieter than `volume` says.
    #[serde(default)]
    pub mixer: Option<String>,
    pub error: Option<String>,
    pub volume: u32,
    pub music: Option<String>,
    /// A message for each of the owner's files that cannot be played.
    pub unreadable: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct MeterStatus {
    pub frames: u64,
    pub dropped_frames: u64,
    pub frame_time_us: Option<Percentiles>,
    pub input_latency_us: Option<Percentiles>,
}

/// In microseconds. The worst is since the start; the others are of the latest samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Percentiles {
    pub median: u32,
    pub p99: u32,
    pub worst: u32,
}

/// The keys of the config that `cabinet status` prints.
#[derive(Deserialize)]
pub struct ConfigSummary {
    pub cabinet: CabinetSummary,
    pub credits: CreditsSummary,
    pub sleep: SleepSummary,
    #[serde(default)]
    pub schedule: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct CabinetSummary {
    pub name: String,
    pub difficulty: String,
}

#[derive(Deserialize)]
pub struct CreditsSummary {
    pub coins_per_game: u32,
}

#[derive(Deserialize)]
pub struct SleepSummary {
    pub opening_hours: Vec<IgnoredAny>,
}
