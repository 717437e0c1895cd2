//! Which threads come first where they share a core.

/// Lets everything else on the machine come before the calling thread. On Linux a nice value is a
/// thread's own.
pub fn lower_thread_priority() {
    let _ = rustix::process::nice(19);
}
