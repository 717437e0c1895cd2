//! The framebuffer: which one, how it is laid out, and whether it is still there.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use framebuffer::{Bitfield, Framebuffer};
use rustix::fs::{FlockOperation, flock, major, minor};

use super::drm::Card;
use super::drm::outputs::{self, Output};
use super::flush_thread::{FlushThread, Panel};
use super::framebuffer_layout::{Layout, ScreenInfo};
use super::ioctl::{self, Set};
use super::nodes::{SCREENS, one_line};
use super::viewport::Viewport;
use crate::config::Display;
use crate::control::finding::{Finding, Part};
use crate::engine::geometry::{Rect, Size};
use crate::engine::render::{Channel, Surface};

const FRAMEBUFFER_MAJOR: u32 = 29;
const FB_BLANK_UNBLANK: i32 = 0;
const FB_BLANK_POWERDOWN: i32 = 4;

/// Boot framebuffers, which the real driver replaces.
const BOOT_DRIVERS: [&str; 4] = ["simple", "simpledrmdrmfb", "EFI VGA", "VESA VGA"];
/// Drivers known to show their memory as it is written. Any other may need a flush.
const DIRECT_DRIVERS: [&str; 4] = ["vc4drmfb", "BCM2708 FB", "simple", "Virtual FB"];

pub struct Screen {
    pub path: PathBuf,
    pub viewport: Viewport,
    /// Holds the lock that keeps a second cabinet off this screen.
    device: File,
    info: ScreenInfo,
    memory: Memory,
    finding: Finding,
    is_blanked: bool,
}

enum Memory {
    Direct(Box<Mapping>),
    Flushed(FlushThread),
}

struct Mapping {
    framebuffer: Framebuffer,
    layout: Layout,
    viewport: Viewport,
}

impl Mapping {
    fn whole(&mut self) -> &mut [u8] {
        &mut self.framebuffer.frame[self.layout.start..][..self.layout.surface.length()]
    }
}

impl Panel for Mapping {
    fn pixels(&mut self) -> &mut [u8] {
        let viewport = self.viewport;
        viewport.pixels(self.whole())
    }

    fn send(&mut self) {
        // A driver that has nothing to flush may say so with an error.
        let _ = self.framebuffer.device.sync_all();
    }
}

impl Screen {
    /// `outputs` are the screens that show it, if a graphics card is behind it.
    pub fn open(
        path: PathBuf,
        display: &Display,
        outputs: &[Output],
        may_draw: bool,
    ) -> Result<Self, Finding> {
        let driver = driver_of(&path).ok_or_else(|| not_a_screen(&path))?;
        let device = File::options().read(true).write(true).open(&path);
        let device = device.map_err(|error| SCREENS.cannot_open(&path, &error))?;
        lock(&device, &path)?;
        let unusable = |reason: String| {
            let cure = "ask for another mode with `video=` in /boot/firmware/cmdline.txt, such \
                        as video=HDMI-A-1:1280x720-16, or name another screen in display.device";
            Finding::fault(Part::Screen, format!("{} {reason}", path.display()), cure)
        };
        let info = screen_info(&device).ok_or_else(|| unusable("does not answer".into()))?;
        let whole_panel = size_of_shared_panel(outputs).and_then(|Size { width, height }| {
            let info = ScreenInfo { width: width as u32, height: height as u32, ..info };
            info.layout(display.rotation).ok()
        });
        let layout =
            whole_panel.map_or_else(|| info.layout(display.rotation), Ok).map_err(unusable)?;
        let framebuffer = Framebuffer::new(&path)
            .ok()
            .filter(|mapped| mapped.frame.len() >= layout.start + layout.surface.length())
            .ok_or_else(|| unusable("cannot be mapped".into()))?;
        let viewport = Viewport::within(layout.surface, display);
        let mut mapping = Mapping { framebuffer, layout, viewport };
        if may_draw && viewport.has_border() {
            mapping.whole().fill(0);
        }
        let memory = if DIRECT_DRIVERS.contains(&driver.as_str()) {
            Memory::Direct(Box::new(mapping))
        } else {
            let flusher = FlushThread::start(viewport.surface, mapping);
            Memory::Flushed(flusher.map_err(|error| SCREENS.cannot_open(&path, &error))?)
        };
        let summary = format!("{} ({driver}), {}", path.display(), viewport.in_words());
        let advice = gain_from_drm(viewport, outputs)
            .filter(|_| !is_spi(&path))
            .map(|gain| format!("{gain}, run: cabinet config set display.driver drm"));
        let finding = Finding { advice, ..Finding::fine(Part::Screen, summary) };
        Ok(Self { path, viewport, device, info, memory, finding, is_blanked: false })
    }

