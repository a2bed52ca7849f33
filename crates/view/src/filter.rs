//! The ways to narrow the resource list.

use std::collections::{BTreeMap, BTreeSet};

use plansift_core::report::{Entry, Summary, Verdict};

use crate::protocol::{Facet, FacetChoices};

const FACETS: [Facet; 5] = [
    Facet::Action,
    Facet::Verdict,
    Facet::Danger,
    Facet::Type,
    Facet::Module,
];
pub const ROOT_MODULE: &str = "root module";

#[derive(Default)]
pub struct Filter {
    chosen: BTreeMap<Facet, String>,
}

fn values(entry: &Entry, facet: Facet) -> Vec<String> {
    match facet {
        Facet::Action => vec![entry.action.description().to_owned()],
        Facet::Verdict => vec![verdict_name(entry.verdict).to_owned()],
        Facet::Danger => entry
            .alarms
            .iter()
            .map(|alarm| alarm.code.clone())
            .collect(),
        Facet::Type if entry.is_output => vec!["output".to_owned()],
        Facet::Type => vec![entry.resource_type()],
        Facet::Module => vec![entry.module().unwrap_or_else(|| ROOT_MODULE.to_owned())],
    }
}

fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Real => "real",
        Verdict::Unknown => "unknown",
        Verdict::Ignored => "ignored",
        Verdict::Spurious => "spurious",
        Verdict::None => "no change",
    }
}

impl Filter {
    /// An empty value lifts that facet's filter.
    pub fn choose(&mut self, facet: Facet, value: String) {
        if value.is_empty() {
            self.chosen.remove(&facet);
        } else {
            self.chosen.insert(facet, value);
        }
    }

    pub fn is_active(&self) -> bool {
        !self.chosen.is_empty()
    }

    pub fn admits(&self, entry: &Entry) -> bool {
        self.chosen.iter().all(|(facet, chosen)| {
            let is_within = |value: &String| {
                *facet == Facet::Module
                    && value
                        .strip_prefix(chosen)
                        .is_some_and(|rest| rest.starts_with('.'))
            };
            values(entry, *facet)
                .iter()
                .any(|value| value == chosen || is_within(value))
        })
    }

    pub fn choices(&self, summary: &Summary) -> Vec<FacetChoices> {
        let of_facet = |facet| {
            let entries = summary.entries.iter().filter(|entry| !entry.is_quiet());
            let all: BTreeSet<String> = entries.flat_map(|entry| values(entry, facet)).collect();
            FacetChoices {
                facet,
                values: all.into_iter().collect(),
                chosen: self.chosen.get(&facet).cloned(),
            }
        };
        FACETS.map(of_facet).into()
    }
}
