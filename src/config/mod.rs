//! The owner's config file.
