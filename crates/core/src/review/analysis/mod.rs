//! One resource, taken through every stage.

mod reuse;
mod rules;

use std::sync::Arc;

use foldhash::HashSet;

use super::objects::{Objects, Saved};
use super::plans::Plans;
use super::{Lens, origins, replace, verdict};
use crate::azure::{Request, Versions};
use crate::diff::{Detail, Differ};
use crate::ignore::{self, Outcome, Rules};
use crate::mask::{MASKED, Secrets};
use crate::order::Order;
use crate::plan::{Change, Path, Plan, address};
use crate::report::{Action, Counts, Finding, Node, Reason, Resource, Status, Trace, Verdict};
use crate::schema::Schema;
use crate::value::Value;
use crate::words::{code, some_of};

pub(super) struct Analysis<'r> {
    plans: &'r Plans,
    plan: &'r Plan,
    change: &'r Change,
    schema: Arc<Schema>,
    tried: Option<&'r Rules>,
    before: &'r Value<'r>,
    planned: &'r Value<'r>,
    saved: Option<&'r Saved<'r>>,
    remarked: &'r [String],
}

/// The trees of a resource, with what making them brought to light.
struct Sifted {
    diff: Vec<Node>,
    drift: Vec<Node>,
    findings: Vec<Finding>,
}

/// A `for_each` key can be a copy of a secret.
pub(super) fn safe_address(address: &str, secrets: &Secrets) -> String {
    address::map_keys(address, |key| if secrets.taint(key) { format!("[{MASKED}]") } else { key.to_owned() })
}

/// What can be said without reading any value.
pub(super) fn header(plan: &Plan, change: &Change, secrets: &Secrets) -> Resource {
    let previous_address = change.previous_address.as_deref().map(|previous| safe_address(previous, secrets));
    let action = match change.action {
        Action::NoOp if change.is_import => Action::Import,
        Action::NoOp if previous_address.is_some() => Action::Move,
        action => action,
    };
    let details = [
        previous_address.as_ref().map(|previous| format!("Moves from {}.", code(previous))),
        (change.is_import && action != Action::Import).then(|| "Is imported first.".to_owned()),
        change
            .deposed
            .as_ref()
            .map(|key| format!("This is the leftover object {} of an earlier replacement.", code(key))),
        change.deferred.as_ref().map(|reason| format!("Put off until a later plan: {}.", code(reason))),
        (action == Action::Unknown).then(|| {
            format!("The plan's action is {}, which plansift does not know.", code(change.actions.join(", ")))
        }),
        change
            .reason
            .as_deref()
            .filter(|reason| *reason != "replace_because_cannot_update")
            .map(|reason| format!("Terraform's reason: {}.", code(reason))),
    ];
    let (plan, address, deposed) = (plan.name.clone(), safe_address(&change.address, secrets), change.deposed.clone());
    Resource {
        plan,
        address,
        deposed,
        action,
        previous_address,
        details: details.into_iter().flatten().collect(),
        ..Resource::default()
    }
}

impl<'r> Analysis<'r> {
    pub fn new(plans: &'r Plans, index: usize, objects: &'r Objects<'r>) -> Self {
        let (plan, change) = plans.change(index);
        let Objects { before, planned, saved, remarked, .. } = objects;
        let (schema, tried) = (plans.schemas.of(&change.resource_type), plans.tried.get(&index));
        Self { plans, plan, change, schema, tried, before, planned, saved: saved.as_ref(), remarked }
    }

