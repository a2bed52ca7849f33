//! What a plan makes worse: data lost, a guard removed, a door opened, access widened.
//!
//! Which types and attributes are which is in `data/dangers.txt`.

mod data_loss;
mod directive;
mod exposure;
mod firewall;
mod grants;
mod guards;
mod policies;

pub(super) use firewall::port_ranges;

use super::conclusions::Conclusions;
use super::interface::Analysis;
use super::subject::Subject;
use crate::model::{Action, Finding, Sides, Trees, address};
use directive::{Directive, Scope};

pub(crate) const DATA_LOSS: &str = "data-loss";
pub(crate) const GUARD_REMOVED: &str = "guard-removed";
pub(crate) const OPENED: &str = "opened-to-internet";
pub(crate) const WIDENED: &str = "access-widened";

pub(super) struct Dangers;

impl Analysis for Dangers {
    fn resource(&self, subject: &Subject, _trees: &Trees, out: &mut Conclusions) {
        let is_applied = subject.action.is_replace()
            || matches!(
                subject.action,
                Action::Create | Action::Update | Action::Delete
            );
        if !is_applied
            || subject.context.plan.has_partial_values()
                && !subject.action.is_destructive()
                && subject.action != Action::Create
            || subject.change.output.is_some()
            || !address::is_managed(&subject.change.address)
        {
            return;
        }
        let directives = directive::of(&subject.change.resource_type);
        out.findings.extend(data_loss::find(subject, &directives));
        for directive in &directives {
            let documents = subject
                .values
                .map(|side| side.get(directive.document?).document());
            let scopes = Sides::from_fn(|side| {
                Scope::of(
                    documents[side]
                        .as_ref()
                        .map_or(subject.values[side], |it| &it.value),
                )
            });
            out.findings.extend(judge(directive, subject, scopes));
        }
    }
}

fn judge(directive: &Directive, subject: &Subject, scopes: Sides<Scope>) -> Vec<Finding> {
    let exists = subject.values.map(|side| side.is_object());
    match directive.kind {
        "protects" if subject.action == Action::Delete => {
            Vec::from_iter(guards::deleted(directive, scopes.before))
        }
        "guard" | "lapse" if exists.both() => Vec::from_iter(guards::turned_off(directive, scopes)),
        "retention" | "retention-or-ever" if exists.both() => {
            Vec::from_iter(guards::shortened(directive, scopes))
        }
        "tls" if exists.both() => Vec::from_iter(guards::older_tls(directive, scopes)),
        "public" if exists.after => Vec::from_iter(exposure::made_public(directive, scopes)),
        "public-by-edit" | "private" if exists.both() => {
            Vec::from_iter(exposure::made_public(directive, scopes))
        }
        "inbound" if exists.both() || (exists.after && directive.option("by-edit").is_none()) => {
            firewall::opened(directive, scopes)
        }
        "grant" if exists.after => Vec::from_iter(grants::widened(directive, scopes)),
        "policy" if exists.after => policies::widened(directive, scopes, subject.context.secrets),
        _ => Vec::new(),
    }
}
