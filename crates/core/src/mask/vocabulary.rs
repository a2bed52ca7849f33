//! The lists in `data/masking.txt`.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;

/// The words of all lines with that directive.
pub(super) fn listed(directive: &str) -> &'static [&'static str] {
    static LISTS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let mut lists: HashMap<_, Vec<_>> = HashMap::default();
        for (directive, words) in include_str!("../../data/masking.txt")
            .lines()
            .filter_map(|line| line.split_once(' '))
        {
            lists.entry(directive).or_default().extend(words.split(' '));
        }
        lists
    });
    &LISTS[directive]
}

/// Finds any of these few patterns, in any letter case.
pub(super) fn finder<P: AsRef<[u8]>>(patterns: impl IntoIterator<Item = P>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .prefilter(false);
    builder
        .build(patterns)
        .expect("a few short patterns always fit")
}
