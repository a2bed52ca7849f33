//! The edits between two sequences of lines or words.

use similar::DiffOp;
use similar::algorithms::{Capture, Replace, myers};

use super::sides::Sides;

/// Plain Myers, called by name: `TextDiff` would put every algorithm into the page's download.
/// Its time grows with length times difference, so callers bound the length.
pub fn edits(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut hook = Replace::new(Capture::new());
    let Ok(()) = myers::diff_deadline_raw(&mut hook, old, 0..old.len(), new, 0..new.len(), None);
    hook.into_inner().into_ops()
}

/// Comparing more lines than this could take long.
const MOST_LINES: usize = 5_000;

/// Two texts as lines, each with its line break, and the edits between them.
pub struct LineDiff<'t> {
    pub lines: Sides<Vec<&'t str>>,
    pub edits: Vec<DiffOp>,
}

/// None if a text has too many lines.
pub fn compare_lines(texts: Sides<&str>) -> Option<LineDiff<'_>> {
    let lines = texts.map(|text| Vec::from_iter(text.split_inclusive('\n')));
    if lines.iter().any(|side| side.len() > MOST_LINES) {
        return None;
    }
    let edits = edits(&lines.before, &lines.after);
    Some(LineDiff { lines, edits })
}
