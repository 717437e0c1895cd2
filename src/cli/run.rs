use crate::daemon::paths::PathFlags;
use crate::daemon::warnings::WarningsFile;
use crate::daemon::{Instance, Options, reload};
use crate::linux::alsa::Speaker;
use crate::linux::{Devices, RunMode, Systemd, check_screen, restore_console_when_orphaned};
use crate::os::{logging, memory};

/// Run the cabinet on this machine's screen, controls and speaker
///
/// This is what cabinet.service starts. Once it has a screen it takes the console and every
/// keyboard, so start it by hand only over SSH. With no screen it waits for one; `cabinet sim`
/// needs none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sudo systemctl start cabinet
  sudo cabinet run --config test.toml --data /tmp/test --socket /tmp/test.sock")]
pub struct Args {
    #[command(flatten)]
    paths: PathFlags,
    /// Only put the console back to text once standard input ends
    #[arg(long, alias = "mind-console", hide = true)]
    restore_console: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.restore_console {
        return Ok(restore_console_when_orphaned()?);
    }
    memory::keep_heap_small();
    logging::start();
    let paths = args.paths.system();
    let is_service = std::env::var_os("NOTIFY_SOCKET").is_some();
    // The service waits for a better config instead, since failing would only restart it.
    if let (false, Ok(config)) = (is_service, reload::load(&paths.config)) {
        check_screen(config.display.device.as_deref())?;
    }
    let run_mode = if is_service { RunMode::Service } else { RunMode::Manual };
    let data = paths.data.clone();
    let instance = Instance::acquire(Options { paths, seed: None })?;
    let _warnings = WarningsFile::start(data);
    instance.serve(Devices::new(run_mode), Speaker::default(), Systemd::from_environment())
}
