//! Carries pixels to a panel that has to be sent them, on a thread of its own.
//!
//! While an SPI panel's transfer is under way, both `fsync` and a write to the mapping block. So
//! the loop draws in ordinary memory, and a slow panel merely gets fewer, larger deliveries.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, mem, thread};

use crate::engine::geometry::Rect;
use crate::engine::render::Surface;

/// With more than this waiting, their outline is sent instead.
const MOST_RECTS: usize = 64;

pub trait Panel: Send + 'static {
    fn pixels(&mut self) -> &mut [u8];

    /// Starts the transfer now, and waits for it.
    fn send(&mut self);
}

pub struct FlushThread {
    depot: Arc<Depot>,
}

struct Depot {
    parcel: Mutex<PendingFrame>,
    ready: Condvar,
}

struct PendingFrame {
    pixels: Vec<u8>,
    damage: Vec<Rect>,
    is_last: bool,
}

impl FlushThread {
    pub fn start(surface: Surface, panel: impl Panel) -> io::Result<Self> {
        let parcel =
            PendingFrame { pixels: vec![0; surface.length()], damage: Vec::new(), is_last: false };
        let depot = Arc::new(Depot { parcel: Mutex::new(parcel), ready: Condvar::new() });
        let theirs = Arc::clone(&depot);
        thread::Builder::new()
            .name("panel".into())
            .spawn(move || theirs.deliver(surface, panel))?;
        Ok(Self { depot })
    }

    /// `draw` returns the parts that it changed.
    pub fn draw<'a>(&self, draw: impl FnOnce(&mut [u8]) -> &'a [Rect]) {
        let mut parcel = self.depot.lock();
        let damage = draw(&mut parcel.pixels);
        if damage.is_empty() {
            return;
        }
        parcel.damage.extend(damage);
        if parcel.damage.len() > MOST_RECTS {
            let outline = parcel.damage.drain(..).reduce(Rect::union);
            parcel.damage.extend(outline);
        }
        self.depot.ready.notify_one();
    }
}

impl Drop for FlushThread {
    fn drop(&mut self) {
        self.depot.lock().is_last = true;
        self.depot.ready.notify_one();
    }
}

impl Depot {
    fn lock(&self) -> MutexGuard<'_, PendingFrame> {
        self.parcel.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, surface: Surface, mut panel: impl Panel) {
        let (mut pixels, mut damage) = (vec![0; surface.length()], Vec::new());
        loop {
            let is_idle = |parcel: &mut PendingFrame| parcel.damage.is_empty() && !parcel.is_last;
            // A panic while drawing poisons the lock, and ends the wait before its time.
            self.parcel.clear_poison();
            let Ok(mut parcel) = self.ready.wait_while(self.lock(), is_idle) else { continue };
            if parcel.is_last {
                return;
            }
            damage.clear();
            mem::swap(&mut damage, &mut parcel.damage);
            copy(surface, &damage, &parcel.pixels, &mut pixels);
            // The loop must never wait on this lock for anything slower than memory.
            drop(parcel);
            copy(surface, &damage, &pixels, panel.pixels());
            panel.send();
        }
    }
}

fn copy(surface: Surface, damage: &[Rect], from: &[u8], to: &mut [u8]) {
    let on_panel = damage.iter().map(|rect| rect.intersection(Rect::of(surface.size)));
    for rect in on_panel.filter(|rect| !rect.is_empty()) {
        for y in rect.y..rect.bottom() {
            let start = y as usize * surface.stride + rect.x as usize * surface.format.bytes;
            let span = start..start + rect.width as usize * surface.format.bytes;
            to[span.clone()].copy_from_slice(&from[span]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

    use super::*;
    use crate::engine::geometry::Size;
    use crate::engine::render::PixelFormat;

    /// Each transfer lasts until the test takes delivery of it.
    struct SlowPanel(Vec<u8>, SyncSender<Vec<u8>>);

    impl Panel for SlowPanel {
        fn pixels(&mut self) -> &mut [u8] {
            &mut self.0
        }

        fn send(&mut self) {
            let _ = self.1.send(self.0.clone());
        }
    }

    fn slow_courier() -> (FlushThread, Receiver<Vec<u8>>) {
        let surface = Surface::packed(Size::square(40), PixelFormat::RGB565);
        let (sender, transfers) = sync_channel(0);
        (
            FlushThread::start(surface, SlowPanel(vec![0; surface.length()], sender)).unwrap(),
            transfers,
        )
    }

    fn shade(pixel: i32) -> u8 {
        pixel as u8 | 1
    }

    fn plot(courier: &FlushThread, pixel: i32) {
        let damage = [Rect::new(pixel % 40, pixel / 40, 1, 1)];
        courier.draw(|pixels| {
            pixels[2 * pixel as usize..][..2].fill(shade(pixel));
            &damage
        });
    }

    #[test]
    fn a_stuck_panel_never_holds_up_drawing_and_then_catches_up_at_once() {
        let (courier, transfers) = slow_courier();
        (0..1600).for_each(|pixel| plot(&courier, pixel));
        let drawn: Vec<_> = (0..1600).flat_map(|pixel| [shade(pixel); 2]).collect();
        assert!(transfers.iter().take(2).any(|shown| shown == drawn));
    }

    #[test]
    fn deliveries_go_on_after_a_panic_while_drawing() {
        let (courier, transfers) = slow_courier();
        for pixel in 0..3 {
            assert!(std::panic::catch_unwind(|| courier.draw(|_| panic!("a bug"))).is_err());
            plot(&courier, pixel);
            assert_eq!(transfers.recv().unwrap()[2 * pixel as usize], shade(pixel));
        }
    }
}
