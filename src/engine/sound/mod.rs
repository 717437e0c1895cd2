//! Sound as pure data: what the games ask for, and the samples that come of it.

/// What the core asks of the speaker. Names are those of the built-in tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Plays once, over whatever else is playing.
    Effect(&'static str),
    /// Changes to the music of "attract", "menu" or a game. Asking again changes nothing.
    Music(&'static str),
    /// Fades the music out.
    Quiet,
}