    fn differ<'d>(&'d self, after: &'d Value<'d>, detail: Detail) -> Differ<'d> {
        Differ::new(&self.schema, &self.plans.secrets, self.before, after, detail)
    }

    fn versions<'v>(&'v self, after: &'v Value<'v>) -> Versions<'v> {
        Versions::new(
            &self.change.resource_type,
            &self.schema,
            self.differ(after, Detail::Statuses),
            [self.before, after],
        )
    }

    fn outcome(&self) -> Option<Outcome<'r>> {
        self.tried.map(|rules| self.subject().what_if(rules))
    }

    /// As planned, or as the what-if would have it.
    fn after<'o>(&'o self, outcome: Option<&'o Outcome<'o>>) -> &'o Value<'o> {
        outcome.map_or(self.planned, |outcome| &outcome.after)
    }

    /// The same resource, with these rules tried on it.
    pub fn trying(self, tried: Option<&'r Rules>) -> Self {
        Self { tried, ..self }
    }

    /// Before, and as planned.
    pub fn objects(&self) -> [&Value<'r>; 2] {
        [self.before, self.planned]
    }

    /// The diff of some attributes against one `after`, with each real change's origin.
    fn attributed_diff(
        &self,
        after: &Value,
        drift: &[Node],
        detail: Detail,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<Node> {
        let mut diff = self.differ(after, detail).only(wanted).resource(self.before, after);
        if self.plan.reports_drift() && self.before.is_object() && after.is_object() && self.change.output.is_none() {
            let drifted: HashSet<&str> =
                drift.iter().filter(|node| node.status.matters()).map(|node| &*node.name).collect();
            let is_drifted = |name: &str| drifted.contains(name) && wanted(name);
            let differ = self.differ(after, detail.without_unchanged()).only(&is_drifted);
            let net = self.saved.map(|saved| differ.resource(&saved.object, after));
            origins::mark_changes(&mut diff, drift, &net.unwrap_or_default());
        }
        diff
    }

    fn drift(&self, detail: Detail) -> Vec<Node> {
        let differ = self.differ(self.planned, detail.without_unchanged()).for_refresh();
        let compare = |saved: &Saved| differ.only(&|name| saved.holds(name)).resource(&saved.object, self.before);
        let mut drift = self.saved.map(compare).unwrap_or_default();
        prune_unchanged(&mut drift);
        drift
    }

    fn sift(&self, outcome: Option<&Outcome>, versions: &Versions, detail: Detail, reused: Vec<Node>) -> Sifted {
        let after = self.after(outcome);
        let mut drift = self.drift(detail);
        let is_wanted = |name: &str| reused.binary_search_by(|node| (*node.name).cmp(name)).is_err();
        let mut diff = self.attributed_diff(after, &drift, detail, &is_wanted);
        if !reused.is_empty() {
            diff.extend(reused);
            diff.order_by(|a, b| a.name.cmp(&b.name));
        }
        if let Some(rules) = self.tried {
            let is_affected = |name: &str| after.get(name) != self.planned.get(name);
            ignore::mark_ignored(&mut diff, self.attributed_diff(self.planned, &drift, detail, &is_affected), rules);
        }
        versions.disown(&mut diff);
        let action = outcome.map_or(self.change.action, |outcome| outcome.action);
        let mut findings = Vec::new();
        if action.is_replace() {
            findings.extend(replace::mark(&mut diff, &self.replace_paths(), &self.forced_by()));
        } else if action == Action::Update && verdict::is_only_recomputed(&diff) {
            diff.iter_mut().for_each(|node| replace::doubt_recomputed(node, false));
        }
        for name in self.remarked.iter().filter(|_| outcome.is_none()) {
            let position = diff.iter().position(|node| node.name == *name).unwrap_or_else(|| {
                diff.push(Node { name: name.clone(), ..Node::default() });
                diff.len() - 1
            });
            let node = &mut diff[position];
            (node.planned, node.status, node.reason) =
                (Some(Status::Unchanged), Status::Spurious, Some(Reason::SensitivityOnly));
        }
        origins::mark_drift(&mut drift, &diff);
        Sifted { diff, drift, findings }
    }

    fn replace_paths(&self) -> Vec<Path> {
        self.plan.replace_paths(self.change).unwrap_or_default()
    }

    /// Each path, as far as its steps may be shown.
    fn forced_by(&self) -> Vec<String> {
        let shown = |path: Path| {
            let is_open = |length: &usize| {
                let parent = Path(path.0[..length - 1].to_vec());
                let is_hidden =
                    [self.before, self.planned].iter().any(|side| parent.find(side).is_some_and(|it| !it.is_open()));
                *length == 1
                    || !(is_hidden || path.0[length - 1].name().is_some_and(|name| self.plans.secrets.taint(name)))
            };
            Path(path.0[..(1..=path.0.len()).take_while(is_open).count()].to_vec()).to_string()
        };
        self.replace_paths().into_iter().map(shown).collect()
    }

    pub fn resource(&self, detail: Detail) -> Resource {
        self.resource_reusing(detail, Vec::new())
    }

    /// `reused` comes from [`Analysis::reusable`].
    pub fn resource_reusing(&self, detail: Detail, reused: Vec<Node>) -> Resource {
        let outcome = self.outcome();
        let after = self.after(outcome.as_ref());
        let versions = self.versions(after);
        let Sifted { diff, drift, findings } = self.sift(outcome.as_ref(), &versions, detail, reused);
        let mut resource = Resource { diff, drift, findings, ..header(self.plan, self.change, &self.plans.secrets) };
        if let Some(outcome) = outcome.as_ref().filter(|outcome| outcome.action == Action::Update) {
            resource.action = if outcome.after == *self.before && self.planned != self.before {
                Action::NoOp
            } else {
                Action::Update
            };
        }
        if resource.action.is_replace() {
            resource.forced_by = self.forced_by();
            let causes: Vec<String> = resource.forced_by.iter().map(code).collect();
            resource
                .details
                .extend((!causes.is_empty()).then(|| format!("The replacement is forced by {}.", some_of(&causes, 8))));
        }
        self.judge(&mut resource);
        if resource.action == Action::Update && outcome.is_none() && detail > Detail::Statuses {
            resource.printed = self.differ(after, detail).printed(self.before, after);
            resource.reconciliation =
                resource.printed.and_then(|printed| verdict::reconciliation(printed, &resource.diff));
        }
        resource.headline = verdict::headline(&resource);
        versions.inspect(&mut resource, detail);
        self.explain_rules(
            &mut resource,
            outcome.as_ref(),
            detail > Detail::Statuses && versions.may_have_second_author(),
        );
        if detail > Detail::Statuses {
            versions.annotate(&mut resource.diff);
        }
        resource.findings.order_by_key(|finding| finding.severity);
        resource
    }

    fn judge(&self, resource: &mut Resource) {
        resource.verdict = verdict::verdict(resource.action, &resource.diff);
        if resource.action != Action::Read {
            resource.counts = Counts::of(&resource.diff);
        }

        if self.change.deferred.is_some() {
            resource.verdict = Verdict::Unknown;
        } else if resource.action == Action::Update
            && resource.verdict > Verdict::Unknown
            && self.plan.is_blotted(self.change)
        {
            resource.verdict = Verdict::Unknown;
            resource.details.push("Some of its text was lost on the way, so a real change may be hidden.".to_owned());
        } else if resource.action == Action::Update && resource.counts == Counts::default() {
            resource
                .details
                .push("Terraform plans an update, but no value differs. A write-only attribute may change.".to_owned());
        }
    }

    pub fn trees(&self, lens: Lens) -> [Vec<Node>; 2] {
        let (outcome, detail) = (self.outcome(), if lens.reveal { Detail::Revealed } else { Detail::Full });
        let versions = self.versions(self.after(outcome.as_ref()));
        let Sifted { mut diff, drift, .. } = self.sift(outcome.as_ref(), &versions, detail, Vec::new());
        if lens.as_printed {
            diff = self.differ(self.planned, detail).as_printed(self.before, self.planned, diff);
        }
        versions.annotate(&mut diff);
        [diff, drift]
    }

    pub fn trace(&self, request: &Request) -> Vec<Trace> {
        let outcome = self.outcome();
        let traces = self.versions(self.after(outcome.as_ref())).trace(request);
        traces
            .into_iter()
            .map(|trace| Trace { address: safe_address(&self.change.address, &self.plans.secrets), ..trace })
            .collect()
    }
}

fn prune_unchanged(nodes: &mut Vec<Node>) {
    nodes.retain(|node| node.status != Status::Unchanged || node.moved);
    nodes.iter_mut().for_each(|node| prune_unchanged(&mut node.children));
}
