//! Passes the arcade's outputs and effects to the backend, the sound and the store.

use super::EventLoop;
use crate::arcade::{Effect, Outputs, Request};
use crate::config::{Config, Sound};
use crate::daemon::backend::Backend;

/// The config's, at the volume that the service menu may have changed.
pub fn sound_settings(config: &Config, outputs: Outputs) -> Sound {
    Sound { volume: outputs.volume, ..config.sound.clone() }
}

impl<B: Backend> EventLoop<B> {
    pub(super) fn apply_outputs(&mut self) {
        let outputs = self.arcade.outputs();
        let before = std::mem::replace(&mut self.outputs, outputs);
        if outputs != before {
            self.backend.set_outputs(outputs);
        }
        if outputs.volume != before.volume {
            self.audio.configure(&sound_settings(self.arcade.config(), outputs));
        }
    }

    pub(super) fn apply_effects(&mut self) {
        for effect in self.arcade.take_effects() {
            match effect {
                Effect::Sound(cue) => self.audio.cue(cue),
                Effect::Request(request) => {
                    match request {
                        Request::ShutDown => log::info!("shutdown was chosen in the service menu"),
                        Request::ShowLogin => {
                            log::info!("the console was chosen in the service menu")
                        }
                        Request::FindAddress | Request::SaveKeys(_) => {}
                    }
                    self.backend.request(request, self.now);
                }
                Effect::Save(saved) => self.store.save(*saved),
                Effect::Notice(notice) => log::warn!("{notice}"),
            }
        }
    }
}
