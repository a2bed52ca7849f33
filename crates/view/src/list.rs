//! The resource list: grouped by verdict, and narrowed by the search.

use std::ops::Range;

use plansift_core::report::{Entry, Summary, Verdict};

use crate::protocol::{FIRST_ROWS, Item, Window};

const GROUPS: [&str; 6] = [
    "Real changes",
    "Unknown until apply",
    "Only ignored",
    "Only spurious",
    "Moved, read or drifted",
    "No changes",
];
const QUIET: usize = GROUPS.len() - 1;

enum Line {
    Heading { group: usize, count: usize },
    Resource(usize),
}

pub struct List {
    lines: Vec<Line>,
    /// Sorted.
    matches: Option<Vec<usize>>,
    shows_quiet: bool,
    pub in_view: Range<usize>,
}

fn group(entry: &Entry) -> usize {
    match entry.verdict {
        Verdict::Real => 0,
        Verdict::Unknown => 1,
        Verdict::Ignored => 2,
        Verdict::Spurious => 3,
        Verdict::None if entry.is_quiet() => QUIET,
        Verdict::None => 4,
    }
}

impl List {
    pub fn new(summary: &Summary) -> Self {
        let mut list = Self {
            lines: Vec::new(),
            matches: None,
            shows_quiet: false,
            in_view: FIRST_ROWS,
        };
        list.arrange(summary);
        list
    }

    pub fn arrange(&mut self, summary: &Summary) {
        let mut groups = GROUPS.map(|_| Vec::new());
        let is_match = |index: &usize| {
            self.matches
                .as_ref()
                .is_none_or(|matches| matches.binary_search(index).is_ok())
        };
        for index in summary.by_attention().into_iter().filter(is_match) {
            groups[group(&summary.entries[index])].push(index);
        }
        self.lines.clear();
        for (group, members) in groups
            .into_iter()
            .enumerate()
            .filter(|(_, members)| !members.is_empty())
        {
            self.lines.push(Line::Heading {
                group,
                count: members.len(),
            });
            if group != QUIET || self.shows_quiet || self.matches.is_some() {
                self.lines.extend(members.into_iter().map(Line::Resource));
            }
        }
    }

    pub fn filter(&mut self, matches: Option<Vec<usize>>, summary: &Summary) {
        self.matches = matches;
        self.arrange(summary);
    }

    pub fn toggle_quiet(&mut self, summary: &Summary) {
        self.shows_quiet = !self.shows_quiet;
        self.arrange(summary);
    }

    /// Unfolds the group that hides the resource.
    pub fn include(&mut self, index: usize, summary: &Summary) {
        if !self.shows_quiet && summary.entries[index].is_quiet() {
            self.toggle_quiet(summary);
        }
    }

    pub fn position(&self, index: usize) -> Option<usize> {
        self.lines
            .iter()
            .position(|line| matches!(line, Line::Resource(listed) if *listed == index))
    }

    /// The resource listed after or before that one; the first, if that one is not listed.
    pub fn neighbour(&self, index: Option<usize>, step: isize) -> Option<usize> {
        let resource = |line: &Line| {
            if let Line::Resource(index) = line {
                Some(*index)
            } else {
                None
            }
        };
        match index.and_then(|index| self.position(index)) {
            Some(position) if step < 0 => self.lines[..position].iter().rev().find_map(resource),
            position => self.lines[position.map_or(0, |position| position + 1)..]
                .iter()
                .find_map(resource),
        }
    }

    pub fn window(&self, summary: &Summary) -> Window<Item> {
        Window::of(self.lines.len(), &self.in_view, |position| {
            match self.lines[position] {
                Line::Heading { group, count } => {
                    let open =
                        (group == QUIET && self.matches.is_none()).then_some(self.shows_quiet);
                    Item::Heading {
                        title: GROUPS[group].to_owned(),
                        count,
                        open,
                    }
                }
                Line::Resource(index) => Item::Resource {
                    index,
                    entry: summary.entries[index].clone(),
                    names_plan: summary.plans.len() > 1,
                },
            }
        })
    }
}
