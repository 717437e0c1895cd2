//! Keeping the daemon's resident memory near what it is really using.

/// Makes the C library give large blocks back to the kernel as soon as they are freed. Left to
/// itself, it learns from the first canvas to keep blocks of that size, in each thread's own heap.
pub fn return_large_blocks() {
    #[cfg(target_env = "gnu")]
    #[allow(unsafe_code)]
    // SAFETY: it takes two numbers, and may be called at any time.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 10);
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
