//! Any lines after the start of a printed plan are refused or give a report.
#![no_main]

const START: &[u8] = b"Terraform will perform the following actions:\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plansift_fuzz::review([START, bytes].concat()));
