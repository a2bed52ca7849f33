//! What has been reviewed. A group is ticked as one.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use plansift_core::report::Summary;

use crate::protocol::Progress;

pub struct Ticks {
    /// For each entry, the entry that is ticked for it. One with nothing to review has none.
    stands_for: Vec<Option<usize>>,
    units: BTreeSet<usize>,
    ticked: BTreeSet<usize>,
    key: String,
}

impl Ticks {
    /// `fingerprint` tells these plans from all others.
    pub fn new(summary: &Summary, fingerprint: u64) -> Self {
        let mut leaders = foldhash::HashMap::default();
        let mut stands_for = vec![None; summary.entries.len()];
        for index in summary.by_attention() {
            let entry = &summary.entries[index];
            stands_for[index] = match entry.group {
                _ if entry.is_quiet() => None,
                // A danger is read by itself, even where its edit repeats.
                Some(group) if !entry.could_hurt() => Some(*leaders.entry(group).or_insert(index)),
                _ => Some(index),
            };
        }
        let key = foldhash::quality::FixedState::default().hash_one((fingerprint, &stands_for));
        Self {
            units: stands_for.iter().flatten().copied().collect(),
            stands_for,
            ticked: BTreeSet::new(),
            key: format!("{key:016x}"),
        }
    }

    pub fn unit(&self, index: usize) -> Option<usize> {
        self.stands_for.get(index).copied().flatten()
    }

    pub fn is_ticked(&self, index: usize) -> bool {
        self.unit(index)
            .is_some_and(|unit| self.ticked.contains(&unit))
    }

    pub fn is_open(&self, index: usize) -> bool {
        self.unit(index).is_some() && !self.is_ticked(index)
    }

    pub fn toggle(&mut self, index: usize) {
        if let Some(unit) = self.unit(index)
            && !self.ticked.remove(&unit)
        {
            self.ticked.insert(unit);
        }
    }

    pub fn restore(&mut self, ticked: Vec<usize>) {
        self.ticked = ticked
            .into_iter()
            .filter(|index| self.units.contains(index))
            .collect();
    }

    pub fn progress(&self) -> Progress {
        Progress {
            key: self.key.clone(),
            ticked: self.ticked.iter().copied().collect(),
            total: self.units.len(),
        }
    }
}
