//! What `cabinet sim` cannot show of the loop. The rest is in `tests/cli/daemon`.

use std::os::fd::BorrowedFd;
use std::process::Command;

use super::*;
use crate::control::server;
use crate::control::status::DeviceStatus;
use crate::daemon::audio::{Frame, Output};
use crate::engine::geometry::Rect;
use crate::engine::render::{PixelFormat, Surface};

/// A screen that is there from the start, and no other device.
struct OnlyScreen(Option<Surface>);

impl Backend for OnlyScreen {
    fn configure(&mut self, _: &Config) {}
    fn watch<'a>(&'a self, _: &mut dyn FnMut(BorrowedFd<'a>)) {}
    fn next_deadline(&self) -> Option<Millis> {
        None
    }
    fn service(&mut self, _: Millis, events: &mut VecDeque<BackendEvent>) {
        events.extend(self.0.take().map(BackendEvent::Screen));
    }
    fn set_outputs(&mut self, _: Outputs) {}
    fn request(&mut self, _: crate::arcade::Request, _: Millis) {}
    fn draw<'a>(&mut self, _: impl FnOnce(&mut [u8], &[Rect]) -> &'a [Rect]) -> bool {
        true
    }
    fn status(&self) -> DeviceStatus {
        unimplemented!()
    }
}

struct Absent;

impl Sink for Absent {
    fn open(&mut self, _: &str) -> anyhow::Result<Output> {
        anyhow::bail!("no card")
    }
    fn write(&mut self, _: &[Frame]) -> anyhow::Result<()> {
        Ok(())
    }
}

impl Supervisor for Absent {
    fn ready(&self) {}
    fn stopping(&self) {}
    fn set_status(&mut self, _: &str) {}
    fn next_ping(&self) -> Option<Millis> {
        None
    }
    fn ping_if_due(&mut self, _: Millis) {}
}

#[test]
fn a_trial_does_not_tie_old_tables_to_its_screen() {
    for is_trial in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let [config, data, socket] = ["config", "data", "socket"].map(|it| folder.path().join(it));
        let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/609138c/data");
        assert!(Command::new("cp").args(["-r", released]).arg(&data).status().unwrap().success());
        let (store, paths) = (Store::open(&data).unwrap(), Paths { config, data, socket });
        let screen = OnlyScreen(Some(Surface::packed(Size::new(480, 320), PixelFormat::RGB565)));
        let mut event_loop =
            EventLoop::start(&paths, Some(1), store, screen, Absent, Box::new(Absent)).unwrap();
        event_loop.is_trial = is_trial;
        event_loop.turn(&Ready::default(), &server::start(None).unwrap());

        let before = event_loop.arcade.saved().clone();
        event_loop.size_old_tables();
        assert_eq!(*event_loop.arcade.saved() == before, is_trial);
    }
}
