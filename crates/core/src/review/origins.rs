//! Whose change it is. Three versions tell: the last saved state, the refreshed one, and the plan.
//!
//! ```text
//! saved  refreshed  planned
//!   a        a         b      the user's own edit
//!   a        b         a      undoes an outside change
//!   a        b         c      both
//!   a        b         b      an outside change that is kept
//! ```

use foldhash::HashMap;

use crate::report::{Node, Origin, Shape};

fn by_name(nodes: &[Node]) -> HashMap<&str, &Node> {
    nodes.iter().filter(|node| node.status.matters() || node.moved).map(|node| (&*node.name, node)).collect()
}

/// Whether the parts of this node can be matched with those of its counterparts by name.
fn is_divisible(node: &Node, counterparts: &[Option<&Node>]) -> bool {
    let has_named_parts =
        |node: &Node| !node.children.is_empty() && !node.children.iter().any(|part| part.name.starts_with('#'));
    node.is_group() && has_named_parts(node) && counterparts.iter().flatten().all(|other| has_named_parts(other))
}

fn parts(node: Option<&Node>) -> &[Node] {
    node.map_or(&[], |node| &node.children)
}

/// A block takes the origin that all its changed attributes share.
fn share(block: &mut Node) {
    let mut origins = block.children.iter().filter(|part| part.status.is_real() || part.moved).map(|part| part.origin);
    let first = origins.next().flatten();
    block.origin = first.filter(|_| block.shape == Shape::Block && origins.all(|origin| origin == first));
}

/// `drift` is saved against refreshed, and `net` is saved against planned.
pub(super) fn mark_changes(diff: &mut [Node], drift: &[Node], net: &[Node]) {
    let (drift, net) = (by_name(drift), by_name(net));
    for node in diff.iter_mut().filter(|node| node.status.is_real() || node.moved) {
        let (drift, net) = (drift.get(&*node.name).copied(), net.get(&*node.name).copied());
        if node.status.is_real() && is_divisible(node, &[drift, net]) {
            mark_changes(&mut node.children, parts(drift), parts(net));
            share(node);
        } else {
            node.origin = Some(match (drift, net) {
                (None, _) => Origin::Own,
                (Some(_), None) => Origin::UndoesDrift,
                (Some(_), Some(_)) => Origin::Both,
            });
        }
    }
}

pub(super) fn mark_drift(drift: &mut [Node], diff: &[Node]) {
    let diff = by_name(diff);
    for node in drift.iter_mut().filter(|node| node.status.is_real() || node.moved) {
        let planned = diff.get(&*node.name).copied();
        if node.status.is_real() && is_divisible(node, &[planned]) {
            mark_drift(&mut node.children, parts(planned));
            share(node);
        } else {
            node.origin = Some(if planned.is_some() { Origin::Undone } else { Origin::Kept });
        }
    }
}
