//! Keeping the daemon's resident memory near what it is really using.

/// Tunes the C library's allocator for size. It must come before any thread is started.
pub fn keep_heap_small() {
    #[cfg(target_env = "gnu")]
    for (setting, value) in [
        // By default the threshold grows to the size of a freed canvas, which then stays in the
        // heap.
        (libc::M_MMAP_THRESHOLD, 32 << 10),
        // Art is allocated on one thread and freed on another, so each arena would grow to the
        // peak.
        (libc::M_ARENA_MAX, 1),
        // A small block that is kept for reuse holds on to its whole page.
        (libc::M_MXFAST, 0),
        (libc::M_TOP_PAD, 0),
    ] {
        #[allow(unsafe_code)]
        // SAFETY: it takes two numbers, and may be called at any time.
        unsafe {
            libc::mallopt(setting, value);
        }
    }
}

/// Gives back the pages between small blocks that are still in use, which dropped art leaves behind.
pub fn return_free_pages() {
    #[cfg(target_env = "gnu")]
    #[allow(unsafe_code)]
    // SAFETY: it takes a number, and may be called at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Unmaps the program's own code, so that only what runs from now on comes back. The package is
/// linked so that this lies together, apart from what starting alone needs: `deploy/hot-functions.txt`.
pub fn unmap_start_up_code() {
    #[allow(unsafe_code)]
    // SAFETY: the linker defines both names. What lies between them is read-only and comes from the
    // program's file, so the next access maps the same bytes again.
    unsafe {
        unsafe extern "C" {
            static __executable_start: u8;
            static etext: u8;
        }
        let (start, end) = (&raw const __executable_start, &raw const etext);
        libc::madvise(start.cast_mut().cast(), end.addr() - start.addr(), libc::MADV_DONTNEED);
    }
}
