//! A finding that many resources share is told once, so that it buries no other.

use foldhash::HashMap;

use super::Severity;

/// Up to this many resources, each is told of by itself.
const MOST_APART: usize = 10;

/// A finding as a reader sees it.
pub(super) struct Told<'t> {
    /// The number of its resource or plan. Names will not do: deposed objects share one.
    pub subject: usize,
    pub severity: Option<Severity>,
    pub text: &'t str,
}

/// The positions that each line stands for, in the order given. A subject's findings must stand
/// together within each severity.
pub(super) fn lines(findings: &[Told]) -> Vec<Vec<usize>> {
    let mut sharers: HashMap<_, Vec<usize>> = HashMap::default();
    for (at, finding) in findings.iter().enumerate() {
        let positions = sharers.entry((finding.severity, finding.text)).or_default();
        let last_subject = positions.last().map(|&last| findings[last].subject);
        if last_subject != Some(finding.subject) {
            positions.push(at);
        }
    }
    let mut lines = Vec::new();
    for (at, finding) in findings.iter().enumerate() {
        let positions = &sharers[&(finding.severity, finding.text)];
        if positions.len() <= MOST_APART {
            lines.push(vec![at]);
        } else if positions[0] == at {
            lines.push(positions.clone());
        }
    }
    lines
}
