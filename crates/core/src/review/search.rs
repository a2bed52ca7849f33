//! Finds resources by their masked rows, so a search never confirms a secret.

use foldhash::HashSet;
use memchr::memmem::Finder;

use crate::report::{Entry, Node, rows};

/// A shorter word is part of too many actions.
const SHORTEST_ACTION: usize = 4;

/// The rows of each resource so far, as one text.
#[derive(Default)]
pub(super) struct Index {
    texts: Vec<Box<str>>,
}

impl Index {
    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn push(&mut self, diff: &[Node], drift: &[Node]) {
        let mut distinct = HashSet::default();
        gather(diff, &mut distinct);
        gather(drift, &mut distinct);
        // Nobody can type this separator, so no match spans two rows.
        self.texts.push(Vec::from_iter(distinct).join("\0").into());
    }

    pub fn rows(&self, resource: usize) -> &str {
        &self.texts[resource]
    }
}

fn gather(nodes: &[Node], distinct: &mut HashSet<String>) {
    for node in nodes {
        distinct.extend(rows::spellings(node));
        gather(&node.children, distinct);
    }
}

pub(super) struct Query {
    text: String,
    finders: Vec<Finder<'static>>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let readings = rows::readings(&text);
        let finders = readings.iter().map(|it| Finder::new(it).into_owned());
        Self {
            finders: finders.collect(),
            text,
        }
    }

    pub fn finds(&self, entry: &Entry, rows: &str) -> bool {
        let is_action = self.text.len() >= SHORTEST_ACTION
            && entry.action.description().starts_with(&self.text);
        is_action
            || entry.address.to_lowercase().contains(&self.text)
            || self
                .finders
                .iter()
                .any(|finder| finder.find(rows.as_bytes()).is_some())
    }
}
