//! Which threads come first where they share a core. On Linux a nice value is a thread's own.

/// For work that someone waits for: on a busy core it still gets about a tenth.
pub fn lower_thread_priority() {
    let _ = rustix::process::nice(10);
}

/// For work that can be left undone: everything else on the machine comes before it.
pub fn set_lowest_thread_priority() {
    let _ = rustix::process::nice(19);
}
