//! What a pipeline refuses to let through.

use super::{Action, Finding, Report, Resource, Severity, Since};
use crate::model::words::{clipped, code};

const CODES: &str = include_str!("../../data/codes.txt");
const SEVERITIES: [(&str, Severity); 3] = [
    ("error", Severity::Error),
    ("warning", Severity::Warning),
    ("info", Severity::Info),
];
/// A replace deletes an object and creates one, so it trips those words too.
const ACTIONS: [(&str, &[Action]); 9] = [
    (
        "create",
        &[
            Action::Create,
            Action::Replace,
            Action::ReplaceCreateFirst,
            Action::ReplaceAndForget,
        ],
    ),
    ("update", &[Action::Update]),
    (
        "delete",
        &[Action::Delete, Action::Replace, Action::ReplaceCreateFirst],
    ),
    (
        "replace",
        &[
            Action::Replace,
            Action::ReplaceCreateFirst,
            Action::ReplaceAndForget,
        ],
    ),
    ("forget", &[Action::Forget, Action::ReplaceAndForget]),
    ("read", &[Action::Read]),
    ("move", &[Action::Move]),
    ("import", &[Action::Import]),
    ("invoke", &[Action::Invoke]),
];
const SINCE: [&str; 3] = ["new", "different", "gone"];

/// The code of the note that says which settings are in effect. It trips nothing.
pub(crate) const SETTINGS: &str = "settings";

fn codes() -> impl Iterator<Item = &'static str> {
    CODES.lines().filter(|line| !line.starts_with('#'))
}

/// Refuses a word that a gate does not understand, and names the nearest one.
pub fn check_word(word: &str) -> Result<(), String> {
    check(word, &mut words(), "finding code, severity or action")
}

pub(crate) fn check_code(code: &str) -> Result<(), String> {
    check(code, &mut codes(), "finding code")
}

fn check(word: &str, known: &mut dyn Iterator<Item = &str>, kind: &str) -> Result<(), String> {
    let word = clipped(word, 100);
    match known.min_by_key(|known| strsim::levenshtein(&word, known)) {
        Some(nearest) if nearest != word => Err(format!(
            "{} is no {kind}. The nearest is `{nearest}`",
            code(word)
        )),
        _ => Ok(()),
    }
}

/// Every word that a gate understands.
pub fn words() -> impl Iterator<Item = &'static str> {
    codes()
        .chain(SEVERITIES.map(|it| it.0))
        .chain(ACTIONS.map(|it| it.0))
        .chain(SINCE)
}

/// Whether the word means something only against an earlier plan.
pub fn needs_earlier_plan(word: &str) -> bool {
    SINCE.contains(&word)
}

/// A sentence for each thing that trips one of the words. None means that the plans pass.
pub fn trips(report: &Report, words: &[String]) -> Vec<String> {
    let mut trips = Vec::new();
    if words.is_empty() {
        return trips;
    }
    let asks_about_findings = words
        .iter()
        .any(|word| !needs_earlier_plan(word) && ACTIONS.iter().all(|it| it.0 != word));
    for plan in &report.plans {
        if plan.errored || plan.incomplete {
            trips.push(format!(
                "{}: an errored or incomplete plan passes no gate",
                plan.name
            ));
        } else if asks_about_findings && plan.findings.iter().any(|it| it.code == "text-plan") {
            trips.push(format!(
                "{}: text shows too little to rule a finding out",
                plan.name
            ));
        }
        trips.extend(by_findings(&plan.name, &plan.findings, words));
    }
    for resource in report.all() {
        if resource.ignoring.what_if.is_some() {
            trips.push(format!(
                "{}: a what-if is not the plan that would be applied",
                resource.address
            ));
        }
        trips.extend(by_findings(&resource.address, &resource.findings, words));
    }
    let is_named = |resource: &Resource, word: &str, is_output: bool| match word {
        "new" => resource.since == Some(Since::New),
        "different" => resource.since == Some(Since::Different),
        _ => !is_output && has_action(resource, word),
    };
    for (index, resource) in report.all().enumerate() {
        let word = words
            .iter()
            .find(|word| is_named(resource, word, index >= report.resources.len()));
        trips.extend(word.map(|word| {
            format!(
                "{}: {} [{word}]",
                resource.address,
                resource.action.description()
            )
        }));
    }
    if words.iter().any(|word| word == "gone") {
        trips.extend(
            report
                .gone
                .iter()
                .flatten()
                .map(|address| format!("{address}: its change has left the plan [gone]")),
        );
    }
    trips
}

fn has_action(resource: &Resource, word: &str) -> bool {
    let Some((_, actions)) = ACTIONS.iter().find(|it| it.0 == word) else {
        return false;
    };
    // An action that this release does not know may be any of them.
    actions.contains(&resource.action)
        || resource.action == Action::Unknown
        || (word == "import" && resource.imported)
        || (word == "move" && resource.previous_address.is_some())
}

fn by_findings<'f>(
    subject: &'f str,
    findings: &'f [Finding],
    words: &'f [String],
) -> impl Iterator<Item = String> {
    let trips = |finding: &&Finding| {
        let is_as_severe = |word: &String| {
            SEVERITIES
                .iter()
                .any(|(name, least)| name == word && finding.severity <= *least)
        };
        words
            .iter()
            .any(|word| *word == finding.code || is_as_severe(word))
    };
    findings
        .iter()
        .filter(|it| it.accepted.is_none() && it.code != SETTINGS)
        .filter(trips)
        .map(move |it| format!("{subject}: {} [{}]", it.message, it.code))
}
