//! The screen through DRM: two buffers, of which the one that is not on show is drawn in, and a
//! page flip on the vertical blank. So nothing tears.

mod card;
mod modes;
pub mod outputs;
mod vblank;

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;
use std::{io, mem};

use drm::Device as _;
use drm::control::{Device, Event, Mode, ModeFlags, ModeTypeFlags, PageFlipFlags, connector, crtc};

use self::card::Buffer;
pub use self::card::Card;
use self::modes::Offer;
use self::outputs::Output;
use self::vblank::VblankClock;
use super::viewport::Viewport;
use crate::config::Display;
use crate::control::finding::{Finding, Part};
use crate::engine::Millis;
use crate::engine::geometry::{Rect, Size};
use crate::os::clock;

/// A flip that has not happened in this time never will.
const FLIP_TIMEOUT: Millis = 10_000;
/// With more than this carried over, their outline is instead.
const MOST_RECTS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Back {
    /// It holds nothing new.
    Free,
    /// It holds a frame, which can be drawn over until the flip is asked for at this time.
    Ready(Millis),
    /// The flip was asked for at this time. Until it has happened, neither buffer may be written.
    Flipping(Millis),
}

pub struct Screen {
    pub viewport: Viewport,
    /// The front one, then the back one.
    buffers: [Buffer; 2],
    card: Card,
    output: Output,
    connector: connector::Handle,
    crtc: crtc::Handle,
    mode: Mode,
    /// What the screen offers, if `display.mode` is not among it.
    other_sizes: Option<String>,
    back: Back,
    /// Where the back buffer is older than the front one, and where it is newer.
    stale: Vec<Rect>,
    fresh: Vec<Rect>,
    vblanks: VblankClock,
    drawn_at: Millis,
    is_lit: bool,
    pub failure: Option<io::Error>,
}

impl Screen {
    pub fn open(output: &Output, display: &Display) -> io::Result<Self> {
        let card = Card::open(&output.card)?;
        card.acquire_master_lock()
            .map_err(|_| io::Error::other("another program, such as a desktop, has it"))?;
        let (resources, connector) =
            (card.resource_handles()?, card.connector(&output.name, true)?);
        let is_drawable = |mode: &&Mode| {
            <[_; 2]>::from(mode.size())
                .iter()
                .all(|&side| Size::SCREEN_SIDES.contains(&side.into()))
        };
        let usable: Vec<_> = connector.modes().iter().filter(is_drawable).copied().collect();
        // A mode from `video=` on the kernel's command line comes before the screen's own.
        let is_named = usable.iter().any(|it| it.mode_type().contains(ModeTypeFlags::USERDEF));
        let preferred = if is_named { ModeTypeFlags::USERDEF } else { ModeTypeFlags::PREFERRED };
        let offers: Vec<_> = usable.iter().map(|mode| offer(mode, preferred)).collect();
        let chosen = modes::choose(&offers, display.mode);
        let chosen = chosen.ok_or(io::Error::other("the screen offers no mode"))?;
        let (mode, size) = (usable[chosen], offers[chosen].size);

        let encoders = connector.encoders().iter().filter_map(|&it| card.get_encoder(it).ok());
        let crtc = encoders
            .flat_map(|it| it.crtc().into_iter().chain(resources.filter_crtcs(it.possible_crtcs())))
            .next()
            .ok_or(io::Error::other("the card cannot drive that connector"))?;
        // Any other screen would go on showing the console.
        for &other in resources.crtcs().iter().filter(|&&other| other != crtc) {
            _ = card.set_crtc(other, None, (0, 0), &[], None);
        }
        let bits = if output.usual_bits() == Some(16) { 16 } else { 32 };
        let buffers = [card.new_buffer(size, bits)?, card.new_buffer(size, bits)?];
        let screen = Self {
            viewport: Viewport::within(buffers[0].surface, display),
            buffers,
            card,
            output: output.clone(),
            connector: connector.handle(),
            crtc,
            mode,
            other_sizes: display.mode.filter(|&wanted| wanted != size).map(|_| sizes(&offers)),
            back: Back::Free,
            stale: Vec::new(),
            fresh: Vec::new(),
            vblanks: VblankClock::new(period(&mode)),
            drawn_at: 0,
            is_lit: true,
            failure: None,
        };
        screen.set_mode().map(|()| screen)
    }

    fn set_mode(&self) -> io::Result<()> {
        let front = Some(self.buffers[0].handle);
        self.card.set_crtc(self.crtc, front, (0, 0), &[self.connector], Some(self.mode))
    }

