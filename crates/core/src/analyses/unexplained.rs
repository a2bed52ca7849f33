//! Why Terraform plans an update in which no input differs.

use super::interface::Analysis;
use super::subject::Subject;
use crate::model::{Action, DiffNode, Name, Reason, Status, Trees};

pub(super) struct UnexplainedUpdate;

impl Analysis for UnexplainedUpdate {
    fn mark(&self, subject: &Subject, trees: &mut Trees) {
        if subject.action == Action::Update && is_only_recomputed(&trees.diff) {
            for node in &mut trees.diff {
                doubt_recomputed(node, false);
            }
        }
        if subject.what_if.is_none() {
            for name in &subject.versions.marks_changed {
                mark_sensitivity(&mut trees.diff, name);
            }
        }
    }
}

fn mark_sensitivity(diff: &mut Vec<DiffNode>, name: &str) {
    let position = diff
        .iter()
        .position(|node| node.name.is(name))
        .unwrap_or_else(|| {
            diff.push(DiffNode::default().named(Name::Own(name.to_owned())));
            diff.len() - 1
        });
    let node = &mut diff[position];
    node.planned = Some(Status::Unchanged);
    node.status = Status::Spurious;
    node.reason = Some(Reason::SensitivityOnly);
}

/// Whether nothing differs but what the provider fills in again.
fn is_only_recomputed(diff: &[DiffNode]) -> bool {
    let explains = |node: &DiffNode| {
        node.status != Status::Unchanged
            && !matches!(
                node.reason,
                Some(Reason::Recomputed | Reason::SpuriousParts)
            )
    };
    !diff.iter().any(|node| node.any(&explains))
}

/// What the provider fills in again is unknown where the object is new, or nothing else explains
/// the update. A named block's ids follow from its name, so a replace may spare them.
pub(super) fn doubt_recomputed(node: &mut DiffNode, spares_ids: bool) {
    let is_id = |node: &DiffNode| {
        node.name
            .text()
            .is_some_and(|name| name == "id" || name.ends_with("_id"))
    };
    for part in &mut node.children {
        if spares_ids && node.shape.is_block_type() {
            for attribute in part
                .children
                .iter_mut()
                .filter(|attribute| !is_id(attribute))
            {
                doubt_recomputed(attribute, spares_ids);
            }
            resettle(part);
        } else {
            doubt_recomputed(part, spares_ids);
        }
    }
    resettle(node);
}

fn resettle(node: &mut DiffNode) {
    match node.reason {
        Some(Reason::Recomputed) => (node.status, node.reason) = (Status::Unknown, None),
        Some(Reason::SpuriousParts | Reason::Order)
            if node.children.iter().any(|part| part.status.matters()) =>
        {
            node.settle();
        }
        _ => {}
    }
}
