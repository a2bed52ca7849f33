//! The paths at which a value is sensitive, as a tree to walk beside the value.

use foldhash::HashMap;
use serde_json::Value as Json;

use crate::model::value::MAX_DEPTH;

#[derive(Default)]
pub(super) struct Sensitive {
    is_whole: bool,
    members: HashMap<String, Sensitive>,
    items: HashMap<u64, Sensitive>,
}

impl Sensitive {
    /// A step that is neither a name nor an index marks all that it starts from.
    pub fn add(&mut self, steps: impl IntoIterator<Item = Json>) {
        let mut place = self;
        for step in steps.into_iter().take(MAX_DEPTH) {
            place = match (step.as_u64(), step) {
                (Some(index), _) => place.items.entry(index).or_default(),
                (_, Json::String(name)) => place.members.entry(name).or_default(),
                _ => break,
            };
        }
        place.is_whole = true;
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        self.members.get(name)
    }

    pub fn item(&self, index: usize) -> Option<&Self> {
        self.items.get(&(index as u64))
    }

    /// Whether a value of that kind is sensitive as a whole. It is, too, if a path cannot enter it.
    pub fn covers(&self, is_list: bool, is_object: bool) -> bool {
        self.is_whole
            || (!is_list && !self.items.is_empty())
            || (!is_object && !self.members.is_empty())
    }
}
