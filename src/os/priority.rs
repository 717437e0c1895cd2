//! Which threads come first where they share a core.

/// Lets frames and sound come before the calling thread. On Linux a nice value is a thread's own.
pub fn lower_thread_priority() {
    let _ = rustix::process::nice(10);
}
