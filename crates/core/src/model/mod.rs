//! The words that all stages share: values, paths, the diff tree, findings.

mod action;
pub(crate) mod address;
pub(crate) mod digest;
pub(crate) mod edits;
mod error;
mod finding;
pub(crate) mod glob;
mod ignoring;
mod order;
mod path;
mod printed;
mod routes;
pub(crate) mod sections;
mod shape;
mod sides;
mod status;
mod tree;
pub(crate) mod value;
pub(crate) mod words;

pub use action::{Action, Verdict};
pub use error::{Error, MAX_BYTES, MAX_ENTRIES};
pub(crate) use error::{MAX_ARCHIVE_DEPTH, MAX_LINES};
pub use finding::{BlockRef, Finding, Severity};
pub use ignoring::{Ignoring, Reach, Refusal, Suggestion};
pub(crate) use order::Order;
pub(crate) use path::{Path, PathSet, Step};
pub use printed::Printed;
pub use routes::{Cause, Fate, Hop, RouteChange, Routes, Site, Stop, Trace, Way};
pub use shape::Shape;
pub use sides::{Side, Sides};
pub use status::{Origin, Reason, Status};
pub(crate) use tree::{DiffNode, Leaf, Name, Note, Trees};

/// For serde, which leaves such fields out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Each item once, in order.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order();
    items.dedup();
    items
}

/// Where a slice of the text stands in it.
pub(crate) fn place_of(part: &str, text: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}