    /// With no signal, a monitor goes on standby.
    pub fn set_lit(&mut self, is_lit: bool) {
        if is_lit == self.is_lit {
            return;
        }
        // Switching off waits for a flip that is under way, whose event is then ready.
        let outcome = if is_lit {
            self.set_mode()
        } else {
            self.card.set_crtc(self.crtc, None, (0, 0), &[], None)
        };
        (self.is_lit, self.failure) = (is_lit, outcome.err());
    }

    pub fn can_draw(&self) -> bool {
        !matches!(self.back, Back::Flipping(_))
    }

    pub fn frame_time(&self, due: Millis) -> Millis {
        match self.back {
            _ if !self.is_lit => due,
            Back::Free => self.vblanks.frame_time(due, self.drawn_at),
            Back::Ready(_) | Back::Flipping(_) => Millis::MAX,
        }
    }

    pub fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8], &[Rect]) -> &'a [Rect]) {
        let (viewport, stale) = (self.viewport, &self.stale);
        let changed = self.buffers[1].with_pixels(|whole| draw(viewport.pixels(whole), stale));
        self.drawn_at = clock::now();
        if changed.is_empty() {
            return;
        }
        self.stale.clear();
        self.fresh.extend(changed);
        if self.fresh.len() > MOST_RECTS {
            let outline = self.fresh.drain(..).reduce(Rect::union);
            self.fresh.extend(outline);
        }
        if self.back == Back::Free {
            self.back = Back::Ready(self.vblanks.flip_time(self.drawn_at));
        }
    }

    /// Readable when a flip has happened.
    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        (!self.can_draw()).then(|| self.card.as_fd())
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        match self.back {
            Back::Ready(at) if self.is_lit => Some(at),
            Back::Flipping(since) => Some(since + FLIP_TIMEOUT),
            _ => None,
        }
    }

    pub fn service(&mut self, now: Millis) {
        let outcome = match self.back {
            Back::Ready(at) if self.is_lit && now >= at => {
                self.back = Back::Flipping(now);
                self.card.page_flip(self.crtc, self.buffers[1].handle, PageFlipFlags::EVENT, None)
            }
            Back::Flipping(since) => self.finish_flip(now >= since + FLIP_TIMEOUT),
            _ => Ok(()),
        };
        self.failure = self.failure.take().or(outcome.err());
    }

    fn finish_flip(&mut self, is_overdue: bool) -> io::Result<()> {
        let events = match self.card.receive_events() {
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            Err(_) if is_overdue => return Err(io::Error::other("a page flip never happened")),
            events => events.into_iter().flatten(),
        };
        for event in events {
            if let Event::PageFlip(flip) = event {
                // Some drivers stamp it with the start of the next picture, which is yet to come.
                self.vblanks.last = flip.duration.min(clock::exactly());
                self.buffers.swap(0, 1);
                mem::swap(&mut self.stale, &mut self.fresh);
                self.back = Back::Free;
            }
        }
        Ok(())
    }

    pub fn finding(&self) -> Finding {
        let (Output { card, name }, hertz) = (&self.output, self.mode.vrefresh());
        let picture = self.viewport.in_words();
        let summary = format!("{} ({name}), {picture}, page flips at {hertz} Hz", card.display());
        match &self.other_sizes {
            None => Finding::fine(Part::Screen, summary),
            Some(sizes) => Finding::fault(
                Part::Screen,
                format!("{summary}: it does not offer display.mode"),
                format!("set that to auto, or to one of {sizes}"),
            ),
        }
    }
}

fn offer(mode: &Mode, preferred: ModeTypeFlags) -> Offer {
    let (width, height) = mode.size();
    Offer {
        size: Size::new(width.into(), height.into()),
        hertz: mode.vrefresh(),
        is_preferred: mode.mode_type().contains(preferred),
        is_interlaced: mode.flags().contains(ModeFlags::INTERLACE),
    }
}

/// The kernel lists the modes of one size together.
fn sizes(offers: &[Offer]) -> String {
    let mut sizes: Vec<_> = offers.iter().map(|offer| offer.size.to_string()).collect();
    sizes.dedup();
    sizes.join(", ")
}

/// `vrefresh` is rounded, and 59.94 Hz is common.
fn period(mode: &Mode) -> Duration {
    let fields = if mode.flags().contains(ModeFlags::INTERLACE) { 2 } else { 1 };
    let pixels = u64::from(mode.hsync().2) * u64::from(mode.vsync().2) / fields;
    let nanos = pixels * 1_000_000 / u64::from(mode.clock().max(1));
    Duration::from_nanos(nanos.clamp(4_000_000, 50_000_000))
}
