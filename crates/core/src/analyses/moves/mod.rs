//! A delete and a create that are likely one resource under a new address.

mod blocks;
mod likeness;

use foldhash::{HashMap, HashSet};

use super::conclusions::{Amendment, Move, PlanConclusions};
use super::dangers::{DATA_LOSS, OPENED, WIDENED};
use super::interface::Analysis;
use super::subject::WholePlan;
use crate::model::words::code;
use crate::model::{Action, Order, Side, Sides, address};
use likeness::Template;

/// Creates of one type that know different arguments. Each costs a pass over the type's deletes.
const MOST_TEMPLATES: usize = 32;

pub(super) struct Moves;

impl Analysis for Moves {
    fn plan(&self, plan: &WholePlan, out: &mut PlanConclusions) {
        // Text hides secrets, in which two objects may differ.
        if plan.context.plan.has_partial_values() {
            return;
        }
        let changes = &plan.context.plan.changes;
        let mut by_type: HashMap<&str, Sides<Vec<usize>>> = HashMap::default();
        for (index, change) in changes
            .iter()
            .enumerate()
            .filter(|(_, it)| it.output.is_none() && it.deposed.is_none() && it.deferred.is_none())
        {
            match change.action {
                Action::Delete => by_type
                    .entry(&change.resource_type)
                    .or_default()
                    .before
                    .push(index),
                Action::Create => by_type
                    .entry(&change.resource_type)
                    .or_default()
                    .after
                    .push(index),
                _ => {}
            }
        }
        let grouped = out
            .groups
            .iter()
            .flat_map(|members| &plan.facts[members[0]].edited);
        let edited_everywhere: HashSet<&str> = grouped.map(|path| &**path).collect();
        let mut pairs = Vec::new();
        for (resource_type, candidates) in by_type
            .iter()
            .filter(|(_, it)| it.iter().all(|side| !side.is_empty()))
        {
            pairs.extend(pair(plan, resource_type, candidates, &edited_everywhere));
        }
        pairs.order_by_key(|pair| pair.before);

        let shown = |index: usize| plan.context.secrets.safe_address(&changes[index].address);
        for (pair, covering) in pairs.iter().zip(blocks::covering(changes, &pairs)) {
            let Sides {
                before: from,
                after: to,
            } = covering.map(|address| plan.context.secrets.safe_address(address));
            let block = format!("moved {{\n  from = {from}\n  to   = {to}\n}}");
            out.moves.push(Move {
                from: pair.before,
                to: pair.after,
                block,
            });
            let sentence = format!(
                "An equal one is created as {}, so this looks like a rename.",
                code(shown(pair.after))
            );
            out.amend(
                pair.before,
                Amendment::Explain {
                    code: DATA_LOSS,
                    sentence: sentence.clone(),
                },
            );
            out.amend(pair.before, Amendment::Detail(sentence));
            out.amend(
                pair.after,
                Amendment::Detail(format!(
                    "An equal one is deleted as {}, so this looks like a rename.",
                    code(shown(pair.before))
                )),
            );
            // What was open or granted under the old address is no worse under the new one.
            for code in [OPENED, WIDENED] {
                out.amend(pair.after, Amendment::Withdraw { code });
            }
        }
    }
}

/// Deletes before, and creates after.
fn pair(
    plan: &WholePlan,
    resource_type: &str,
    candidates: &Sides<Vec<usize>>,
    may_differ: &HashSet<&str>,
) -> Vec<Sides<usize>> {
    let (changes, schema) = (
        &plan.context.plan.changes,
        plan.context.schemas.of(resource_type),
    );
    let read = |index: usize, side| {
        plan.context
            .plan
            .marked(&changes[index].sides[side])
            .unwrap_or_default()
    };
    // Creates that know the same arguments, and have the same values there, share a bucket.
    let mut templates: Vec<Template> = Vec::new();
    let mut buckets: HashMap<(usize, u64), Sides<Vec<usize>>> = HashMap::default();
    for &index in &candidates.after {
        let created = read(index, Side::After);
        let template = Template::of(&created, &schema.root, may_differ);
        let position = templates
            .iter()
            .position(|known| *known == template)
            .unwrap_or(templates.len());
        if position == MOST_TEMPLATES {
            return Vec::new();
        }
        if let Some(print) = template.fingerprint(&created, &schema.root, may_differ) {
            buckets
                .entry((position, print))
                .or_default()
                .after
                .push(index);
        }
        if position == templates.len() {
            templates.push(template);
        }
    }
    let mut memberships: HashMap<usize, usize> = HashMap::default();
    for &index in &candidates.before {
        let deleted = read(index, Side::Before);
        for (position, template) in templates.iter().enumerate() {
            if let Some(bucket) = template
                .fingerprint(&deleted, &schema.root, may_differ)
                .and_then(|print| buckets.get_mut(&(position, print)))
            {
                bucket.before.push(index);
                *memberships.entry(index).or_default() += 1;
            }
        }
    }

    let mut pairs = Vec::new();
    for bucket in buckets.values() {
        if let ([deleted], [created]) = (&bucket.before[..], &bucket.after[..])
            && memberships[deleted] == 1
        {
            pairs.push(Sides::new(*deleted, *created));
            continue;
        }
        // Twins pair by their place in a renamed module.
        let mut places: HashMap<(Vec<String>, &str), Sides<Vec<usize>>> = HashMap::default();
        for side in Side::BOTH {
            for &index in &bucket[side] {
                let (module, resource) = address::split_module(&changes[index].address);
                places.entry((address::keys(module), resource)).or_default()[side].push(index);
            }
        }
        for twins in places.values() {
            if let ([deleted], [created]) = (&twins.before[..], &twins.after[..]) {
                pairs.push(Sides::new(*deleted, *created));
            }
        }
    }
    let mut uses: HashMap<usize, usize> = HashMap::default();
    for pair in &pairs {
        *uses.entry(pair.before).or_default() += 1;
    }
    pairs.retain(|pair| uses[&pair.before] == 1);
    pairs
}
