//! Sound as pure data: what the games ask for, and the samples that come of it.
//!
//! Whatever plays is an iterator of [`Block`]s. The arithmetic is IEEE's and `libm`'s, so
//! every processor gives the same ones.

mod block;
mod filter;
mod instrument;
mod library;
mod limiter;
mod mixer;
pub mod notation;
mod pitch;
mod resample;
mod synth;

pub use block::{Block, Blocks, in_blocks};
pub use library::Library;
pub use mixer::Mixer;
pub use resample::Resampler;

/// Samples a second.
pub const RATE: u32 = 48_000;
const SAMPLES_PER_MS: usize = RATE as usize / 1000;

/// Left and right, with full scale at 1.
pub type Stereo = [f32; 2];
/// Left and right, as a sound card takes them.
pub type Frame = [i16; 2];
pub type Samples = Box<dyn Iterator<Item = Stereo> + Send>;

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
