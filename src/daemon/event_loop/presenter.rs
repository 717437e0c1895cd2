//! Draws the arcade's frames on the screen and for viewers, and times them.

use std::sync::Arc;
use std::time::Duration;

use super::meter::Meter;
use crate::arcade::Arcade;
use crate::config::Config;
use crate::control::command::{Deferred, FrameRequest};
use crate::control::status::MeterStatus;
use crate::daemon::backend::Backend;
use crate::daemon::prefetch::Prefetcher;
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
    renderer: Option<(Renderer, Prefetcher)>,
    has_screen: bool,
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
            renderer: None,
            has_screen: false,
            frame: 0,
            frame_requests: Vec::new(),
            meters: Meters::default(),
        }
    }

    pub fn set_surface(&mut self, surface: Surface) {
        match &mut self.renderer {
            Some((renderer, _)) if surface == self.surface => renderer.invalidate(),
            old => *old = Some(new_renderer(surface)),
        }
        self.surface = surface;
    }

    /// Replaces the renderer after a panic, which may have left a frame half drawn.
    pub fn reset(&mut self) {
        self.renderer = self.renderer.take().map(|_| new_renderer(self.surface));
        self.still_until = 0;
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

    pub fn draw(&mut self, arcade: &Arcade, backend: &mut impl Backend) {
        std::mem::swap(&mut self.scene, &mut self.previous);
        arcade.draw(&mut self.scene);
        self.frame += 1;
        let (scene, renderer) = (&self.scene, self.renderer.as_mut());
        self.has_screen = renderer
            .is_some_and(|(renderer, _)| backend.draw(|pixels| renderer.draw(scene, pixels)));
    }

    /// Prefetches art, and finds how long the picture will stay still. Call it after drawing.
    pub fn look_ahead(&mut self, arcade: &mut Arcade) {
        if let Some((_, prefetcher)) = &mut self.renderer {
            prefetcher.follow(arcade);
        }
        // A picture that has just changed will most likely change again, so the search is skipped.
        let is_still = self.is_seen() && self.scene.items() == self.previous.items();
        self.still_until =
            if is_still { arcade.still_until(&self.scene, &mut self.previous) } else { 0 };
    }

    pub fn still_until(&self) -> Millis {
        self.still_until
    }

    /// Times the frame just drawn from the loop's waking. `due` is its deadline, if it had one.
    pub fn measure(&mut self, woke: Duration, due: Option<Millis>, had_input: bool, fps: u64) {
        if !self.has_screen {
            return;
        }
        let finished = clock::exactly();
        self.meters.frame_time.record(finished - woke);
        if had_input {
            self.meters.input_latency.record(finished - woke);
        }
        if let Some(due) = due {
            self.meters.dropped_frames += (finished.as_millis() as Millis - due) * fps / 1000;
        }
    }

    /// The picture now on the screen. The client's thread renders it, in the screen's own format.
    pub fn screenshot(&self, arcade: &Arcade) -> Deferred<Picture> {
        let (mut scene, surface) = (Scene::default(), self.surface);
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

fn new_renderer(surface: Surface) -> (Renderer, Prefetcher) {
    let renderer = Renderer::new(surface);
    let prefetcher = Prefetcher::open(renderer.cache());
    (renderer, prefetcher)
}
