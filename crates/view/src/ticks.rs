//! What has been reviewed. A group is ticked as one.

use plansift_core::report::overview::has_overview;
use std::collections::BTreeSet;

use plansift_core::Review;
use plansift_core::report::Summary;

use crate::protocol::Progress;

#[derive(Default)]
pub struct Ticks {
    /// For each entry, the first of those that are ticked with it. One with nothing to review has none.
    units: Vec<Option<usize>>,
    /// Kept by entry, so that ticks outlast a change in how entries are grouped.
    ticked: BTreeSet<usize>,
    /// The units with a member that is not ticked.
    open: BTreeSet<usize>,
    key: String,
}

/// The name under which the page stores a review's ticks.
pub fn key(review: &Review) -> String {
    format!("{:016x}", review.fingerprint())
}

impl Ticks {
    pub fn new(review: &Review) -> Self {
        let mut ticks = Self {
            key: key(review),
            ..Self::default()
        };
        ticks.regroup(review.summary());
        ticks
    }

    pub fn regroup(&mut self, summary: &Summary) {
        let mut leaders = foldhash::HashMap::default();
        let is_one_of_many = has_overview(summary);
        self.units = vec![None; summary.entries.len()];
        for index in summary.by_attention() {
            let entry = &summary.entries[index];
            self.units[index] = match entry.group {
                _ if entry.is_quiet() || !is_one_of_many => None,
                // A danger is read by itself, even where its edit repeats.
                Some(group) if !entry.could_hurt() => Some(*leaders.entry(group).or_insert(index)),
                _ => Some(index),
            };
        }
        self.tally();
    }

    fn tally(&mut self) {
        let unticked = (0..self.units.len()).filter(|index| !self.ticked.contains(index));
        self.open.clear();
        self.open
            .extend(unticked.filter_map(|index| self.units[index]));
    }

    fn unit(&self, index: usize) -> Option<usize> {
        self.units.get(index).copied().flatten()
    }

    /// Whether it is ticked, if there is anything to tick.
    pub fn state(&self, index: usize) -> Option<bool> {
        self.unit(index).map(|unit| !self.open.contains(&unit))
    }

    pub fn is_open(&self, index: usize) -> bool {
        self.state(index) == Some(false)
    }

    pub fn toggle(&mut self, index: usize) {
        let Some(unit) = self.unit(index) else { return };
        let was_open = self.is_open(index);
        for member in (0..self.units.len()).filter(|&other| self.units[other] == Some(unit)) {
            if was_open {
                self.ticked.insert(member);
            } else {
                self.ticked.remove(&member);
            }
        }
        self.tally();
    }

    /// Ticks these entries too.
    pub fn add(&mut self, entries: Vec<usize>) {
        let known = entries
            .into_iter()
            .filter(|&index| index < self.units.len());
        self.ticked.extend(known);
        self.tally();
    }

    pub fn progress(&self) -> Progress {
        let leaders = (0..self.units.len()).filter(|&index| self.units[index] == Some(index));
        let total = leaders.count();
        Progress {
            key: self.key.clone(),
            ticked: self.ticked.iter().copied().collect(),
            done: total - self.open.len(),
            total,
        }
    }
}
