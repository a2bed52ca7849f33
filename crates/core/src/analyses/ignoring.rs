//! What there is to say about a resource's `ignore_changes`: in force, tried, and worth trying.

use foldhash::HashSet;

use super::conclusions::{Conclusions, Proposal};
use super::interface::Analysis;
use super::subject::{Configured, Subject, WhatIf};
use crate::diff::Detail;
use crate::ignore::{self, InForce, Rules};
use crate::model::words::{code, some_of};
use crate::model::{
    Action, BlockRef, DiffNode, Finding, Origin, Path, Severity, Sides, Status, Suggestion, Trees,
};

pub(super) struct Ignoring;

impl Analysis for Ignoring {
    fn mark(&self, subject: &Subject, trees: &mut Trees) {
        if let Some(what_if) = subject.what_if {
            ignore::mark_ignored(
                &mut trees.diff,
                std::mem::take(&mut trees.without_what_if),
                what_if.rules,
            );
        }
        // Rules apply only to a resource that is there before and after.
        let objects = Sides::new(subject.values.before, subject.versions.planned());
        if subject.is_detailed() && objects.iter().all(|object| object.is_object()) {
            for tree in [&mut trees.diff, &mut trees.drift] {
                ignore::mark_reach(tree, subject.change, subject.schema, objects);
            }
        }
    }

    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        match &subject.configured {
            Some(configured) => explain_configured(subject, configured, out),
            None => out.findings.extend(ambiguity(subject)),
        }
        if let Some(what_if) = subject.what_if {
            explain_what_if(subject, what_if, trees, out);
        }
        for proposal in std::mem::take(&mut out.proposals) {
            out.suggestions.extend(suggestion(subject, proposal));
        }
    }
}

/// Says which rule in force keeps each outside change.
pub(super) struct KeptByRules;

impl Analysis for KeptByRules {
    fn mark(&self, subject: &Subject, trees: &mut Trees) {
        if let Some(rules) = subject.rules_in_force() {
            ignore::note_kept(&mut trees.drift, rules);
        }
    }
}

fn ambiguity(subject: &Subject) -> Option<Finding> {
    let InForce::Ambiguous(files) = subject
        .context
        .configuration
        .in_force(subject.context.plan, &subject.change.address)
    else {
        return None;
    };
    let files: Vec<String> = files.iter().map(code).collect();
    let message = format!(
        "It cannot be told which rules are in force: the resource could be the one in {}.",
        some_of(&files, 3)
    );
    let cure = "Give only the folder of the root module from which the plan was made, with its local modules. On the page, choose the file under “Ignore changes”.";
    Some(Finding::new(
        "ignore-ambiguous",
        Severity::Info,
        message,
        cure,
    ))
}

fn mismatch(message: String, cure: &str) -> Finding {
    Finding::new("ignore-mismatch", Severity::Warning, message, cure)
}

fn lifecycle(subject: &Subject, rules: &Rules, placeholders: &[Path]) -> String {
    let configured = subject.configured.as_ref();
    let rest = configured.map_or(&[][..], |configured| configured.rest_of_lifecycle);
    ignore::lifecycle(rules, placeholders, rest, subject.context.secrets)
}

fn explain_configured(subject: &Subject, configured: &Configured, out: &mut Conclusions) {
    let file = code(configured.file);
    out.ignoring.file = Some(configured.file.to_owned());
    let rules = match &configured.rules {
        Ok(rules) => rules,
        Err(refusal) => {
            let message = format!(
                "The list in {file} does not fit this plan. {}",
                refusal.cause
            );
            let cure = "Give the files from which the plan was made.";
            out.findings.push(mismatch(message, cure));
            &Rules::default()
        }
    };
    out.ignoring.in_force = Some(rules.list());
    if !rules.all && rules.rules.is_empty() {
        return;
    }
    out.ignoring.lifecycle = Some(lifecycle(subject, rules, &[]));
    if subject.what_if.is_some() {
        return;
    }
    out.findings.extend(rules.warnings.iter().cloned());
    if subject.change.action == Action::Update {
        let outcome = subject.trial().what_if(rules);
        let differ = subject.differ(&outcome.after, Detail::Statuses);
        if differ
            .resource(subject.versions.planned(), &outcome.after)
            .iter()
            .any(|node| node.status.is_real())
        {
            let message =
                format!("The rules in {file} would change this plan, so it was made without them.");
            let cure = "Plan again. This plan still makes every change shown.";
            out.findings.push(mismatch(message, cure));
        }
        if !outcome.placeholders.is_empty() {
            out.findings.extend(outcome.warnings);
        }
    }
}

