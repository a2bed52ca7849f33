//! What forces a replace, and whether it had to.

use super::conclusions::Conclusions;
use super::interface::Analysis;
use super::subject::Subject;
use super::unexplained::doubt_recomputed;
use crate::model::words::{code, some_of};
use crate::model::{
    BlockRef, DiffNode, Finding, Note, Reason, Severity, Shape, Status, Step, Trees,
};

pub(super) struct Replace;

impl Analysis for Replace {
    fn mark(&self, subject: &Subject, trees: &mut Trees) {
        if !subject.action.is_replace() {
            return;
        }
        for path in &subject.replace_paths {
            mark_forcing(&mut trees.diff, &path.0);
        }
        for node in &mut trees.diff {
            doubt_recomputed(node, true);
        }
    }

    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        if subject.forced_by.is_empty() {
            return;
        }
        out.forced_by.clone_from(&subject.forced_by);
        let causes: Vec<String> = subject.forced_by.iter().map(code).collect();
        out.details.push(format!(
            "The replacement is forced by {}.",
            some_of(&causes, 8)
        ));

        let reasons = subject
            .replace_paths
            .iter()
            .map(|path| spurious_reason(&trees.diff, &path.0));
        // `None` sorts first, so one real cause leaves no reason.
        let Some(reason) = reasons.min().flatten() else {
            return;
        };
        let message = format!(
            "This replacement is avoidable. It is forced only by {}, where {}.",
            some_of(&causes, 5),
            reason.explanation()
        );
        let cure = "Write the value exactly as the state has it, or ignore the attribute.";
        let blocks = subject
            .replace_paths
            .iter()
            .map(|path| BlockRef::new(path.root(), ""))
            .collect();
        out.findings.push(Finding {
            blocks,
            ..Finding::new("avoidable-replace", Severity::Warning, message, cure)
        });
    }
}

/// The position of the differing node that the first step leads to, and the steps inside that.
fn follow<'p>(nodes: &[DiffNode], steps: &'p [Step]) -> Option<(usize, &'p [Step])> {
    let (step, rest) = steps.split_first()?;
    let position = nodes
        .iter()
        .position(|node| node.is_at(step) && node.status != Status::Unchanged)?;
    let skips_index = nodes[position].shape == Shape::OnlyInList;
    Some((
        position,
        if skips_index {
            rest.get(1..).unwrap_or_default()
        } else {
            rest
        },
    ))
}

/// Marks the deepest node on the path. Returns whether there was one.
fn mark_forcing(nodes: &mut [DiffNode], steps: &[Step]) -> bool {
    let Some((position, rest)) = follow(nodes, steps) else {
        return false;
    };
    let node = &mut nodes[position];
    let is_spurious = node.status == Status::Spurious;
    if !mark_forcing(&mut node.children, rest) {
        node.forces_replace = true;
        // What the provider fills in again may come out as anything.
        if let Some(reason) =
            innermost_reason(node).filter(|reason| is_spurious && *reason != Reason::Recomputed)
        {
            node.note = Some(Note::Though(reason));
        }
    }
    if is_spurious {
        (node.status, node.reason) = (Status::Changed, None);
    }
    true
}

/// Why the difference on that path would mean nothing, if it forced no replace.
fn spurious_reason(nodes: &[DiffNode], steps: &[Step]) -> Option<Reason> {
    let (position, rest) = follow(nodes, steps)?;
    match nodes[position].note {
        Some(Note::Though(reason)) => Some(reason),
        _ => spurious_reason(&nodes[position].children, rest),
    }
}

fn innermost_reason(node: &DiffNode) -> Option<Reason> {
    node.children
        .iter()
        .filter_map(innermost_reason)
        .chain(node.reason)
        .min_by_key(|reason| (*reason == Reason::Recomputed, *reason))
}
