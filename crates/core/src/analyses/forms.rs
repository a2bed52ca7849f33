//! What follows from the form in which a plan was given.

use super::conclusions::PlanConclusions;
use super::interface::Analysis;
use super::subject::WholePlan;
use crate::model::words::some_of;
use crate::model::{Finding, Severity};

pub(super) struct Forms;

impl Analysis for Forms {
    fn plan(&self, whole: &WholePlan, out: &mut PlanConclusions) {
        let plan = whole.context.plan;
        if plan.has_partial_values() {
            out.findings.push(Finding::new(
                "text-plan",
                Severity::Info,
                "This plan was read from Terraform's text, which leaves out unchanged and sensitive values, the configuration and most drift. So nothing was checked that needs them: whether the apply will fail, what the provider really sends, dangers in an update, renames, groups, routes and `ignore_changes`.",
                "For a full review, open the file that `terraform plan -out=tfplan` writes.",
            ));
        }
        if !plan.skipped.is_empty() {
            out.findings.push(Finding::new(
                "skipped",
                Severity::Info,
                format!("Skipped: {}.", some_of(&plan.skipped, 10)),
                "If a plan is among these, open it alone to see why.",
            ));
        }
    }
}
