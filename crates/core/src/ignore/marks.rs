//! Keeps what a list ignores in the tree, marked with its rule.

use foldhash::HashMap;

use super::Rules;
use crate::order::Order;
use crate::plan::Step;
use crate::report::{Node, Origin, Shape, Status};
use crate::words::code;

/// The rules that may apply at a node, each with the steps that it has left.
struct Candidates<'r>(Vec<(&'r str, &'r [Step])>);

impl<'r> Candidates<'r> {
    fn of(rules: &'r Rules) -> Self {
        let listed = rules.rules.iter().filter_map(|rule| Some((&*rule.text, &rule.path.as_ref()?.0[..])));
        Self(rules.all.then_some(("all", &[][..])).into_iter().chain(listed).collect())
    }

    fn at(&self, node: &Node) -> Self {
        let advance = |&(text, steps): &(&'r str, &'r [Step])| {
            let rest = match steps.split_first() {
                None => steps,
                Some((Step::Index(index), rest)) if node.index.contains(&(*index).try_into().ok()) => rest,
                Some((step, rest))
                    if step.name() == Some(&node.name) || (node.name_masked && step.name().is_some()) =>
                {
                    rest
                }
                Some(_) => return None,
            };
            Some((text, if node.shape == Shape::OnlyInList { rest.get(1..).unwrap_or_default() } else { rest }))
        };
        Self(self.0.iter().filter_map(advance).collect())
    }

    fn covering(&self) -> Option<&'r str> {
        self.0.iter().find(|(_, steps)| steps.is_empty()).map(|(text, _)| *text)
    }
}

/// Adds to `remaining`, the diff with the rules applied, what only `planned` has. Every difference
/// in `remaining` stays as it is.
pub(crate) fn mark_ignored(remaining: &mut Vec<Node>, planned: Vec<Node>, rules: &Rules) {
    merge(remaining, planned, &Candidates::of(rules));
    remaining.order_by(|a, b| a.name.cmp(&b.name));
}

fn merge(remaining: &mut Vec<Node>, planned: Vec<Node>, rules: &Candidates) -> bool {
    let positions: HashMap<String, usize> =
        remaining.iter().enumerate().map(|(at, node)| (node.name.clone(), at)).collect();
    let mut marked = false;
    for mut node in planned.into_iter().filter(|node| node.status != Status::Unchanged || node.moved) {
        let rules = rules.at(&node);
        let position = positions.get(&node.name).copied();
        match position.map(|at| &mut remaining[at]) {
            Some(left) if left.status != Status::Unchanged || left.moved => {
                if merge(&mut left.children, node.children, &rules) {
                    marked = true;
                    if left.sides() == [true; 2] {
                        left.settle();
                    }
                }
            }
            // A block without a name may have got another number.
            _ if rules.0.is_empty() && node.name.starts_with('#') => {}
            left => {
                marked = true;
                ignore(&mut node, &rules);
                match left {
                    Some(left) => *left = node,
                    None => remaining.push(node),
                }
            }
        }
    }
    marked
}

fn ignore(node: &mut Node, rules: &Candidates) {
    if node.status == Status::Unchanged && !node.moved {
        return;
    }
    node.planned = node.planned.or(Some(node.status));
    node.status = Status::Ignored;
    node.rule = rules.covering().map(str::to_owned);
    (node.moved, node.forces_replace) = (false, false);
    node.children.iter_mut().for_each(|child| ignore(child, &rules.at(child)));
}

/// Says which rule in force keeps each outside change.
pub(crate) fn note_kept(drift: &mut [Node], in_force: &Rules) {
    fn visit(node: &mut Node, rules: &Candidates) {
        let rules = rules.at(node);
        if let Some(rule) = rules.covering().filter(|_| node.origin == Some(Origin::Kept)) {
            node.note = Some(format!("{} is in force", code(rule)));
        } else if !rules.0.is_empty() {
            node.children.iter_mut().for_each(|child| visit(child, &rules));
        }
    }
    drift.iter_mut().for_each(|node| visit(node, &Candidates::of(in_force)));
}
