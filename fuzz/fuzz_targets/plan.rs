//! Any bytes are refused or give a report.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plansift_fuzz::review(bytes.to_vec()));
