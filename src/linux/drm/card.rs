//! An open graphics card, and the memory that it shows.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use drm::buffer::{Buffer as _, DrmFourcc};
use drm::control::dumbbuffer::{DumbBuffer, DumbMapping};
use drm::control::{Device, connector, framebuffer};
use rustix::fs::{Mode, OFlags};
use self_cell::{MutBorrow, self_cell};

use crate::engine::geometry::Size;
use crate::engine::render::{PixelFormat, Surface};

/// Closing it frees all that was made through it, and gives the screen back to the console.
pub struct Card(OwnedFd);

impl drm::Device for Card {}
impl Device for Card {}

impl AsFd for Card {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

self_cell!(
    struct Mapped {
        owner: MutBorrow<DumbBuffer>,
        #[not_covariant]
        dependent: DumbMapping,
    }
);

/// It starts black.
pub struct Buffer {
    pub handle: framebuffer::Handle,
    pub surface: Surface,
    mapped: Mapped,
}

impl Buffer {
    pub fn with_pixels<T>(&mut self, work: impl FnOnce(&mut [u8]) -> T) -> T {
        self.mapped.with_dependent_mut(|_, mapping| work(mapping))
    }
}

impl Card {
    pub fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(Self(rustix::fs::open(path, flags, Mode::empty())?))
    }

    /// `probe` asks the screen for its modes afresh, which takes some tens of milliseconds.
    pub fn connector(&self, name: &str, probe: bool) -> io::Result<connector::Info> {
        for &handle in self.resource_handles()?.connectors() {
            let known = self.get_connector(handle, false)?;
            if format!("{}-{}", known.interface().as_str(), known.interface_id()) == name {
                return self.get_connector(handle, probe);
            }
        }
        Err(io::ErrorKind::NotFound.into())
    }

    /// The size of the mode that a connector has now.
    pub fn size_on(&self, name: &str) -> Option<Size> {
        let encoder =
            self.get_encoder(self.connector(name, false).ok()?.current_encoder()?).ok()?;
        let (width, height) = self.get_crtc(encoder.crtc()?).ok()?.mode()?.size();
        Some(Size::new(width.into(), height.into()))
    }

    /// `bits` is 16 or 32.
    pub fn new_buffer(&self, size: Size, bits: u32) -> io::Result<Buffer> {
        let (code, format, depth) = match bits {
            16 => (DrmFourcc::Rgb565, PixelFormat::RGB565, 16),
            _ => (DrmFourcc::Xrgb8888, PixelFormat::XRGB8888, 24),
        };
        let dumb = self.create_dumb_buffer((size.width as u32, size.height as u32), code, bits)?;
        let surface = Surface { stride: dumb.pitch() as usize, ..Surface::packed(size, format) };
        let handle = self.add_framebuffer(&dumb, depth, bits)?;
        let mapped =
            Mapped::try_new(MutBorrow::new(dumb), |it| self.map_dumb_buffer(it.borrow_mut()));
        let mut buffer = Buffer { handle, surface, mapped: mapped? };
        buffer.with_pixels(|pixels| pixels.fill(0));
        Ok(buffer)
    }
}
