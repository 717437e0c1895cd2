//! The reload.
