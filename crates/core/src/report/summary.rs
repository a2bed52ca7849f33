//! A whole review at a glance.

use serde::{Deserialize, Serialize};

use super::{Action, Counts, Finding, Resource, Severity, Verdict};
use crate::model::words::count;

/// One of the plans that are open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PlanInfo {
    /// Unique in its review.
    pub name: String,
    /// The version of Terraform or OpenTofu that made it.
    pub terraform_version: Option<String>,
    /// Each provider's exact version by its source, if the plan was a binary one.
    #[serde(skip_serializing_if = "crate::model::is_default")]
    pub providers: std::collections::BTreeMap<String, String>,
    /// Planning failed, so changes are missing.
    pub errored: bool,
    /// Some objects got no planned action.
    pub incomplete: bool,
    /// What concerns the plan as a whole.
    pub findings: Vec<Finding>,
}

/// A resource or output in the list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "as in `Resource`")]
pub struct Entry {
    pub plan: String,
    pub address: String,
    pub deposed: Option<String>,
    pub action: Action,
    pub verdict: Verdict,
    pub counts: Counts,
    /// Whether it is an output.
    pub is_output: bool,
    /// How many of its findings are errors.
    pub errors: usize,
    /// How many are warnings.
    pub warnings: usize,
    /// Whether a list is being tried on it.
    pub what_if: bool,
    /// Whether something in it really changed outside Terraform.
    pub drifted: bool,
}

impl Entry {
    pub(crate) fn of(resource: &Resource, is_output: bool) -> Self {
        let with = |severity| {
            resource
                .findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count()
        };
        Self {
            plan: resource.plan.clone(),
            address: resource.address.clone(),
            deposed: resource.deposed.clone(),
            action: resource.action,
            verdict: resource.verdict,
            counts: resource.counts,
            is_output,
            errors: with(Severity::Error),
            warnings: with(Severity::Warning),
            what_if: resource.ignoring.what_if.is_some(),
            drifted: resource.drift.iter().any(|node| node.status.is_real()),
        }
    }

    /// Whether there is nothing to say about it.
    pub fn is_quiet(&self) -> bool {
        self.verdict == Verdict::None
            && self.action == Action::NoOp
            && !self.drifted
            && !self.what_if
            && self.errors + self.warnings == 0
    }
}

/// The plans, and their resources and outputs. An entry's index here is its index in the review.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// In the order in which they were given.
    pub plans: Vec<PlanInfo>,
    /// In the order of the plans.
    pub entries: Vec<Entry>,
}

impl Summary {
    /// The entries' indexes, by verdict, and within it by how much attention each needs.
    pub fn by_attention(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.sort_by_key(|&index| {
            let entry = &self.entries[index];
            let urgency = [
                entry.errors > 0,
                !entry.is_output,
                entry.action.is_destructive(),
                entry.warnings > 0,
            ];
            let interest = [entry.action == Action::Update, !entry.is_quiet()];
            let size = if entry.action == Action::Update {
                entry.counts.real() + entry.counts.spurious
            } else {
                0
            };
            (entry.verdict, std::cmp::Reverse((urgency, interest, size)))
        });
        order
    }

    /// Whether there is a real or unknown change, or a plan whose changes are not all listed.
    pub fn has_changes(&self) -> bool {
        self.is_partial()
            || self
                .entries
                .iter()
                .any(|entry| entry.verdict <= Verdict::Unknown)
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.entries.iter().any(|entry| entry.errors > 0)
    }

    fn is_partial(&self) -> bool {
        self.plans
            .iter()
            .any(|plan| plan.errored || plan.incomplete)
    }

    /// The whole review in one line.
    pub fn headline(&self) -> String {
        let tally =
            |test: &dyn Fn(&Entry) -> bool| self.entries.iter().filter(|entry| test(entry)).count();
        let with = |verdict| tally(&|entry| !entry.is_output && entry.verdict == verdict);
        let only_state =
            |entry: &Entry| entry.verdict == Verdict::None && entry.action != Action::NoOp;
        let parts = [
            (with(Verdict::Real), "resource", "with real changes"),
            (with(Verdict::Unknown), "resource", "unknown until apply"),
            (
                with(Verdict::Ignored),
                "resource",
                "with only ignored changes",
            ),
            (
                with(Verdict::Spurious),
                "resource",
                "with only spurious changes",
            ),
            (
                tally(&|entry| entry.is_output && entry.verdict <= Verdict::Unknown),
                "output",
                "changing",
            ),
            (
                tally(&only_state),
                "resource",
                "only moved, imported or read",
            ),
            (
                tally(&|entry| entry.verdict == Verdict::None && entry.drifted),
                "resource",
                "changed outside Terraform",
            ),
        ];
        let parts = parts.iter().filter(|(number, ..)| *number > 0);
        let listed = parts
            .map(|(number, noun, rest)| format!("{} {rest}", count(*number, noun)))
            .collect::<Vec<_>>()
            .join(", ");
        let warning = if self.plans.iter().any(|plan| plan.errored) {
            "Planning failed, so changes are missing"
        } else {
            "The plan is incomplete, so changes may be missing"
        };
        match (self.is_partial(), listed.is_empty()) {
            (true, true) => warning.to_owned(),
            (true, false) => format!("{warning}. Listed: {listed}"),
            (false, true) => "No changes".to_owned(),
            (false, false) => listed,
        }
    }
}
