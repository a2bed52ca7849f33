//! What there is to say about a resource's `ignore_changes`: in force, tried, and worth trying.

use std::cell::LazyCell;

use super::Analysis;
use crate::diff::Detail;
use crate::ignore::{self, InForce, Outcome, Rules, Subject};
use crate::plan::Path;
use crate::report::{Action, BlockRef, Finding, Node, Origin, Refusal, Resource, Severity, Status, Suggestion};
use crate::words::{code, some_of};

impl<'r> Analysis<'r> {
    pub(super) fn subject(&self) -> Subject<'_, 'r> {
        Subject { plan: self.plan, change: self.change, schema: &self.schema, before: self.before, after: self.planned }
    }

    pub fn read_rules(&self, list: &str) -> Result<Rules, Refusal> {
        Rules::read(list, self.plan, &self.schema, [self.before, self.planned])
    }

    pub(super) fn explain_rules(&self, resource: &mut Resource, outcome: Option<&Outcome>, suggests: bool) {
        let in_force = self.in_force(resource);
        if let Some((tried, outcome)) = self.tried.zip(outcome) {
            resource.findings.extend(tried.warnings.iter().chain(&outcome.warnings).cloned());
            resource
                .findings
                .extend(swallowed_edits(&resource.diff).into_iter().chain(dropped_rules(&in_force, tried)));
            resource.ignoring.what_if = Some(tried.list());
            resource.ignoring.lifecycle = Some(ignore::lifecycle(tried, &outcome.placeholders));
            resource.ignoring.needs_placeholders = !outcome.placeholders.is_empty();
        }
        if suggests && self.change.action == Action::Update {
            resource.suggestions = self.suggestions(&in_force, resource);
        }
    }

    fn in_force(&self, resource: &mut Resource) -> Rules {
        let (list, file) = match self.plans.configuration.in_force(&self.change.address) {
            InForce::NotGiven => return Rules::default(),
            InForce::Found { list, file } => (list, file),
            InForce::Ambiguous(files) => {
                let files: Vec<String> = files.iter().map(code).collect();
                let message = format!(
                    "It cannot be told which rules are in force: the resource could be the one in {}.",
                    some_of(&files, 3)
                );
                resource.findings.push(Finding::new(
                    "ignore-ambiguous",
                    Severity::Info,
                    message,
                    "Give the folder of the root module, with its local modules.",
                ));
                return Rules::default();
            }
        };
        let rules = self.read_rules(list).unwrap_or_else(|refusal| {
            let message = format!("The list in {} does not fit this plan. {}", code(file), refusal.cause);
            resource.findings.push(Finding::new(
                "ignore-mismatch",
                Severity::Warning,
                message,
                "Give the files from which the plan was made.",
            ));
            Rules::default()
        });
        resource.ignoring.file = Some(file.to_owned());
        resource.ignoring.in_force = Some(rules.list());
        if !rules.all && rules.rules.is_empty() {
            return rules;
        }
        resource.ignoring.lifecycle = Some(ignore::lifecycle(&rules, &[]));
        ignore::note_kept(&mut resource.drift, &rules);
        if self.tried.is_none() {
            resource.findings.extend(rules.warnings.iter().cloned());
        }
        if self.tried.is_none() && self.change.action == Action::Update {
            let outcome = self.subject().what_if(&rules);
            let differences = self.differ(&outcome.after, Detail::Statuses).resource(self.planned, &outcome.after);
            if differences.iter().any(|node| node.status.is_real()) {
                let message =
                    format!("The rules in {} would change this plan, so it was made without them.", code(file));
                resource.findings.push(Finding::new(
                    "ignore-mismatch",
                    Severity::Warning,
                    message,
                    "Plan again. This plan still makes every change shown.",
                ));
            }
            resource.findings.extend(outcome.warnings.into_iter().filter(|_| !outcome.placeholders.is_empty()));
        }
        rules
    }

    fn suggestions(&self, in_force: &Rules, resource: &Resource) -> Vec<Suggestion> {
        let merged = |paths: &[Path]| Rules { assume_placeholders: true, ..in_force.with(paths.iter().cloned()) };
        // Suggestions answer the saved plan, whatever is being tried.
        let planned =
            LazyCell::new(|| self.attributed_diff(self.planned, &resource.drift, Detail::Statuses, &|_| true));
        let diff = || if self.tried.is_some() { &planned[..] } else { &resource.diff[..] };
        let what_if = |paths: &[Path]| self.subject().what_if(&merged(paths)).after;
        let proposals = self.versions(self.planned).proposals(&diff, &what_if);
        // The very list that is being tried stays, so that its cost does.
        let is_outdone = |paths: &[Path]| {
            self.tried
                .is_some_and(|tried| paths.iter().all(|path| tried.cover(path)) && tried.list() != merged(paths).list())
        };
        let open = proposals.into_iter().filter(|proposal| !is_outdone(&proposal.paths));
        let checked = open.filter_map(|proposal| {
            let rules = merged(&proposal.paths);
            let outcome = self.subject().what_if(&rules);
            proposal.paths.iter().all(|path| path.find(&outcome.after) == path.find(self.before)).then(|| Suggestion {
                title: proposal.title,
                list: rules.list(),
                lifecycle: ignore::lifecycle(&rules, &outcome.placeholders),
                cost: proposal.cost,
                needs_placeholders: !outcome.placeholders.is_empty(),
            })
        });
        checked.collect()
    }
}

fn swallowed_edits(diff: &[Node]) -> Option<Finding> {
    let is_swallowed =
        |node: &Node| node.status == Status::Ignored && matches!(node.origin, Some(Origin::Own | Origin::Both));
    let mut blocks = Vec::new();
    for top in diff {
        blocks.extend(is_swallowed(top).then(|| BlockRef::new(&top.name, "")));
        let parts = top.children.iter().filter(|part| !is_swallowed(top) && part.any(&is_swallowed));
        blocks.extend(parts.map(|part| BlockRef::new(&top.name, &part.name)));
    }
    let names: Vec<String> = blocks.iter().map(code).collect();
    let message =
        format!("These rules also swallow your own edit to {}: it would never be applied.", some_of(&names, 5));
    let cure = "Narrow the rule, or make that edit where the ignored part is managed.";
    (!blocks.is_empty())
        .then(|| Finding { blocks, ..Finding::new("ignore-swallows-edit", Severity::Warning, message, cure) })
}

/// The plan does not hold what a rule in force hid, so the what-if cannot bring it back.
fn dropped_rules(in_force: &Rules, tried: &Rules) -> Option<Finding> {
    let dropped = in_force.rules.iter().filter(|rule| rule.path.as_ref().is_some_and(|path| !tried.cover(path)));
    let dropped: Vec<String> =
        dropped.map(|rule| code(&rule.text)).chain((in_force.all && !tried.all).then(|| code("all"))).collect();
    let message = format!(
        "This list leaves out {}, now in force. The plan does not hold what that hides, so the next plan may show more.",
        some_of(&dropped, 5)
    );
    (!dropped.is_empty()).then(|| {
        Finding::new("ignore-caveat", Severity::Warning, message, "Keep those rules, or plan again without them.")
    })
}
