//! The mixer's work, with no sound card.

use std::hint::black_box;

use crate::arcade::Effect;
use crate::config::Config;
use crate::daemon::audio::Player;
use crate::engine::Millis;
use crate::engine::sound::{Cue, Mixer};
use crate::games::sounds;

pub struct MuteSpeaker {
    player: Player,
    mixer: Mixer,
    music: Option<&'static str>,
}

impl MuteSpeaker {
    pub fn new() -> Self {
        let player = Player::new(&Config::default().sound);
        Self { mixer: Mixer::new(player.volume()), player, music: None }
    }

    pub fn take(&mut self, effect: Effect) {
        let track = |name: &str, loops| self.player.playlist(&[name.into()], loops, None);
        let music = match effect {
            Effect::Sound(Cue::Effect(name)) => {
                return self.mixer.play_effect(
                    name,
                    sounds::is_fanfare(name),
                    track(name, Some(1)),
                );
            }
            Effect::Sound(Cue::Music(name)) => Some(name),
            Effect::Sound(Cue::Quiet) => None,
            Effect::Save(_) | Effect::Notice(_) | Effect::Request(_) => return,
        };
        if std::mem::replace(&mut self.music, music) != music {
            self.mixer.set_music(music.map(|name| track(name, None)));
        }
    }

    pub fn play_for(&mut self, time: Millis) {
        (0..time).for_each(|_| _ = black_box(self.mixer.next_frames()));
    }
}
