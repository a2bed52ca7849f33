//! What forces a replace, and whether it had to.

use crate::plan::{Path, Step};
use crate::report::{BlockRef, Finding, Node, Reason, Severity, Shape, Status};
use crate::words::{code, some_of};

/// Marks what forces the replace. Returns a finding if only spurious differences do.
pub(super) fn mark(diff: &mut [Node], paths: &[Path], shown_paths: &[String]) -> Option<Finding> {
    let reasons: Vec<Option<Reason>> = paths.iter().map(|path| force(diff, &path.0)).collect();
    diff.iter_mut().for_each(|node| doubt_recomputed(node, true));
    let reason = reasons.into_iter().collect::<Option<Vec<Reason>>>()?.into_iter().min()?;
    let causes: Vec<String> = shown_paths.iter().map(code).collect();
    let message = format!(
        "This replacement is avoidable. It is forced only by {}, where {}.",
        some_of(&causes, 5),
        reason.explanation()
    );
    let cure = "Write the value exactly as the state has it, or ignore the attribute.";
    let blocks = paths.iter().map(|path| BlockRef::new(path.root(), "")).collect();
    Some(Finding { blocks, ..Finding::new("avoidable-replace", Severity::Warning, message, cure) })
}

/// Marks the deepest node on the path. Returns why it was spurious, if it was.
fn force(nodes: &mut [Node], steps: &[Step]) -> Option<Reason> {
    let (step, rest) = steps.split_first()?;
    let node = nodes.iter_mut().find(|node| is_at(node, step))?;
    let rest = if node.shape == Shape::OnlyInList { rest.get(1..).unwrap_or_default() } else { rest };
    let is_spurious = node.status == Status::Spurious;
    let reason = if rest.first().is_some_and(|step| node.children.iter().any(|part| is_at(part, step))) {
        force(&mut node.children, rest)
    } else {
        node.forces_replace = true;
        // What the provider fills in again may come out as anything.
        let reason = innermost_reason(node).filter(|reason| is_spurious && *reason != Reason::Recomputed);
        node.note = reason.map(|reason| format!("though {}", reason.explanation())).or(node.note.take());
        reason
    };
    if is_spurious {
        (node.status, node.reason) = (Status::Changed, None);
    }
    reason
}

fn is_at(node: &Node, step: &Step) -> bool {
    let is_named = match step {
        Step::Index(index) => node.index.contains(&u32::try_from(*index).ok()),
        _ => step.name() == Some(&node.name),
    };
    is_named && node.status != Status::Unchanged
}

fn innermost_reason(node: &Node) -> Option<Reason> {
    node.children
        .iter()
        .filter_map(innermost_reason)
        .chain(node.reason)
        .min_by_key(|reason| (*reason == Reason::Recomputed, *reason))
}

/// What the provider fills in again is unknown where the object is new, or nothing else explains
/// the update. A named block's ids follow from its name, so a replace may spare them.
pub(super) fn doubt_recomputed(node: &mut Node, spares_ids: bool) {
    for part in &mut node.children {
        if !(spares_ids && node.shape.is_block_type()) {
            doubt_recomputed(part, spares_ids);
            continue;
        }
        let others = part.children.iter_mut().filter(|it| it.name != "id" && !it.name.ends_with("_id"));
        others.for_each(|it| doubt_recomputed(it, spares_ids));
        resettle(part);
    }
    resettle(node);
}

fn resettle(node: &mut Node) {
    match node.reason {
        Some(Reason::Recomputed) => (node.status, node.reason) = (Status::Unknown, None),
        Some(Reason::SpuriousParts | Reason::Order) if node.children.iter().any(|part| part.status.matters()) => {
            node.settle();
        }
        _ => {}
    }
}
