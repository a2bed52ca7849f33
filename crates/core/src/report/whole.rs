//! What the report says about several resources at once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Action, Entry};

/// A delete and a create that are likely one object under a new address.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Move {
    /// The name of their plan.
    pub plan: String,
    /// The address that is deleted.
    pub from: String,
    /// The address that is created.
    pub to: String,
    /// The `moved` block that keeps the object. Several moves may share one.
    pub block: String,
}

/// Three or more updates with the same real edit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Group {
    /// The name of their plan.
    pub plan: String,
    /// In the order of the plan.
    pub addresses: Vec<String>,
}

/// A change against an earlier plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Since {
    /// The earlier plan did not change the resource.
    New,
    /// The same action and the same edit.
    Same,
    /// Another action or edit, or one that cannot be compared.
    #[serde(other)]
    Different,
}

impl Since {
    /// In a word or two.
    pub fn label(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Different => "different",
            Self::Same => "as before",
        }
    }
}

/// How many resources have each action, without `no-op`.
pub(crate) fn totals(actions: impl Iterator<Item = Action>) -> BTreeMap<Action, usize> {
    let mut totals = BTreeMap::new();
    for action in actions.filter(|action| *action != Action::NoOp) {
        *totals.entry(action).or_default() += 1;
    }
    totals
}

/// The line with which Terraform ends the same plan. It counts a replace twice, and no move or read.
pub(super) fn terraform_line(entries: &[&Entry]) -> Option<String> {
    let planned = entries
        .iter()
        .filter(|entry| !entry.is_output && !entry.deferred);
    let with = |actions: &[Action]| {
        planned
            .clone()
            .filter(|entry| actions.contains(&entry.action))
            .count()
    };
    let (replaced, left_running) = (
        with(&[Action::Replace, Action::ReplaceCreateFirst]),
        with(&[Action::ReplaceAndForget]),
    );
    let parts = [
        (
            planned.clone().filter(|entry| entry.imported).count(),
            "import",
            false,
        ),
        (
            with(&[Action::Create]) + replaced + left_running,
            "add",
            true,
        ),
        (with(&[Action::Update]), "change", true),
        (with(&[Action::Delete]) + replaced, "destroy", true),
    ];
    let is_as_planned = entries.iter().all(|entry| !entry.what_if);
    (is_as_planned && parts.iter().any(|(number, ..)| *number > 0)).then(|| {
        let printed = parts
            .iter()
            .filter(|(number, _, always)| *number > 0 || *always);
        let printed: Vec<String> = printed
            .map(|(number, verb, _)| format!("{number} to {verb}"))
            .collect();
        format!("Plan: {}.", printed.join(", "))
    })
}