fn explain_what_if(subject: &Subject, what_if: &WhatIf, trees: &Trees, out: &mut Conclusions) {
    let WhatIf { rules, outcome } = what_if;
    out.findings
        .extend(rules.warnings.iter().chain(&outcome.warnings).cloned());
    out.findings.extend(swallowed_edits(&trees.diff));
    if let Some(in_force) = subject.rules_in_force() {
        out.findings.extend(dropped_rules(in_force, rules));
    }
    out.ignoring.what_if = Some(rules.list());
    out.ignoring.lifecycle = Some(lifecycle(subject, rules, &outcome.placeholders));
    out.ignoring.needs_placeholders = !outcome.placeholders.is_empty();
}

/// The proposal, if the what-if bears it out and the list being tried does not already do more.
fn suggestion(subject: &Subject, proposal: Proposal) -> Option<Suggestion> {
    let rules = subject.rules_with(&proposal.paths);
    // One whose very rules are being tried stays, so that its cost does.
    if let Some(WhatIf { rules: tried, .. }) = subject.what_if
        && let covered = tried.covered()
        && proposal.paths.iter().all(|path| covered.covers(path))
        && let listed = HashSet::from_iter(tried.rules.iter().flat_map(|rule| &rule.path))
        && !proposal.paths.iter().all(|path| listed.contains(path))
        && tried.list() != rules.list()
    {
        return None;
    }
    let outcome = subject.trial().what_if(&rules);
    if proposal
        .paths
        .iter()
        .any(|path| path.find(&outcome.after) != path.find(subject.values.before))
    {
        return None;
    }
    Some(Suggestion {
        title: proposal.title,
        list: rules.list(),
        lifecycle: lifecycle(subject, &rules, &outcome.placeholders),
        cost: proposal.cost,
        needs_placeholders: !outcome.placeholders.is_empty(),
    })
}

fn swallowed_edits(diff: &[DiffNode]) -> Option<Finding> {
    let is_swallowed = |node: &DiffNode| {
        node.status == Status::Ignored && matches!(node.origin, Some(Origin::Own | Origin::Both))
    };
    let mut blocks = Vec::new();
    for top in diff {
        if is_swallowed(top) {
            blocks.push(BlockRef::new(&top.name.label(), ""));
            continue;
        }
        for part in top.children.iter().filter(|part| part.any(&is_swallowed)) {
            blocks.push(BlockRef::new(&top.name.label(), &part.name.label()));
        }
    }
    let names: Vec<String> = blocks.iter().map(code).collect();
    let message = format!(
        "These rules also swallow the configuration's own edit to {}: it would never be applied.",
        some_of(&names, 5)
    );
    let cure = "Narrow the rule, or make that edit where the ignored part is managed.";
    (!blocks.is_empty()).then(|| Finding {
        blocks,
        ..Finding::new("ignore-swallows-edit", Severity::Warning, message, cure)
    })
}

/// The plan does not hold what a rule in force hid, so the what-if cannot bring it back.
fn dropped_rules(in_force: &Rules, tried: &Rules) -> Option<Finding> {
    let covered = tried.covered();
    let dropped = in_force
        .rules
        .iter()
        .filter(|rule| rule.path.as_ref().is_some_and(|path| !covered.covers(path)));
    let dropped: Vec<String> = dropped
        .map(|rule| code(&rule.text))
        .chain((in_force.all && !tried.all).then(|| code("all")))
        .collect();
    let message = format!(
        "This list leaves out {}, now in force. The plan does not hold what that hides, so the next plan may show more.",
        some_of(&dropped, 5)
    );
    (!dropped.is_empty()).then(|| {
        Finding::new(
            "ignore-caveat",
            Severity::Warning,
            message,
            "Keep those rules, or plan again without them.",
        )
    })
}
