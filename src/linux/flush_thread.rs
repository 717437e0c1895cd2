//! Sends pixels to a panel that must be flushed, on a thread of its own.
//!
//! While an SPI panel's transfer is under way, both `fsync` and a write to the mapping block. So
//! the loop draws in ordinary memory, and a slow panel gets fewer, larger transfers.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, mem, thread};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::engine::geometry::{Point, Rect};
use crate::engine::render::Surface;

/// With more than this waiting, their outline is sent instead.
const MOST_RECTS: usize = 64;
/// A frame is passed on in bands of this size, to spare memory. Any SPI panel's is one band, so it
/// never shows parts of two frames.
const BAND_BYTES: usize = 1 << 20;

pub trait Panel: Send + 'static {
    fn pixels(&mut self) -> &mut [u8];

    /// Starts the transfer now, and waits for it.
    fn send(&mut self);
}

pub struct FlushThread {
    /// Shared, because passing frames by channel would take a third buffer of the screen's size.
    pending: Arc<Mutex<PendingFrame>>,
    /// Says that there is damage. Dropping it ends the thread.
    wake: Sender<()>,
}

struct PendingFrame {
    pixels: Vec<u8>,
    damage: Vec<Rect>,
}

impl FlushThread {
    /// It is drawn in as `surface.compact()`.
    pub fn start(surface: Surface, panel: impl Panel) -> io::Result<Self> {
        let frame =
            PendingFrame { pixels: vec![0; surface.compact().length()], damage: Vec::new() };
        let (pending, (wake, woken)) = (Arc::new(Mutex::new(frame)), bounded(1));
        let shared = Arc::clone(&pending);
        thread::Builder::new()
            .name("panel".into())
            .spawn(move || flush(&shared, woken, surface, panel))?;
        Ok(Self { pending, wake })
    }

    /// `draw` returns the parts that it changed.
    pub fn draw<'a>(&self, draw: impl FnOnce(&mut [u8]) -> &'a [Rect]) {
        let mut frame = lock(&self.pending);
        let damage = draw(&mut frame.pixels);
        if damage.is_empty() {
            return;
        }
        frame.damage.extend(damage);
        if frame.damage.len() > MOST_RECTS {
            let outline = frame.damage.drain(..).reduce(Rect::union);
            frame.damage.extend(outline);
        }
        drop(frame);
        _ = self.wake.try_send(());
    }
}

impl Drop for FlushThread {
    /// A late transfer would overwrite whatever uses the screen next.
    fn drop(&mut self) {
        lock(&self.pending).damage.clear();
    }
}

/// A panic while drawing poisons the lock, and the next frame is then drawn whole.
fn lock(pending: &Mutex<PendingFrame>) -> MutexGuard<'_, PendingFrame> {
    pending.lock().unwrap_or_else(PoisonError::into_inner)
}

fn flush(
    pending: &Mutex<PendingFrame>,
    woken: Receiver<()>,
    surface: Surface,
    mut panel: impl Panel,
) {
    let stride = surface.compact().stride;
    let band_height = (BAND_BYTES / stride).min(surface.size.height as usize);
    let (mut pixels, mut damage) = (vec![0; band_height * stride], Vec::new());
    for () in woken {
        damage.clear();
        let mut frame = lock(pending);
        mem::swap(&mut damage, &mut frame.damage);
        if damage.is_empty() {
            continue;
        }
        let (mut held, mut rest) = (Some(frame), Rect::of(surface.size));
        while !rest.is_empty() {
            let band = rest.cut_top(rest.height.min(band_height as i32));
            let frame = held.take().unwrap_or_else(|| lock(pending));
            let drawn = &frame.pixels[band.y as usize * stride..];
            for (_, row) in damaged_rows(surface, &damage, band) {
                pixels[row.clone()].copy_from_slice(&drawn[row]);
            }
            // The loop takes this lock too, so it is held only for a copy between ordinary buffers.
            drop(frame);
            for (at, row) in damaged_rows(surface, &damage, band) {
                surface.write_row(panel.pixels(), at, &pixels[row]);
            }
        }
        panel.send();
    }
}

/// Where each begins on the panel, and its bytes in a compact copy of `band`.
fn damaged_rows(
    surface: Surface,
    damage: &[Rect],
    band: Rect,
) -> impl Iterator<Item = (Point, Range<usize>)> {
    let parts = damage.iter().map(move |rect| rect.intersection(band));
    parts.filter(|part| !part.is_empty()).flat_map(move |part| {
        (part.y..part.bottom()).map(move |y| {
            let offset = |x| ((y - band.y) * band.width + x) as usize * surface.format.bytes;
            (Point::new(part.x, y), offset(part.x)..offset(part.right()))
        })
    })
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

    use super::*;
    use crate::engine::geometry::Size;
    use crate::engine::render::PixelFormat;

    /// Each transfer lasts until the test receives it.
    struct SlowPanel(Vec<u8>, SyncSender<Vec<u8>>);

    impl Panel for SlowPanel {
        fn pixels(&mut self) -> &mut [u8] {
            &mut self.0
        }

        fn send(&mut self) {
            let _ = self.1.send(self.0.clone());
        }
    }

    fn with_slow_panel() -> (FlushThread, Receiver<Vec<u8>>) {
        let surface = Surface::packed(Size::square(40), PixelFormat::RGB565);
        let (sender, transfers) = sync_channel(0);
        (
            FlushThread::start(surface, SlowPanel(vec![0; surface.length()], sender)).unwrap(),
            transfers,
        )
    }

    #[test]
    fn damage_that_lies_across_bands_arrives_whole_and_alone() {
        let surface = Surface::packed(Size::new(1000, 700), PixelFormat::XRGB8888);
        let (sender, transfers) = sync_channel(0);
        let panel = SlowPanel(vec![0; surface.length()], sender);
        let (flusher, damage) =
            (FlushThread::start(surface, panel).unwrap(), [Rect::new(3, 9, 5, 680)]);
        flusher.draw(|pixels| {
            pixels.chunks_mut(surface.stride).zip(0..).for_each(|(row, y)| row.fill(shade(y)));
            &damage
        });
        for (row, y) in transfers.recv().unwrap().chunks(surface.stride).zip(0..) {
            let inside = if (9..689).contains(&y) { shade(y) } else { 0 };
            assert_eq!([row[11], row[12], row[31], row[32]], [0, inside, inside, 0], "{y}");
        }
    }

    fn shade(pixel: i32) -> u8 {
        pixel as u8 | 1
    }

    fn plot(flusher: &FlushThread, pixel: i32) {
        let damage = [Rect::new(pixel % 40, pixel / 40, 1, 1)];
        flusher.draw(|pixels| {
            pixels[2 * pixel as usize..][..2].fill(shade(pixel));
            &damage
        });
    }

    #[test]
    fn a_stuck_panel_never_holds_up_drawing_and_then_catches_up_at_once() {
        let (flusher, transfers) = with_slow_panel();
        (0..1600).for_each(|pixel| plot(&flusher, pixel));
        let drawn: Vec<_> = (0..1600).flat_map(|pixel| [shade(pixel); 2]).collect();
        assert!(transfers.iter().take(2).any(|shown| shown == drawn));
    }

    #[test]
    fn transfers_go_on_after_a_panic_while_drawing() {
        let (flusher, transfers) = with_slow_panel();
        for pixel in 0..3 {
            assert!(std::panic::catch_unwind(|| flusher.draw(|_| panic!("a bug"))).is_err());
            plot(&flusher, pixel);
            assert_eq!(transfers.recv().unwrap()[2 * pixel as usize], shade(pixel));
        }
    }
}
