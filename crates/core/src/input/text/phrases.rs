//! The sentences by which a printed plan is found and divided.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Landmark {
    Drift,
    /// Before the legend.
    Preamble,
    Actions,
    FailedActions,
    Failure,
    NoChanges,
    /// The plan has no resource actions, and so no summary.
    NoActions,
    Outputs,
    Summary,
    Partial,
}

pub(super) const OUTPUTS: &str = "Changes to Outputs:";

/// How a line starts. `TOOL` stands for either tool's name.
const LANDMARKS: [(&str, Landmark); 16] = [
    (
        "Note: Objects have changed outside of TOOL",
        Landmark::Drift,
    ),
    (
        "TOOL used the selected providers to generate",
        Landmark::Preamble,
    ),
    ("An execution plan has been generated", Landmark::Preamble),
    (
        "TOOL will perform the following actions:",
        Landmark::Actions,
    ),
    (
        "TOOL planned the following actions, but then",
        Landmark::FailedActions,
    ),
    ("Planning failed. TOOL encountered", Landmark::Failure),
    ("No changes. Your infrastructure", Landmark::NoChanges),
    (
        "No changes. Infrastructure is up-to-date",
        Landmark::NoChanges,
    ),
    ("No changes. No objects need", Landmark::NoChanges),
    ("This is a refresh-only plan, so TOOL", Landmark::NoActions),
    (
        "You can apply this plan to save these new output values",
        Landmark::NoActions,
    ),
    (OUTPUTS, Landmark::Outputs),
    ("Plan: ", Landmark::Summary),
    (
        "Warning: Resource targeting is in effect",
        Landmark::Partial,
    ),
    ("Note: This is a partial plan", Landmark::Partial),
    ("TOOL will invoke the following action", Landmark::Actions),
];

static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let patterns = LANDMARKS
        .iter()
        .flat_map(|(start, _)| ["Terraform", "OpenTofu"].map(|tool| start.replace("TOOL", tool)));
    AhoCorasick::new(patterns).expect("a few short patterns always fit")
});

fn search(text: &str) -> Option<(usize, Landmark)> {
    SEARCH
        .find(text)
        .map(|found| (found.start(), LANDMARKS[found.pattern().as_usize() / 2].1))
}

/// Whether a text is worth dividing into lines.
pub(super) fn may_hold_plan(text: &str) -> bool {
    SEARCH.is_match(text) || text.contains(" resource \"")
}

/// Where the line has a sentence that nothing but a plan has.
pub(super) fn find_landmark(line: &str) -> Option<usize> {
    search(line)
        .filter(|(_, landmark)| ![Landmark::Summary, Landmark::Partial].contains(landmark))
        .map(|(start, _)| start)
}

/// The sentence that the line starts with, which may stand in a warning's frame.
pub(super) fn landmark(line: &str) -> Option<Landmark> {
    search(line.trim_start_matches([' ', '│']))
        .filter(|(start, _)| *start == 0)
        .map(|(_, landmark)| landmark)
}

/// The numbers of a summary.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Counts {
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    pub import: usize,
    /// Terraform does not count these.
    pub forget: Option<usize>,
    /// Such as actions to invoke.
    pub other: usize,
}

/// `Plan: 1 to add, 0 to change, 2 to destroy.`
pub(super) fn summary(line: &str) -> Option<Counts> {
    let words: Vec<&str> = line.trim_end().strip_suffix('.')?.split(' ').collect();
    let (mut counts, mut is_whole) = (Counts::default(), false);
    for window in words.windows(3) {
        let (Ok(number), "to") = (window[0].parse(), window[1]) else {
            continue;
        };
        match window[2].trim_end_matches([',', '.']) {
            "add" => counts.add = number,
            "change" => counts.change = number,
            "destroy" => (counts.destroy, is_whole) = (number, true),
            "import" => counts.import = number,
            "forget" => counts.forget = Some(number),
            _ => counts.other = counts.other.max(number),
        }
    }
    is_whole.then_some(counts)
}
