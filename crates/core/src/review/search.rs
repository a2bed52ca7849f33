//! Finds resources by their masked rows, so a search never confirms a secret.

use foldhash::HashSet;
use memchr::memmem::Finder;

use super::{Review, Source};
use crate::analyses;
use crate::report::{Entry, Node, build, rows};

/// A shorter word is part of too many actions.
const SHORTEST_ACTION: usize = 4;

impl Review {
    /// The numbers of the resources whose address, action, names or unmasked values hold the text, in any letter case.
    pub fn search(&self, text: &str) -> Vec<usize> {
        while self.prepare_search() {}
        let (query, index) = (Query::new(text), self.search_index.borrow());
        let entries = self.summary().entries.iter().enumerate();
        let found = entries.filter(|(number, entry)| query.finds(entry, index.rows(*number)));
        found.map(|(number, _)| number).collect()
    }

    /// Does a little of what the first search would have to do, and says whether there is more.
    #[doc(hidden)]
    pub fn prepare_search(&self) -> bool {
        let mut index = self.search_index.borrow_mut();
        let next = index.len();
        match &self.source {
            Source::Saved(report) => match report.all().nth(next) {
                Some(resource) => index.push(&resource.diff, &resource.drift),
                None => return false,
            },
            Source::Plans(plans) if next == plans.len() => return false,
            Source::Plans(plans) => {
                let trees = plans
                    .as_saved(next, |subject| analyses::trees(&subject))
                    .unwrap_or_default();
                index.push(&build::nodes(trees.diff), &build::nodes(trees.drift));
            }
        }
        true
    }
}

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

struct Query {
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
