//! Any bytes are refused or give a report, which opens again and fits a comment.
#![no_main]

use plansift_core::{Input, Lens, Review};

fn open(bytes: Vec<u8>) -> Option<Review> {
    Review::open(vec![Input::read("plan.json", bytes).ok()?]).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(mut review) = open(bytes.to_vec()) else {
        return;
    };
    let mut lens = Lens::default();
    (lens.reveal, lens.as_printed) = (true, true);
    let _ = (
        review.trees(0, lens),
        review.trace(None, "http://a.example.com/a"),
        review.search("a"),
    );
    let report = review.export();
    assert!(report.to_markdown().len() <= 65_536);
    assert!(!report.to_text(false).contains('\u{1b}'));
    assert!(open(serde_json::to_vec(&report).unwrap()).unwrap().export() == report);
    let _ = review.set_rules(0, Some("[tags, probe]"));
});
