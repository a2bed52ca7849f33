//! Identical edits, to be shown once.

use std::hash::{Hash, Hasher};

use foldhash::HashMap;

use super::conclusions::{Conclusions, PlanConclusions};
use super::interface::Analysis;
use super::subject::{Subject, WholePlan};
use crate::model::{Action, DiffNode, Name, Order, Status, Trees, Verdict, digest};

const SMALLEST_GROUP: usize = 3;
/// A rename may differ in this many attributes that a group edits.
const MOST_PATHS: usize = 8;

pub(super) struct Groups;

impl Analysis for Groups {
    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        let is_whole = subject.action == Action::Delete;
        out.facts.edit = if is_whole {
            0
        } else {
            digest_of(&trees.diff, &mut Vec::new(), &mut out.facts.edited)
        };
        let is_plain_update = subject.action == Action::Update
            && subject.change.output.is_none()
            && subject.what_if.is_none();
        // What more there is to say of a resource would be lost in a group.
        let has_more = subject.change.is_import
            || subject.change.previous_address.is_some()
            || subject.change.deferred.is_some();
        out.facts.may_group = is_plain_update
            && out.verdict == Verdict::Real
            && !has_more
            && !subject.context.plan.has_partial_values()
            && !subject.context.plan.has_lost_text(subject.change);
    }

    fn plan(&self, plan: &WholePlan, out: &mut PlanConclusions) {
        let mut by_edit: HashMap<u64, Vec<usize>> = HashMap::default();
        for (index, facts) in plan
            .facts
            .iter()
            .enumerate()
            .filter(|(_, facts)| facts.may_group)
        {
            by_edit.entry(facts.edit).or_default().push(index);
        }
        out.groups = by_edit
            .into_values()
            .filter(|members| members.len() >= SMALLEST_GROUP)
            .collect();
        out.groups
            .order_by_key(|members| (std::cmp::Reverse(members.len()), members[0]));
    }
}

/// Sums over the innermost differences that matter, each with the names that lead to it.
fn digest_of<'d>(nodes: &'d [DiffNode], path: &mut Vec<&'d Name>, edited: &mut Vec<String>) -> u64 {
    let mut sum = 0_u64;
    for node in nodes
        .iter()
        .filter(|node| node.status.matters() || node.moved)
    {
        path.push(&node.name);
        let mut hasher = digest::hasher();
        let is_innermost = node.digest.is_some()
            || !node
                .children
                .iter()
                .any(|child| child.status.matters() || child.moved);
        if is_innermost || node.moved || node.note == Some(crate::model::Note::NoLongerSensitive) {
            // What an unknown value was before is no part of the edit.
            let values = node.digest.filter(|_| node.status != Status::Unknown);
            (
                &*path,
                node.status,
                values,
                node.moved.then_some(node.index),
            )
                .hash(&mut hasher);
            sum = sum.wrapping_add(hasher.finish());
        }
        if !is_innermost {
            sum = sum.wrapping_add(digest_of(&node.children, path, edited));
        } else if edited.len() < MOST_PATHS && node.status.is_real() {
            edited.push(Vec::from_iter(path.iter().map(|name| name.label())).join("."));
        }
        path.pop();
    }
    sum
}
