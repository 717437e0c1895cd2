#![no_main]

libfuzzer_sys::fuzz_target!(
    // The cabinet takes a decoder's panic for a refusal, so only one that escapes counts.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| cabinet::fuzzing::media(bytes)
);
