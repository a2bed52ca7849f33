//! A whole review at a glance.

use serde::{Deserialize, Serialize};

use super::{Action, Counts, Finding, Move, Resource, Severity, Since, Verdict, gist};
use crate::model::words::count;
use crate::model::{Order, address};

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
    /// Its change against an earlier plan, if one was given.
    #[serde(default)]
    pub since: Option<Since>,
    /// Its errors and warnings.
    #[doc(hidden)]
    #[serde(default)]
    pub alarms: Vec<Finding>,
    #[doc(hidden)]
    #[serde(default)]
    pub group: Option<usize>,
    #[serde(default)]
    pub(crate) first_causes: Vec<String>,
    #[serde(default)]
    pub(super) headline: String,
    #[serde(default)]
    pub(super) edits: Vec<String>,
    #[serde(default)]
    pub(super) forced_by: Vec<String>,
    #[serde(default)]
    pub(super) imported: bool,
    #[serde(default)]
    pub(super) deferred: bool,
}

impl Entry {
    pub(crate) fn of(resource: &Resource, is_output: bool) -> Self {
        let mut entry = Self {
            plan: resource.plan.clone(),
            address: resource.address.clone(),
            deposed: resource.deposed.clone(),
            action: resource.action,
            verdict: resource.verdict,
            counts: resource.counts,
            is_output,
            errors: 0,
            warnings: 0,
            what_if: resource.ignoring.what_if.is_some(),
            drifted: resource.drift.iter().any(|node| node.status.is_real()),
            since: resource.since,
            alarms: resource.findings.clone(),
            group: resource.group,
            first_causes: resource.first_causes.clone(),
            headline: String::new(),
            edits: Vec::new(),
            forced_by: resource.forced_by.clone(),
            imported: resource.imported || resource.action == Action::Import,
            deferred: resource.deferred,
        };
        if resource.action == Action::Update {
            entry.edits = gist::of(&resource.diff);
        }
        entry.headline = match resource.verdict {
            Verdict::Spurious => "only spurious differences",
            Verdict::Ignored => "only ignored changes",
            Verdict::Unknown => "unknown until apply",
            Verdict::None if entry.drifted => "changed outside Terraform",
            Verdict::Real | Verdict::None => resource.action.description(),
        }
        .to_owned();
        entry.count_alarms();
        entry
    }

    pub(crate) fn count_alarms(&mut self) {
        self.alarms.retain(|it| it.severity != Severity::Info);
        self.errors = self
            .alarms
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .count();
        self.warnings = self.alarms.len() - self.errors;
    }

    #[doc(hidden)]
    pub fn could_hurt(&self) -> bool {
        self.alarms.iter().any(Finding::could_hurt)
    }

    #[doc(hidden)]
    pub fn resource_type(&self) -> String {
        address::resource_type(&self.address)
    }

    #[doc(hidden)]
    pub fn module(&self) -> Option<String> {
        address::module(&self.address)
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
    /// The addresses whose changes an earlier plan had, if one was given.
    pub gone: Option<Vec<String>>,
    pub(crate) moves: Vec<Move>,
}

impl Summary {
    /// The entries' indexes, by verdict, and within it by how much attention each needs.
    pub fn by_attention(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.order_by_key(|&index| {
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

    /// Such as "Since the earlier plan: 2 new, 1 different, 41 as before, 1 gone".
    #[doc(hidden)]
    pub fn since_line(&self) -> Option<String> {
        let gone = self.gone.as_ref()?.len();
        let tally = |since: Since| {
            let marked = self.entries.iter().filter(|it| it.since == Some(since));
            format!("{} {}", marked.count(), since.label())
        };
        let marks = [Since::New, Since::Different, Since::Same].map(tally);
        Some(format!(
            "Since the earlier plan: {}, {gone} gone",
            marks.join(", ")
        ))
    }

    /// What is not as before, each with its address.
    pub(super) fn news(&self) -> Vec<(&'static str, &str)> {
        let mut news = Vec::new();
        for entry in &self.entries {
            if let Some(since) = entry.since.filter(|since| *since != Since::Same) {
                news.push((since.label(), &*entry.address));
            }
        }
        news.extend(
            self.gone
                .iter()
                .flatten()
                .map(|address| ("gone", &**address)),
        );
        news
    }

    /// An entry's address, with its plan if there are several.
    #[doc(hidden)]
    pub fn name(&self, index: usize) -> String {
        let Entry { plan, address, .. } = &self.entries[index];
        if self.plans.len() > 1 {
            format!("{plan}: {address}")
        } else {
            address.clone()
        }
    }

    pub(super) fn is_partial(&self) -> bool {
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
