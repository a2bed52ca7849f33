//! What concerns a plan as a whole.

use super::conclusions::PlanConclusions;
use super::interface::Analysis;
use super::subject::{Context, WholePlan};
use crate::input::{Form, LOG_MASK, Plan, UNDECODED};
use crate::mask::Secrets;
use crate::model::value::Value;
use crate::model::words::{MASKED, code, count, some_of};
use crate::model::{Action, Finding, Severity, distinct};

pub(super) struct Notices;

impl Analysis for Notices {
    fn plan(&self, &WholePlan { context, .. }: &WholePlan, out: &mut PlanConclusions) {
        gaps(context.plan, &mut out.findings);
        checks(context, &mut out.findings);
        out.findings.extend(missing_schemas(context));
    }
}

/// What the plan does not list, or lost on the way.
fn gaps(plan: &Plan, findings: &mut Vec<Finding>) {
    let mut warn = |code, message: &str, cure: &str| {
        findings.push(Finding::new(code, Severity::Warning, message, cure))
    };
    if plan.errored {
        warn(
            "plan-errored",
            "Planning failed. This plan cannot be applied, and it lists only what was planned before the error.",
            "Fix the error that Terraform printed, and plan again.",
        );
    } else if let Some(gap) = &plan.text_gap {
        let cure = "Open the whole log, or the file that `terraform plan -out=tfplan` writes.";
        warn(
            "plan-incomplete",
            &format!("The plan is incomplete: {gap}."),
            cure,
        );
    } else if plan.incomplete {
        warn(
            "plan-incomplete",
            "The plan is incomplete: it was made with `-target`, or Terraform put some changes off.",
            "Expect more changes in the next plan.",
        );
    }
    if plan.lost_text_marks.contains(&LOG_MASK) {
        warn(
            "log-masks",
            "The plan comes from a log that replaced some text with `***`. Changes to that text cannot be seen.",
            "Write the JSON to a file in the pipeline, and open that.",
        );
    }
    if plan.lost_text_marks.contains(&UNDECODED) {
        warn(
            "lost-characters",
            "Some characters of the file are not UTF-8 or UTF-16. Changes between them cannot be seen.",
            "Save the plan as UTF-8.",
        );
    }
    if plan.deferred_invocations > 0 {
        let message = format!(
            "Terraform put off {}.",
            count(plan.deferred_invocations, "provider action")
        );
        warn("deferred-actions", &message, "Expect them in a later plan.");
    }
}

fn checks(context: Context, findings: &mut Vec<Finding>) {
    let checks = context.plan.value(&context.plan.checks).unwrap_or_default();
    let with_status = |statuses: &[&str]| -> Vec<String> {
        let matching = checks
            .items()
            .iter()
            .filter(|check| statuses.contains(&status(check)));
        matching
            .map(|check| describe(check, context.secrets))
            .collect()
    };
    let failed = with_status(&["fail", "error"]);
    if !failed.is_empty() {
        let message = format!(
            "Conditions in the configuration do not hold: {}.",
            some_of(&failed, 5)
        );
        let cure = "Read Terraform's own message for each before you apply.";
        findings.push(Finding::new(
            "check-failed",
            Severity::Warning,
            message,
            cure,
        ));
    }
    let undecided = with_status(&["unknown"]);
    if !undecided.is_empty() {
        let message = format!(
            "Conditions can be checked only during the apply: {}.",
            some_of(&undecided, 5)
        );
        let cure = "A failing precondition or postcondition stops the apply there.";
        findings.push(Finding::new(
            "check-undecided",
            Severity::Info,
            message,
            cure,
        ));
    }
}

fn missing_schemas(context: Context) -> Option<Finding> {
    // A binary plan may lack the marks that the schema gives.
    let lacks_marks = context.plan.form == Form::Binary && context.plan.json_twin.is_none();
    let needs_schema = |action| action == Action::Update || (lacks_marks && action != Action::NoOp);
    let updated = context
        .plan
        .changes
        .iter()
        .filter(|change| needs_schema(change.action) && change.output.is_none());
    let mut types = distinct(updated.map(|change| &*change.resource_type));
    types.retain(|name| *name != "terraform_data" && !context.schemas.of(name).is_known);
    if types.is_empty() {
        return None;
    }
    let message = format!(
        "There is no schema for {}, so noise there shows as real, and attributes that only a schema calls sensitive are not masked.",
        some_of(&Vec::from_iter(types.into_iter().map(code)), 3)
    );
    let cure = "Add the output of `terraform providers schema -json`: drop it on the page, or pass `--schema`.";
    Some(Finding::new(
        "schema-missing",
        Severity::Info,
        message,
        cure,
    ))
}

/// Terraform 1.2 wrote `result` and `unknown` where later versions write `status`.
fn status<'v>(check: &'v Value) -> &'v str {
    let early = if check.get("unknown").is_set() {
        "unknown"
    } else if check.get("result").is_zero() {
        "fail"
    } else {
        "pass"
    };
    check.get("status").text().unwrap_or(early)
}

fn describe(check: &Value, secrets: &Secrets) -> String {
    let address = check.get("address");
    let address = code(
        secrets.safe_address(
            address
                .text()
                .or(address.get("to_display").text())
                .unwrap_or("a check"),
        ),
    );
    let problems = check
        .get("instances")
        .items()
        .iter()
        .flat_map(|instance| instance.get("problems").items());
    match problems
        .map(|problem| problem.get("message"))
        .chain([check.get("error_message")])
        .find_map(Value::text)
    {
        Some(message) => {
            format!(
                "{address} says {}",
                code(if secrets.taint(message) {
                    MASKED
                } else {
                    message
                })
            )
        }
        None => address,
    }
}
