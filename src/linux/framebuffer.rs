//! The framebuffer: which one, how it is laid out, and whether it is still there.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use framebuffer::{Bitfield, Framebuffer};
use rustix::fs::{FlockOperation, flock, major, minor};

use super::flush_thread::{FlushThread, Panel};
use super::framebuffer_layout::{Layout, ScreenInfo};
use super::ioctl::{self, Set};
use super::nodes::{SCREENS, one_line};
use crate::control::finding::{Finding, Part};
use crate::engine::geometry::{Rect, Rotation, Size};
use crate::engine::render::{Channel, Surface};

const FRAMEBUFFER_MAJOR: u32 = 29;
const FB_BLANK_UNBLANK: i32 = 0;

/// Boot framebuffers, which the real driver replaces.
const BOOT_DRIVERS: [&str; 4] = ["simple", "simpledrmdrmfb", "EFI VGA", "VESA VGA"];
/// Drivers known to show their memory as it is written. Any other may need a flush.
const DIRECT_DRIVERS: [&str; 4] = ["vc4drmfb", "BCM2708 FB", "simple", "Virtual FB"];

pub struct Screen {
    pub path: PathBuf,
    driver: String,
    /// Holds the lock that keeps a second cabinet off this screen.
    device: File,
    info: ScreenInfo,
    surface: Surface,
    memory: Memory,
}

enum Memory {
    Direct(Box<Mapping>),
    Flushed(FlushThread),
}

struct Mapping {
    framebuffer: Framebuffer,
    layout: Layout,
}

impl Panel for Mapping {
    fn pixels(&mut self) -> &mut [u8] {
        &mut self.framebuffer.frame[self.layout.start..][..self.layout.surface.length()]
    }

    fn send(&mut self) {
        // A driver that has nothing to flush may say so with an error.
        let _ = self.framebuffer.device.sync_all();
    }
}

impl Screen {
    pub fn open(path: &Path, rotation: Rotation) -> Result<Self, Finding> {
        let driver = driver_of(path).ok_or_else(|| not_a_screen(path))?;
        let device = File::options().read(true).write(true).open(path);
        let device = device.map_err(|error| SCREENS.cannot_open(path, &error))?;
        lock(&device, path)?;
        let unusable = |reason: String| {
            let cure = "ask for another mode with `video=` in /boot/firmware/cmdline.txt, such \
                        as video=HDMI-A-1:1280x720-16, or name another screen in display.device";
            Finding::fault(Part::Screen, format!("{} {reason}", path.display()), cure)
        };
        let info = screen_info(&device).ok_or_else(|| unusable("does not answer".into()))?;
        let layout = info.layout(rotation).map_err(unusable)?;
        let framebuffer = Framebuffer::new(path)
            .ok()
            .filter(|mapped| mapped.frame.len() >= layout.start + layout.surface.length())
            .ok_or_else(|| unusable("cannot be mapped".into()))?;
        let mapping = Mapping { framebuffer, layout };
        let memory = if DIRECT_DRIVERS.contains(&driver.as_str()) {
            Memory::Direct(Box::new(mapping))
        } else {
            let flusher = FlushThread::start(layout.surface, mapping);
            Memory::Flushed(flusher.map_err(|error| SCREENS.cannot_open(path, &error))?)
        };
        Ok(Self { path: path.into(), driver, device, info, surface: layout.surface, memory })
    }

    pub fn light(&self) {
        // Not every driver can blank, and one that cannot is lit already.
        let _ = ioctl::set(&self.device, Set::ScreenBlanking, FB_BLANK_UNBLANK);
    }

    /// False once it has been unplugged, replaced or put in another mode.
    pub fn is_unchanged(&self) -> bool {
        screen_info(&self.device) == Some(self.info)
    }

    pub fn surface(&self) -> Surface {
        self.surface
    }

    pub fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8]) -> &'a [Rect]) {
        match &mut self.memory {
            Memory::Direct(mapping) => _ = draw(mapping.pixels()),
            Memory::Flushed(flusher) => flusher.draw(draw),
        }
    }

    pub fn finding(&self) -> Finding {
        let Surface { size, format, rotation, .. } = self.surface;
        let (path, driver, bits) = (self.path.display(), &self.driver, 8 * format.bytes);
        let turned = match rotation as u32 * 90 {
            0 => String::new(),
            degrees => format!(", turned {degrees}°"),
        };
        Finding::fine(Part::Screen, format!("{path} ({driver}), {size} at {bits} bits{turned}"))
    }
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

fn screens() -> Vec<(PathBuf, String)> {
    let named = |path: PathBuf| driver_of(&path).map(|driver| (path, driver));
    SCREENS.nodes().into_iter().filter_map(named).collect()
}

fn driver_of(path: &Path) -> Option<String> {
    sysfs_attribute(path, "name").map(|name| one_line(&name))
}

/// `None` if it is no framebuffer. Nothing is opened to find out, since that can have effects.
fn sysfs_attribute(path: &Path, name: &str) -> Option<String> {
    let number = fs::metadata(path).ok()?.rdev();
    (major(number) == FRAMEBUFFER_MAJOR).then(|| {
        let file = format!("/sys/class/graphics/fb{}/{name}", minor(number));
        fs::read_to_string(file).unwrap_or_default()
    })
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
