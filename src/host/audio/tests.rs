//! The sound as the main loop meets it.