    /// Blanking puts a monitor on standby.
    pub fn set_lit(&mut self, is_lit: bool) {
        let level = if is_lit { FB_BLANK_UNBLANK } else { FB_BLANK_POWERDOWN };
        // Not every driver can blank, and one that cannot is lit already.
        let _ = ioctl::set(&self.device, Set::ScreenBlanking, level);
        self.is_blanked = !is_lit;
    }

    /// False once it has been unplugged, replaced or put in another mode.
    pub fn is_unchanged(&self) -> bool {
        screen_info(&self.device) == Some(self.info)
    }

    /// What `draw` draws in.
    pub fn surface(&self) -> Surface {
        match self.memory {
            Memory::Direct(_) => self.viewport.surface,
            Memory::Flushed(_) => self.viewport.surface.compact(),
        }
    }

    pub fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8]) -> &'a [Rect]) {
        match &mut self.memory {
            Memory::Direct(mapping) => _ = draw(mapping.pixels()),
            Memory::Flushed(flusher) => flusher.draw(draw),
        }
    }

    pub fn finding(&self) -> Finding {
        self.finding.clone()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.is_blanked {
            self.set_lit(true);
        }
    }
}

/// Screens that share a framebuffer each show its top left corner, and the kernel reports only
/// what they have in common. Touches cover the whole of the built-in one.
fn size_of_shared_panel(outputs: &[Output]) -> Option<Size> {
    let [panel, _, ..] = outputs else { return None };
    let size = || Card::open(&panel.card).ok()?.size_on(&panel.name);
    // A card that no console is on sets its modes only when it is first closed.
    panel.is_built_in().then(|| size().or_else(size))?
}

fn gain_from_drm(viewport: Viewport, outputs: &[Output]) -> Option<String> {
    Some(match outputs {
        [] => return None,
        [first, second, ..] => {
            format!(
                "since {} and {} share it, unplug one; or to use only the first",
                first.name, second.name
            )
        }
        _ if viewport.surface.is_doubled => "to have a mode that costs the board less".into(),
        _ => "to keep motion from tearing".into(),
    })
}

/// The node that `display.device` means just now: a path, a driver's name, or the best there is.
pub fn choose(wanted: Option<&str>) -> Result<PathBuf, Finding> {
    let screens = screens();
    let chosen = match wanted {
        None => {
            let best = screens.iter().min_by_key(|(path, driver)| (rank(path, driver), driver));
            best.map(|(path, _)| &**path)
        }
        Some(path) if path.contains('/') => Some(Path::new(path)).filter(|path| path.exists()),
        Some(name) => {
            screens.iter().find(|(_, d)| d.eq_ignore_ascii_case(name)).map(|(path, _)| &**path)
        }
    };
    chosen.map(Path::to_owned).ok_or_else(|| {
        let summary = match wanted {
            None => "waiting for a framebuffer: there is no /dev/fb*".into(),
            Some(wanted) => {
                format!("waiting for {wanted:?}, which display.device names: it is not there")
            }
        };
        Finding::fault(Part::Screen, summary, other_screens())
    })
}

/// For a run from a shell: fails if the screen is busy or no framebuffer, where waiting cannot
/// help.
pub fn check_screen(wanted: Option<&str>) -> Result<(), Finding> {
    match (choose(wanted), wanted) {
        (Ok(path), _) if driver_of(&path).is_none() => Err(not_a_screen(&path)),
        (Ok(path), _) => File::open(&path).map_or(Ok(()), |device| lock(&device, &path)),
        (Err(_), Some(path)) if path.contains('/') && !path.starts_with("/dev/") => {
            Err(not_a_screen(Path::new(path)))
        }
        (Err(_), _) => Ok(()),
    }
}

