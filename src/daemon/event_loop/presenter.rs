//! Draws the arcade's frames on the screen and for viewers, and times them.

use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::time::Duration;

use super::meter::Meter;
use super::transitions::TransitionMeter;
use crate::arcade::Arcade;
use crate::config::Config;
use crate::control::command::{Deferred, FrameRequest};
use crate::control::status::MeterStatus;
use crate::daemon::backend::Backend;
use crate::daemon::live_renderer::LiveRenderer;
use crate::engine::Millis;
use crate::engine::equipment::Switches;
use crate::engine::geometry::Size;
use crate::engine::render::{Picture, PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;
use crate::os::clock;

pub struct Presenter {
    scene: Scene,
    /// The previous scene. Between frames it is scratch space.
    previous: Scene,
    /// On the arcade's clock. No frame before this would differ from `scene`.
    still_until: Millis,
    /// That of the screen last seen, or a stand-in for screenshots until one comes.
    surface: Surface,
    live: Option<LiveRenderer>,
    has_screen: bool,
    is_behind: bool,
    /// When the loop woke for the first input that no frame has shown yet.
    input_at: Option<Duration>,
    transitions: TransitionMeter,
    /// Counts the frames, so that a viewer can say which it has.
    frame: u64,
    frame_requests: Vec<FrameRequest>,
    meters: Meters,
}

#[derive(Clone, Default)]
pub struct Meters {
    frame_time: Meter,
    input_latency: Meter,
    dropped_frames: u64,
}

impl Meters {
    pub fn summary(self) -> MeterStatus {
        MeterStatus {
            frames: self.frame_time.count(),
            dropped_frames: self.dropped_frames,
            frame_time_us: self.frame_time.summary(),
            input_latency_us: self.input_latency.summary(),
        }
    }
}

impl Presenter {
    pub fn new(size: Size) -> Self {
        Self {
            scene: Scene::default(),
            previous: Scene::default(),
            still_until: 0,
            surface: Surface::packed(size, PixelFormat::XRGB8888),
            live: None,
            is_behind: false,
            input_at: None,
            transitions: TransitionMeter::default(),
            has_screen: false,
            frame: 0,
            frame_requests: Vec::new(),
            meters: Meters::default(),
        }
    }

    pub fn set_surface(&mut self, surface: Surface) {
        let is_same = std::mem::replace(&mut self.surface, surface) == surface;
        match &mut self.live {
            Some(live) if is_same => live.renderer.invalidate(),
            _ => self.start_renderer(),
        }
    }

    /// Replaces the renderer after a panic, which may have left a frame half drawn.
    pub fn reset(&mut self) {
        if self.live.is_some() {
            self.start_renderer();
        }
        self.still_until = 0;
    }

    fn start_renderer(&mut self) {
        (self.live, self.transitions) = (None, TransitionMeter::default());
        match LiveRenderer::start(self.surface, 1) {
            Ok(live) => (self.live, self.has_screen) = (Some(live), true),
            Err(error) => log::error!("nothing can be drawn, for want of a thread: {error}"),
        }
    }

    /// Readable when art that a frame lacked has been painted.
    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.live.as_ref().map(|live| live.painter.as_fd())
    }

    /// Returns whether art was lacking and has been painted.
    pub fn wait_for_painter(&self, longest: Duration) -> bool {
        self.live.as_ref().is_some_and(|live| live.is_lacking() && live.painter.wait(longest))
    }

    /// Whether a frame was ready while the screen could not take it.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn has_cuts(&self) -> bool {
        self.transitions.is_too_slow
    }

    pub fn size(&self) -> Size {
        self.surface.upright_size()
    }

    pub fn screen_size(&self) -> Option<Size> {
        self.has_screen.then(|| self.size())
    }

    pub fn is_seen(&self) -> bool {
        self.has_screen || !self.frame_requests.is_empty()
    }

    pub fn summary(&self) -> &'static str {
        if self.has_screen { "Running" } else { "Waiting for a screen; `cabinet doctor` says why" }
    }

    pub fn meters(&self) -> Meters {
        self.meters.clone()
    }

    /// `has_news` is whether the descriptor was readable. Returns whether a frame was shown.
    pub fn draw(&mut self, arcade: &Arcade, backend: &mut impl Backend, has_news: bool) -> bool {
        std::mem::swap(&mut self.scene, &mut self.previous);
        arcade.draw(&mut self.scene);
        self.frame += 1;
        self.is_behind = false;
        let Some(live) = &mut self.live else {
            self.has_screen = false;
            return false;
        };
        if has_news {
            live.painter.take_outcomes();
        }
        if !live.update(&self.scene, arcade.now()) {
            return false;
        }
        self.is_behind = !backend.can_draw();
        if !self.is_behind {
            self.has_screen = backend.draw(|pixels, stale| live.renderer.compose(pixels, stale));
        }
        self.has_screen && !self.is_behind
    }

    /// Prefetches art, and finds how long the picture will stay still. Call it after drawing.
    pub fn look_ahead(&mut self, arcade: &mut Arcade) {
        // The painter has the processor and the memory first.
        let is_lacking = self.live.as_ref().is_some_and(LiveRenderer::is_lacking);
        if let Some(live) = self.live.as_mut().filter(|_| !is_lacking) {
            live.prefetcher.follow(arcade);
        }
        // A picture that has just changed will most likely change again, so the search is skipped.
        let is_still = self.is_seen() && !is_lacking && self.scene.items() == self.previous.items();
        self.still_until =
            if is_still { arcade.still_until(&self.scene, &mut self.previous) } else { 0 };
    }

    pub fn still_until(&self) -> Millis {
        self.still_until
    }

    /// Notes that the loop woke for an input, which the next frame to be shown answers.
    pub fn note_input(&mut self, woke: Duration) {
        self.input_at = self.input_at.or(Some(woke)).filter(|_| self.has_screen);
    }

    /// Times the frame just shown from the loop's waking. `due` is its deadline, if it had one.
    pub fn measure(&mut self, woke: Duration, due: Option<Millis>, arcade: &mut Arcade) {
        let (finished, fps) = (clock::exactly(), u64::from(arcade.config().display.fps));
        self.meters.frame_time.record(finished - woke);
        if let Some(input_at) = self.input_at.take() {
            self.meters.input_latency.record(finished - input_at);
        }
        if arcade.is_in_transition() {
            self.transitions.record(finished - woke, fps);
            if self.has_cuts() {
                log::info!(
                    "this board misses refreshes in transitions, so screens now change by cuts"
                );
            }
        }
        arcade.set_cuts(self.has_cuts());
        if let Some(due) = due {
            self.meters.dropped_frames += (finished.as_millis() as Millis - due) * fps / 1000;
        }
    }

    /// The picture now on the screen. The client's thread renders it, in the screen's own format.
    pub fn screenshot(&self, arcade: &Arcade) -> Deferred<Picture> {
        let (mut scene, surface) = (Scene::default(), self.surface.compact());
        arcade.draw(&mut scene);
        Box::new(move || Renderer::new(surface).picture(&scene))
    }

    pub fn add_frame_request(&mut self, request: FrameRequest) {
        self.frame_requests.retain(FrameRequest::is_connected);
        self.frame_requests.push(request);
    }

    pub fn serve_viewers(&mut self, arcade: &Arcade, config: &Arc<Config>, switches: Switches) {
        while let Some(index) =
            self.frame_requests.iter().position(|request| request.frame != self.frame)
        {
            let mut request = self.frame_requests.swap_remove(index);
            arcade.draw(&mut request.scene);
            (request.frame, request.config, request.switches) =
                (self.frame, Some(config.clone()), switches);
            request.reply();
        }
    }
}
