//! What concerns a plan as a whole.

use super::analysis::safe_address;
use super::plans::Plans;
use crate::mask::MASKED;
use crate::order::distinct;
use crate::plan::{LOG_MASK, Plan, UNDECODED};
use crate::report::{Action, Finding, PlanInfo, Severity};
use crate::value::Value;
use crate::words::{clipped, code, count, some_of};

pub(super) fn of(plan: &Plan, plans: &Plans) -> PlanInfo {
    let mut findings = Vec::new();
    let mut add = |holds: bool, code, severity, message: String, cure: &str| {
        findings.extend(holds.then(|| Finding::new(code, severity, message, cure)))
    };
    let message = "Planning failed. This plan cannot be applied, and it lists only what was planned before the error.";
    add(
        plan.errored,
        "plan-errored",
        Severity::Warning,
        message.into(),
        "Fix the error that Terraform printed, and plan again.",
    );
    let message = "The plan is incomplete: it was made with `-target`, or Terraform put some changes off.";
    add(
        plan.incomplete && !plan.errored,
        "plan-incomplete",
        Severity::Warning,
        message.into(),
        "Expect more changes in the next plan.",
    );
    let message = "The plan comes from a log that replaced some text with `***`. Changes to that text cannot be seen.";
    add(
        plan.blots.contains(&LOG_MASK),
        "log-masks",
        Severity::Warning,
        message.into(),
        "Write the JSON to a file in the pipeline, and open that.",
    );
    let message = "Some characters of the file are not UTF-8 or UTF-16. Changes between them cannot be seen.";
    add(
        plan.blots.contains(&UNDECODED),
        "lost-characters",
        Severity::Warning,
        message.into(),
        "Save the plan as UTF-8.",
    );
    let message = format!("Terraform put off {}.", count(plan.deferred_invocations, "provider action"));
    add(plan.deferred_invocations > 0, "deferred-actions", Severity::Warning, message, "Expect them in a later plan.");

    let checks = plan.value(&plan.checks).unwrap_or_default();
    let with_status = |statuses: &[&str]| -> Vec<String> {
        let matching = checks.items().iter().filter(|check| statuses.contains(&status(check)));
        matching.map(|check| describe(check, plans)).collect()
    };
    let (failed, undecided) = (with_status(&["fail", "error"]), with_status(&["unknown"]));
    let message = format!("Conditions in the configuration do not hold: {}.", some_of(&failed, 5));
    add(
        !failed.is_empty(),
        "check-failed",
        Severity::Warning,
        message,
        "Read Terraform's own message for each before you apply.",
    );
    let message = format!("Conditions can be checked only during the apply: {}.", some_of(&undecided, 5));
    add(
        !undecided.is_empty(),
        "check-undecided",
        Severity::Info,
        message,
        "A failing precondition or postcondition stops the apply there.",
    );

    let updated = plan.changes.iter().filter(|change| change.action == Action::Update && change.output.is_none());
    let types = distinct(updated.map(|change| &*change.resource_type).filter(|it| *it != "terraform_data"));
    let types: Vec<String> = types.into_iter().filter(|it| !plans.schemas.of(it).is_known).map(code).collect();
    let message = format!(
        "There is no schema for {}, so noise there shows as real, and attributes that only a schema calls sensitive are not masked.",
        some_of(&types, 3)
    );
    add(
        !types.is_empty(),
        "schema-missing",
        Severity::Info,
        message,
        "Add the output of `terraform providers schema -json`: drop it on the page, or pass `--schema`.",
    );

    let terraform_version = plan.terraform_version.as_deref().map(|version| clipped(version, 30));
    PlanInfo {
        name: plan.name.clone(),
        terraform_version,
        errored: plan.errored,
        incomplete: plan.incomplete,
        findings,
    }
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

fn describe(check: &Value, plans: &Plans) -> String {
    let address = check.get("address");
    let address =
        code(safe_address(address.text().or(address.get("to_display").text()).unwrap_or("a check"), &plans.secrets));
    let problems = check.get("instances").items().iter().flat_map(|instance| instance.get("problems").items());
    match problems.map(|problem| problem.get("message")).chain([check.get("error_message")]).find_map(Value::text) {
        Some(message) => {
            format!("{address} says {}", code(if plans.secrets.taint(message) { MASKED } else { message }))
        }
        None => address,
    }
}
