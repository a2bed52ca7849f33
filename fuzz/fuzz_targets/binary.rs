//! Any entries of a binary plan are refused or give a report.
#![no_main]

const ENTRIES: [&str; 5] = [
    "tfplan",
    "tfconfig/m-/main.tf",
    "tfstate",
    "tfconfig/m-inner/main.tf",
    ".terraform.lock.hcl",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plansift_fuzz::review(plansift_fuzz::zipped(&ENTRIES, bytes));
});
