//! The screen, by whichever driver the config asks for and the machine allows.

use std::io::ErrorKind;
use std::os::fd::BorrowedFd;

use super::drm::outputs::{self, Output};
use super::viewport::Viewport;
use super::{drm, framebuffer};
use crate::config::{self, DisplayDriver};
use crate::control::finding::{Finding, Part};
use crate::engine::Millis;
use crate::engine::geometry::Rect;
use crate::engine::render::Surface;

/// Opening a card disturbs the console's picture, so one that has failed is seldom tried again.
const RETRY_DRM: Millis = 30_000;

enum Screen {
    Framebuffer(Box<framebuffer::Screen>),
    Drm(Box<drm::Screen>),
    Missing(Finding),
}

pub struct Display {
    screen: Screen,
    /// The config and the outputs for which it was opened.
    opened_for: Option<(config::Display, Vec<Output>)>,
    /// Why DRM is not in use though the config asks for it, and when to try again.
    drm_refusal: Option<(String, Millis)>,
    /// `doctor` and `inputs` only look, and must leave the picture as it is.
    may_draw: bool,
}

impl Display {
    pub fn new(may_draw: bool) -> Self {
        let screen = Screen::Missing(Finding::fine(Part::Screen, "not looked for yet"));
        Self { screen, opened_for: None, drm_refusal: None, may_draw }
    }

    /// Opens whatever should be open now. Returns whether the screen has changed.
    pub fn scan(&mut self, config: &config::Display, now: Millis) -> bool {
        let chosen = framebuffer::choose(config.device.as_deref());
        let card = chosen.as_ref().ok().and_then(|path| framebuffer::card_of(path));
        let wants_drm = config.driver == DisplayDriver::Drm;
        let may_be_any =
            config.device.is_none() && !chosen.as_deref().is_ok_and(framebuffer::is_spi);
        let outputs = match &card {
            None if !(wants_drm && may_be_any) => Vec::new(),
            card => outputs::connected(card.as_deref()),
        };
        let situation = (config::Display { fps: 0, standby: false, ..config.clone() }, outputs);
        let is_same = self.opened_for.as_ref() == Some(&situation);
        let is_waiting = is_same && self.drm_refusal.as_ref().is_some_and(|it| now < it.1);
        let tries_drm = wants_drm && self.may_draw && !is_waiting;
        let is_framebuffer_kept = match &self.screen {
            Screen::Drm(_) if is_same => return false,
            Screen::Framebuffer(open) => {
                is_same && chosen.as_ref() == Ok(&open.path) && open.is_unchanged()
            }
            _ => false,
        };
        if !is_framebuffer_kept {
            // The old one must let go of its lock first.
            self.screen = Screen::Missing(Finding::fine(Part::Screen, "changing"));
        }
        let (_, outputs) = self.opened_for.insert(situation);
        self.drm_refusal.take_if(|_| !is_waiting);
        if tries_drm {
            match open_drm(outputs.first(), config, now) {
                Ok(screen) => {
                    self.screen = Screen::Drm(screen.into());
                    return true;
                }
                Err(refusal) => self.drm_refusal = Some(refusal),
            }
        }
        if !is_framebuffer_kept {
            let outputs = if card.is_some() { &outputs[..] } else { &[] };
            let open = |path| framebuffer::Screen::open(path, config, outputs, self.may_draw);
            self.screen = chosen
                .and_then(open)
                .map_or_else(Screen::Missing, |it| Screen::Framebuffer(it.into()));
        }
        !is_framebuffer_kept
    }

    /// Has the next scan open it afresh.
    pub fn forget(&mut self) {
        self.opened_for = None;
    }

    /// What `draw` draws in.
    pub fn surface(&self) -> Option<Surface> {
        match &self.screen {
            Screen::Framebuffer(screen) => Some(screen.surface()),
            _ => Some(self.viewport()?.surface),
        }
    }

    pub fn viewport(&self) -> Option<Viewport> {
        match &self.screen {
            Screen::Framebuffer(screen) => Some(screen.viewport),
            Screen::Drm(screen) => Some(screen.viewport),
            Screen::Missing(_) => None,
        }
    }

    pub fn set_lit(&mut self, is_lit: bool) {
        match &mut self.screen {
            Screen::Framebuffer(screen) => screen.set_lit(is_lit),
            Screen::Drm(screen) => screen.set_lit(is_lit),
            Screen::Missing(_) => {}
        }
    }

    fn flipping(&self) -> Option<&drm::Screen> {
        if let Screen::Drm(screen) = &self.screen { Some(screen) } else { None }
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.flipping()?.descriptor()
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.flipping()?.next_deadline()
    }

    pub fn can_draw(&self) -> bool {
        self.flipping().is_none_or(drm::Screen::can_draw)
    }

    pub fn frame_time(&self, due: Millis) -> Millis {
        self.flipping().map_or(due, |screen| screen.frame_time(due))
    }

    /// Returns false if the screen has failed, and a scan must find another.
    pub fn service(&mut self, now: Millis) -> bool {
        let Screen::Drm(screen) = &mut self.screen else { return true };
        screen.service(now);
        let Some(failure) = screen.failure.take() else { return true };
        self.drm_refusal = Some((format!("the card has failed: {failure}"), now + RETRY_DRM));
        self.screen = Screen::Missing(Finding::fine(Part::Screen, "changing"));
        false
    }

    pub fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8], &[Rect]) -> &'a [Rect]) -> bool {
        match &mut self.screen {
            Screen::Framebuffer(screen) => screen.draw(|pixels| draw(pixels, &[])),
            Screen::Drm(screen) => screen.draw(draw),
            Screen::Missing(_) => return false,
        }
        true
    }

    pub fn findings(&self) -> Vec<Finding> {
        let wants_drm =
            self.opened_for.as_ref().is_some_and(|it| it.0.driver == DisplayDriver::Drm);
        let screen = match &self.screen {
            Screen::Framebuffer(screen) if wants_drm => {
                Finding { advice: None, ..screen.finding() }
            }
            Screen::Framebuffer(screen) => screen.finding(),
            Screen::Drm(screen) => screen.finding(),
            Screen::Missing(finding) => finding.clone(),
        };
        let refusal = self.drm_refusal.iter().map(|(reason, _)| {
            let summary = format!("the framebuffer stands in for display.driver \"drm\": {reason}");
            Finding::fault(
                Part::Screen,
                summary,
                "mend that, or run: cabinet config unset display.driver",
            )
        });
        [screen].into_iter().chain(refusal).collect()
    }
}

/// Fails with the reason, and when to try again.
fn open_drm(
    output: Option<&Output>,
    config: &config::Display,
    now: Millis,
) -> Result<drm::Screen, (String, Millis)> {
    let output = output.ok_or(("no graphics card has this screen".into(), now))?;
    drm::Screen::open(output, config).map_err(|error| {
        // A new node is root's until udev hands it over.
        let wait = if error.kind() == ErrorKind::PermissionDenied { 0 } else { RETRY_DRM };
        (format!("{}: {error}", output.card.display()), now + wait)
    })
}
