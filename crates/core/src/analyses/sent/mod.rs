//! Where the provider does not send what the plan shows.
//!
//! [`correct`] works out the values that are really sent, and every analysis reads those. The
//! analysis here then puts back what the plan showed, as spurious.

mod gateway;
mod settings;

use super::conclusions::Conclusions;
use super::gateway::GATEWAY;
use super::interface::Analysis;
use super::subject::Subject;
use crate::input::{Change, Plan};
use crate::model::value::Value;
use crate::model::words::{code, some_of};
use crate::model::{BlockRef, DiffNode, Finding, Note, Reason, Severity, Sides, Status, Trees};
use crate::schema::Schema;

/// The values that an update really sends, where those are not the plan's.
pub(super) fn correct<'v>(
    plan: &Plan,
    change: &Change,
    schema: &Schema,
    values: Sides<&Value<'v>>,
) -> Option<Value<'v>> {
    let mut corrections = settings::corrections(schema, values);
    if change.resource_type == GATEWAY {
        corrections.extend(gateway::corrections(values, &|| plan.expressions(change)));
    }
    corrections.retain(|(name, value)| {
        values
            .after
            .member(name)
            .is_some_and(|planned| planned != value)
    });
    if corrections.is_empty() {
        return None;
    }
    let mut sent = values.after.clone();
    for (name, value) in corrections {
        sent.set_member(name, Some(value));
    }
    Some(sent)
}

pub(super) struct Sent;

impl Analysis for Sent {
    fn mark(&self, subject: &Subject, trees: &mut Trees) {
        let (shown, sent) = (subject.shown_after, subject.values.after);
        if std::ptr::eq(shown, sent) {
            return;
        }
        let is_corrected = |name: &str| shown.get(name) != sent.get(name);
        let as_shown = subject
            .differ(shown, subject.detail)
            .only(&is_corrected)
            .resource(subject.values.before, shown);
        merge(&mut trees.diff, as_shown, &|node| {
            node.name.text().is_some_and(is_corrected)
        });
    }

    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        if subject.gateways.is_none() {
            return;
        }
        let is_lost = |node: &DiffNode| {
            node.reason == Some(Reason::NeverSent) && node.planned.is_some_and(Status::is_real)
        };
        let tops = trees.diff.iter().filter(|top| top.any(&is_lost));
        let blocks: Vec<BlockRef> = tops
            .map(|top| BlockRef::new(&top.name.label(), ""))
            .collect();
        if !blocks.is_empty() {
            let names: Vec<String> = blocks.iter().map(code).collect();
            let message = format!(
                "The plan shows an edit in {} that the provider never sends. The gateway stays as it is there, and the edit comes back in every plan.",
                some_of(&names, 4)
            );
            let cure = "A TLS version and ciphers need a `Custom` or `CustomV2` policy, and a policy's name needs `Predefined`. A rewrite's `components` keeps the other part out. An identity must be removed in Azure.";
            out.findings.push(Finding {
                blocks,
                ..Finding::new("never-sent", Severity::Warning, message, cure)
            });
        }
    }
}

/// `is_corrected` says which of the sent nodes `shown` tells about.
fn merge(
    sent: &mut Vec<DiffNode>,
    mut shown: Vec<DiffNode>,
    is_corrected: &dyn Fn(&DiffNode) -> bool,
) {
    shown.retain(DiffNode::differs);
    for node in sent
        .iter_mut()
        .filter(|node| node.differs() && is_corrected(node))
    {
        let counterpart = shown
            .iter()
            .position(|other| other.name == node.name)
            .map(|position| shown.remove(position));
        let is_as_shown = counterpart
            .as_ref()
            .is_some_and(|other| other.status.matters() && other.values == node.values);
        if !node.children.is_empty() {
            merge(
                &mut node.children,
                counterpart.map(|other| other.children).unwrap_or_default(),
                &|_| true,
            );
        } else if node.status.is_real() && !is_as_shown {
            node.note = Some(Note::SentOtherwise);
        }
    }
    for mut node in shown {
        node.excuse_whole(Reason::NeverSent);
        match sent.iter_mut().find(|other| other.name == node.name) {
            Some(unchanged) => *unchanged = node,
            None => sent.push(node),
        }
    }
}
