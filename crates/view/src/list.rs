//! The resource list: by verdict or by module, and narrowed by the search and the filters.

use std::collections::BTreeMap;
use std::ops::Range;

use plansift_core::report::{Entry, Summary, Verdict};

use crate::filter::{Filter, ROOT_MODULE};
use crate::protocol::{FIRST_ROWS, Facet, FacetChoices, Item, Window};
use crate::ticks::Ticks;

const TITLES: [&str; 7] = [
    "Could hurt",
    "Real changes",
    "Unknown until apply",
    "Only ignored",
    "Only spurious",
    "Moved, read or drifted",
    "No changes",
];
const QUIET: usize = TITLES.len() - 1;

enum Line {
    Heading {
        title: String,
        count: usize,
        is_quiet: bool,
    },
    /// With the number of resources that it stands for.
    Resource(usize, usize),
}

#[derive(Default)]
pub struct List {
    lines: Vec<Line>,
    /// Sorted.
    matches: Option<Vec<usize>>,
    filter: Filter,
    pub choices: Vec<FacetChoices>,
    pub by_module: bool,
    shows_quiet: bool,
    pub in_view: Range<usize>,
}

fn section(entry: &Entry, is_one_of_many: bool) -> usize {
    match entry.verdict {
        _ if is_one_of_many && entry.could_hurt() => 0,
        Verdict::Real => 1,
        Verdict::Unknown => 2,
        Verdict::Ignored => 3,
        Verdict::Spurious => 4,
        Verdict::None if entry.is_quiet() => QUIET,
        Verdict::None => 5,
    }
}

impl List {
    pub fn new(summary: &Summary) -> Self {
        let mut list = Self {
            in_view: FIRST_ROWS,
            ..Self::default()
        };
        list.arrange(summary);
        list
    }

    fn is_narrowed(&self) -> bool {
        self.matches.is_some() || self.filter.is_active()
    }

    pub fn arrange(&mut self, summary: &Summary) {
        let is_one_of_many = plansift_core::report::overview::has_overview(summary);
        self.choices = if is_one_of_many {
            self.filter.choices(summary)
        } else {
            Vec::new()
        };
        // Sorted by their paths, modules stand below their parents.
        let mut sections: BTreeMap<(usize, String), Vec<usize>> = BTreeMap::new();
        for index in summary.by_attention() {
            let entry = &summary.entries[index];
            let is_match = self
                .matches
                .as_ref()
                .is_none_or(|matches| matches.binary_search(&index).is_ok());
            if is_match && self.filter.admits(entry) {
                let key = match section(entry, is_one_of_many) {
                    number if number == QUIET || !self.by_module => (number, String::new()),
                    _ => (0, entry.module().unwrap_or_default()),
                };
                sections.entry(key).or_default().push(index);
            }
        }
        self.lines.clear();
        for ((number, module), members) in sections {
            let is_quiet = number == QUIET;
            let title = match &*module {
                _ if is_quiet || !self.by_module => TITLES[number].to_owned(),
                "" => ROOT_MODULE.to_owned(),
                path => path
                    .trim_start_matches("module.")
                    .replace(".module.", " › "),
            };
            self.lines.push(Line::Heading {
                title,
                count: members.len(),
                is_quiet,
            });
            if !is_quiet || self.shows_quiet || self.is_narrowed() {
                self.add(&members, summary);
            }
        }
    }

    /// A group is one line, unless the reader is looking for something.
    fn add(&mut self, members: &[usize], summary: &Summary) {
        let mut line_of_group = BTreeMap::new();
        for &index in members {
            let entry = &summary.entries[index];
            let group = entry
                .group
                .filter(|_| !self.is_narrowed() && !self.by_module && !entry.could_hurt());
            let line = group.map(|group| *line_of_group.entry(group).or_insert(self.lines.len()));
            match line.and_then(|line| self.lines.get_mut(line)) {
                Some(Line::Resource(_, count)) => *count += 1,
                _ => self.lines.push(Line::Resource(index, 1)),
            }
        }
    }

    pub fn filter(&mut self, matches: Option<Vec<usize>>, summary: &Summary) {
        self.matches = matches;
        self.arrange(summary);
    }

    pub fn choose(&mut self, facet: Facet, value: String, summary: &Summary) {
        self.filter.choose(facet, value);
        self.arrange(summary);
    }

    pub fn toggle_quiet(&mut self, summary: &Summary) {
        self.shows_quiet = !self.shows_quiet;
        self.arrange(summary);
    }

    /// Unfolds the section that hides the resource.
    pub fn include(&mut self, index: usize, summary: &Summary) {
        if !self.shows_quiet && summary.entries[index].is_quiet() {
            self.toggle_quiet(summary);
        }
    }

    pub fn position(&self, index: usize) -> Option<usize> {
        self.lines
            .iter()
            .position(|line| line.resource() == Some(index))
    }

    /// The resource listed after or before that one; the first, if that one is not listed.
    pub fn neighbour(&self, index: Option<usize>, step: isize) -> Option<usize> {
        match index.and_then(|index| self.position(index)) {
            Some(position) if step < 0 => {
                self.lines[..position].iter().rev().find_map(Line::resource)
            }
            position => self.lines[position.map_or(0, |position| position + 1)..]
                .iter()
                .find_map(Line::resource),
        }
    }

    /// The next listed resource that is not yet reviewed, going round from that one.
    pub fn next_open(&self, index: Option<usize>, ticks: &Ticks) -> Option<usize> {
        let start = index
            .and_then(|index| self.position(index))
            .map_or(0, |position| position + 1);
        let (earlier, later) = self.lines.split_at(start);
        later
            .iter()
            .chain(earlier)
            .filter_map(Line::resource)
            .find(|&index| ticks.is_open(index))
    }

    pub fn window(&self, summary: &Summary, ticks: &Ticks) -> Window<Item> {
        Window::of(self.lines.len(), &self.in_view, |position| {
            match &self.lines[position] {
                Line::Heading {
                    title,
                    count,
                    is_quiet,
                } => Item::Heading {
                    title: title.clone(),
                    count: *count,
                    open: (*is_quiet && !self.is_narrowed()).then_some(self.shows_quiet),
                },
                &Line::Resource(index, stands_for) => {
                    let mut entry = Box::new(summary.entries[index].clone());
                    entry.alarms.clear();
                    Item::Resource {
                        index,
                        entry,
                        names_plan: summary.plans.len() > 1,
                        stands_for,
                        is_ticked: ticks.is_ticked(index),
                    }
                }
            }
        })
    }
}

impl Line {
    fn resource(&self) -> Option<usize> {
        match self {
            Self::Resource(index, _) => Some(*index),
            Self::Heading { .. } => None,
        }
    }
}
