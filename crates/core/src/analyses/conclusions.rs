//! What analyses hand to the report.

use crate::input::Change;
use crate::mask::Secrets;
use crate::model::words::code;
use crate::model::{Action, Finding, Ignoring, Path, Printed, Routes, Suggestion, Verdict};

/// About one resource. `report::Resource` describes the fields.
#[derive(Default)]
pub(crate) struct Conclusions {
    pub address: String,
    pub previous_address: Option<String>,
    pub deposed: Option<String>,
    pub action: Action,
    pub verdict: Verdict,
    /// In place of the one that follows from the action and the counts.
    pub headline: Option<&'static str>,
    pub details: Vec<String>,
    pub forced_by: Vec<Path>,
    pub printed: Option<Printed>,
    pub findings: Vec<Finding>,
    /// Each becomes a suggestion if the what-if bears it out.
    pub proposals: Vec<Proposal>,
    pub suggestions: Vec<Suggestion>,
    pub ignoring: Ignoring,
    pub routes: Option<Routes>,
}

/// Paths worth ignoring together.
pub(crate) struct Proposal {
    pub title: String,
    pub cost: String,
    pub paths: Vec<Path>,
}

/// About a plan as a whole.
#[derive(Default)]
pub(crate) struct PlanConclusions {
    pub findings: Vec<Finding>,
}

impl Conclusions {
    /// What can be said without reading any value.
    pub fn of_action(change: &Change, action: Action, secrets: &Secrets) -> Self {
        let previous_address = change
            .previous_address
            .as_deref()
            .map(|previous| secrets.safe_address(previous));
        let mut details = Vec::new();
        if let Some(previous) = &previous_address {
            details.push(format!("Moves from {}.", code(previous)));
        }
        if change.is_import && action != Action::Import {
            details.push("Is imported first.".to_owned());
        }
        if let Some(key) = &change.deposed {
            details.push(format!(
                "This is the leftover object {} of an earlier replacement.",
                code(key)
            ));
        }
        if let Some(reason) = &change.deferred {
            details.push(format!("Put off until a later plan: {}.", code(reason)));
        }
        if action == Action::Unknown {
            let actions = code(change.actions.join(", "));
            details.push(format!(
                "The plan's action is {actions}, which plansift does not know."
            ));
        }
        if let Some(reason) = change
            .reason
            .as_deref()
            .filter(|reason| *reason != "replace_because_cannot_update")
        {
            details.push(format!("Terraform's reason: {}.", code(reason)));
        }
        Self {
            address: secrets.safe_address(&change.address),
            previous_address,
            deposed: change.deposed.clone(),
            action,
            details,
            ..Self::default()
        }
    }
}
