//! The edits between two sequences of lines or words.

use similar::DiffOp;
use similar::algorithms::{Capture, Replace, myers};

/// Plain Myers, called by name: `TextDiff` would put every algorithm into the page's download.
/// Its time grows with length times difference, so callers bound the length.
pub fn edits(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut hook = Replace::new(Capture::new());
    let Ok(()) = myers::diff_deadline_raw(&mut hook, old, 0..old.len(), new, 0..new.len(), None);
    hook.into_inner().into_ops()
}