/// An SPI panel is there only because someone set it up, so it comes before the built-in outputs,
/// unless it is a small status display.
fn rank(path: &Path, driver: &str) -> u8 {
    let number = |text: &str| text.trim().parse().unwrap_or(i32::MAX);
    let attribute = |name| sysfs_attribute(path, name).unwrap_or_default();
    let is_status_display = number(&attribute("bits_per_pixel")) < 16
        || attribute("virtual_size")
            .split(',')
            .any(|side| number(side) < *Size::SCREEN_SIDES.start());
    match driver {
        _ if is_status_display => 3,
        _ if driver.starts_with("fb_") || attribute("device/modalias").starts_with("spi:") => 0,
        boot if BOOT_DRIVERS.contains(&boot) => 2,
        _ => 1,
    }
}

pub fn is_spi(path: &Path) -> bool {
    driver_of(path).is_some_and(|driver| rank(path, &driver) == 0)
}

pub fn card_of(path: &Path) -> Option<PathBuf> {
    outputs::card_of(&sysfs_folder(path)?)
}

fn screens() -> Vec<(PathBuf, String)> {
    let named = |path: PathBuf| driver_of(&path).map(|driver| (path, driver));
    SCREENS.nodes().into_iter().filter_map(named).collect()
}

fn driver_of(path: &Path) -> Option<String> {
    sysfs_attribute(path, "name").map(|name| one_line(&name))
}

fn sysfs_attribute(path: &Path, name: &str) -> Option<String> {
    Some(fs::read_to_string(sysfs_folder(path)?.join(name)).unwrap_or_default())
}

/// `None` if it is no framebuffer. Nothing is opened to find out, since that can have effects.
fn sysfs_folder(path: &Path) -> Option<PathBuf> {
    let number = fs::metadata(path).ok()?.rdev();
    (major(number) == FRAMEBUFFER_MAJOR)
        .then(|| format!("/sys/class/graphics/fb{}", minor(number)).into())
}

fn not_a_screen(path: &Path) -> Finding {
    let summary = format!("display.device names {path:?}, which is not a framebuffer");
    Finding::fault(Part::Screen, summary, other_screens())
}

fn other_screens() -> String {
    let name = |(path, driver): (PathBuf, String)| format!("{} ({driver})", path.display());
    match screens().into_iter().map(name).collect::<Vec<_>>().join(", ").as_str() {
        "" => "connect a screen, or play in a browser with `cabinet sim`".into(),
        present => {
            format!("name one of {present}, or run: sudo cabinet config set display.device auto")
        }
    }
}

fn lock(device: &File, path: &Path) -> Result<(), Finding> {
    if flock(device, FlockOperation::NonBlockingLockExclusive) != Err(rustix::io::Errno::AGAIN) {
        return Ok(());
    }
    let holder = lock_holder(device).map_or(String::new(), |id| format!(" (process {id})"));
    let summary = format!("{} is busy: another cabinet has it{holder}", path.display());
    let cure = "stop that one first; if it is the service: sudo systemctl stop cabinet";
    Err(Finding::fault(Part::Screen, summary, cure))
}

fn lock_holder(file: &File) -> Option<u32> {
    let node = file.metadata().ok()?;
    let wanted = format!("{:02x}:{:02x}:{}", major(node.dev()), minor(node.dev()), node.ino());
    fs::read_to_string("/proc/locks").ok()?.lines().find_map(|lock| {
        let mut fields = lock.split_whitespace().skip(4);
        let holder = fields.next()?.parse().ok();
        holder.filter(|_| fields.next() == Some(&wanted))
    })
}

fn screen_info(device: &File) -> Option<ScreenInfo> {
    let variable = Framebuffer::get_var_screeninfo(device).ok()?;
    let fixed = Framebuffer::get_fix_screeninfo(device).ok()?;
    let channel = |field: Bitfield| Channel::new(field.offset, field.length);
    Some(ScreenInfo {
        width: variable.xres,
        height: variable.yres,
        virtual_height: variable.yres_virtual,
        x_offset: variable.xoffset,
        y_offset: variable.yoffset,
        bits_per_pixel: variable.bits_per_pixel,
        line_length: fixed.line_length,
        memory: fixed.smem_len,
        channels: [variable.red, variable.green, variable.blue, variable.transp].map(channel),
    })
}
