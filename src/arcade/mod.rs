//! The cabinet as a value.
