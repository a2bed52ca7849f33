//! What will make an apply fail, or not do what was meant. `docs/checks.md` has the sources.
//!
//! Each check runs on both versions, so a fault that was already there is told from a new one.

mod advice;
mod azure;
mod limits;
mod provider;
mod scaling;
mod transitions;

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::changes::Changes;
use super::gateway::{Block, Gateway};
use crate::order::Order;
use crate::report::{Action, BlockRef, Finding, Severity};
use crate::value::hash;

/// Instances that a message spells out.
const MOST_INSTANCES: usize = 4;
/// Blocks that a finding lists.
const MOST_BLOCKS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Judge {
    /// The provider refuses it, in block types that the plan changes.
    Provider,
    Azure,
    /// Azure probably refuses it, but no source says so.
    Unconfirmed,
    /// The apply passes.
    Advice,
    /// The apply passes, and it is worth a word only when the plan brings it about.
    Remark,
}

struct Check {
    code: &'static str,
    judge: Judge,
    /// Completes "The apply will fail: …".
    problem: &'static str,
    cure: &'static str,
}

struct Fault {
    check: &'static Check,
    /// The same for this fault in the other version.
    identity: u64,
    blocks: Vec<BlockRef>,
    instance: String,
}

#[derive(Default)]
struct Faults(Vec<Fault>);

impl Faults {
    fn add(&mut self, check: &'static Check, identity: impl Hash, blocks: Vec<BlockRef>, instance: String) {
        self.0.push(Fault { check, identity: hash((check.code, identity)), blocks, instance });
    }

    /// A fault of one block, or between several.
    fn at(&mut self, check: &'static Check, blocks: &[&Block]) {
        let mut mentions: Vec<String> = blocks.iter().map(|block| block.mention()).collect();
        mentions.order();
        let identity = blocks.iter().fold(0_u64, |sum, block| sum.wrapping_add(block.identity()));
        self.add(
            check,
            identity,
            blocks.iter().map(|block| block.reference()).collect(),
            crate::words::some_of(&mentions, 3),
        );
    }

    /// A fault of the gateway's own attributes.
    fn in_attributes(&mut self, check: &'static Check, names: &[&str], instance: String) {
        self.add(check, names, names.iter().map(|name| BlockRef::new(name, "")).collect(), instance);
    }

    /// Those after, and those before as far as any of their kind remains.
    fn of([before, after]: &[Gateway; 2]) -> [Self; 2] {
        let (mut earlier, mut faults) = (Self::default(), Self::default());
        let finders = [azure::find, provider::find, scaling::find, limits::find, advice::find];
        for find in finders.into_iter().filter(|_| after.value.is_object()) {
            let so_far = faults.0.len();
            find(after, &mut faults);
            if faults.0.len() > so_far && before.value.is_object() {
                find(before, &mut earlier);
            }
        }
        [earlier, faults]
    }
}

/// The groups of two or more items that share a key, in the order of their first items.
fn sharing<K: Hash + Eq, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<Vec<T>> {
    let (mut positions, mut groups) = (HashMap::default(), Vec::<Vec<T>>::new());
    for (key, item) in items {
        let position = *positions.entry(key).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

pub(super) fn findings(gateways: &[Gateway; 2], changes: &Changes, forced_by: &[String]) -> Vec<Finding> {
    let [Faults(earlier), Faults(faults)] = Faults::of(gateways);
    let earlier: HashSet<u64> = earlier.iter().map(|fault| fault.identity).collect();
    let is_applied =
        changes.action == Action::Update || changes.action == Action::Create || changes.action.is_replace();
    let mut groups: Vec<(&Check, Severity, bool, Vec<Fault>)> = Vec::new();
    for fault in faults {
        let is_old = earlier.contains(&fault.identity);
        let is_sent = is_applied && (!is_old || fault.blocks.iter().any(|block| changes.touches(&block.block_type)));
        let severity = match fault.check.judge {
            Judge::Provider | Judge::Azure if is_sent => Severity::Error,
            Judge::Provider => continue,
            Judge::Remark if is_old => continue,
            Judge::Remark => Severity::Info,
            Judge::Advice if is_old => Severity::Info,
            Judge::Azure | Judge::Unconfirmed | Judge::Advice => Severity::Warning,
        };
        match groups
            .iter_mut()
            .find(|group| std::ptr::eq(group.0, fault.check) && (group.1, group.2) == (severity, is_old))
        {
            Some(group) => group.3.push(fault),
            None => groups.push((fault.check, severity, is_old, vec![fault])),
        }
    }
    let found = groups.into_iter().map(|(check, severity, is_old, faults)| finding(check, severity, is_old, faults));
    transitions::findings(gateways, changes, forced_by).into_iter().chain(found).collect()
}

fn finding(check: &Check, severity: Severity, is_old: bool, faults: Vec<Fault>) -> Finding {
    let lead = match (check.judge, severity, is_old) {
        (_, Severity::Error, false) => "The apply will fail",
        (_, Severity::Error, true) => "Already so before this plan, and the apply will fail",
        (_, _, true) => "Already so before this plan",
        (Judge::Unconfirmed, ..) => "Azure may refuse this (not confirmed)",
        _ => "After this plan",
    };
    let mut instances: Vec<&str> = faults.iter().map(|fault| &*fault.instance).collect();
    instances.order();
    instances.dedup();
    let more =
        instances.len().checked_sub(MOST_INSTANCES).filter(|more| *more > 0).map(|more| format!("; and {more} more"));
    instances.truncate(MOST_INSTANCES);
    let message = format!("{lead}: {} ({}{}).", check.problem, instances.join("; "), more.unwrap_or_default());
    let mut blocks: Vec<BlockRef> = faults.into_iter().flat_map(|fault| fault.blocks).collect();
    blocks.order();
    blocks.dedup();
    blocks.truncate(MOST_BLOCKS);
    Finding { blocks, preexisting: is_old, ..Finding::new(check.code, severity, message, check.cure) }
}

/// Declares checks as `NAME: "code", Judge, "problem", "cure";`.
macro_rules! checks {
    ($($name:ident: $code:literal, $judge:ident, $problem:literal, $cure:literal;)*) => {
        $(static $name: super::Check = super::Check { code: $code, judge: super::Judge::$judge, problem: $problem, cure: $cure };)*
    };
}
use checks;
