//! Pure decoders that turn what devices report into inputs.
