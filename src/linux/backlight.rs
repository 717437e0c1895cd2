//! The panels' backlights, which are off while the cabinet sleeps.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::control::finding::{Finding, Part};

pub struct Backlights {
    class: PathBuf,
    /// The folder of each that we turned off, with the brightness that it had.
    darkened: Vec<(PathBuf, u32)>,
    fault: Option<Finding>,
}

impl Default for Backlights {
    fn default() -> Self {
        Self::under("/sys/class/backlight".into())
    }
}

impl Backlights {
    fn under(class: PathBuf) -> Self {
        Self { class, darkened: Vec::new(), fault: None }
    }

    /// Lighting leaves the owner's brightness alone. One found dark, as a crash in sleep leaves
    /// it, is turned fully up.
    pub fn set(&mut self, lit: bool) {
        self.fault = None;
        for entry in fs::read_dir(&self.class).into_iter().flatten().flatten() {
            let folder = entry.path();
            let outcome = if lit { self.light(&folder) } else { self.darken(&folder) };
            if let Err(error) = outcome {
                let file = folder.join("brightness");
                let file = file.display();
                self.fault = Some(Finding::fault(
                    Part::Screen,
                    format!("cannot switch the backlight at {file}: {error}"),
                    format!(
                        "give it to its group: sudo chgrp video {file} && sudo chmod g+w {file}"
                    ),
                ));
            }
        }
        if lit {
            self.darkened.clear();
        }
    }

    pub fn are_present(&self) -> bool {
        fs::read_dir(&self.class).is_ok_and(|mut panels| panels.next().is_some())
    }

    pub fn fault(&self) -> Option<Finding> {
        self.fault.clone()
    }

    fn light(&self, folder: &Path) -> io::Result<()> {
        if read(folder, "brightness")? > 0 {
            return Ok(());
        }
        match self.darkened.iter().rfind(|(darkened, _)| darkened == folder) {
            Some(&(_, before)) => write(folder, before),
            None => write(folder, read(folder, "max_brightness")?),
        }
    }

    fn darken(&mut self, folder: &Path) -> io::Result<()> {
        let before = read(folder, "brightness")?;
        if before > 0 {
            write(folder, 0)?;
            self.darkened.push((folder.into(), before));
        }
        Ok(())
    }
}

impl Drop for Backlights {
    fn drop(&mut self) {
        if !self.darkened.is_empty() {
            self.set(true);
        }
    }
}

fn read(folder: &Path, name: &str) -> io::Result<u32> {
    fs::read_to_string(folder.join(name))?.trim().parse().map_err(io::Error::other)
}

fn write(folder: &Path, brightness: u32) -> io::Result<()> {
    fs::write(folder.join("brightness"), brightness.to_string())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn panel_at(brightness: u32) -> (TempDir, PathBuf, Backlights) {
        let class = TempDir::new().unwrap();
        let panel = class.path().join("10-0045");
        fs::create_dir(&panel).unwrap();
        fs::write(panel.join("max_brightness"), "255\n").unwrap();
        write(&panel, brightness).unwrap();
        let backlights = Backlights::under(class.path().into());
        (class, panel, backlights)
    }

    #[test]
    fn waking_and_exiting_both_bring_back_the_owners_brightness() {
        let (_class, panel, mut backlights) = panel_at(90);
        for (lit, expected) in [(true, 90), (false, 0), (false, 0), (true, 90), (false, 0)] {
            backlights.set(lit);
            assert_eq!(read(&panel, "brightness").unwrap(), expected);
        }
        drop(backlights);
        assert_eq!(read(&panel, "brightness").unwrap(), 90);
    }

    #[test]
    fn one_left_dark_is_turned_fully_up() {
        let (_class, panel, mut backlights) = panel_at(0);
        backlights.set(true);
        assert_eq!(read(&panel, "brightness").unwrap(), 255);
    }

    #[test]
    fn a_broken_one_is_named_and_holds_up_no_other() {
        let (class, panel, mut backlights) = panel_at(90);
        fs::create_dir(class.path().join("broken")).unwrap();
        backlights.set(false);
        assert_eq!(read(&panel, "brightness").unwrap(), 0);
        assert!(backlights.fault().unwrap().summary.contains("broken/brightness"));
    }
}
