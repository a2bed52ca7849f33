//! The fewest `moved` blocks that cover some renames: one for a whole module or `for_each`, where that is right.

use foldhash::HashMap;

use crate::input::Change;
use crate::model::{Action, Sides, address};

/// The lengths at which the address can be cut to name a module call, a module instance, a resource or itself.
fn cuts(address: &str) -> Vec<usize> {
    let (module, _) = address::split_module(address);
    let (mut cuts, mut position) = (Vec::new(), 0);
    while position < address.len() {
        let is_module = position < module.len();
        let name_start = position + if is_module { "module.".len() } else { 0 };
        let ends: &[char] = if is_module { &['.', '['] } else { &['['] };
        position = name_start
            + address[name_start..]
                .find(ends)
                .unwrap_or(address.len() - name_start);
        cuts.push(position);
        if address[position..].starts_with('[') {
            position += address::keys(&address[position..])
                .first()
                .map_or(1, String::len);
            cuts.push(position);
        }
        position += 1;
    }
    cuts
}

/// For each pair of a delete and a create, the addresses in its block.
pub(super) fn covering<'c>(changes: &'c [Change], pairs: &[Sides<usize>]) -> Vec<Sides<&'c str>> {
    if pairs.is_empty() {
        return Vec::new();
    }
    // The one action that everything under each start of an address has, if there is one.
    let mut actions: HashMap<&str, Option<Action>> = HashMap::default();
    for change in changes
        .iter()
        .filter(|change| change.output.is_none() && address::is_managed(&change.address))
    {
        for cut in cuts(&change.address) {
            let action = actions
                .entry(&change.address[..cut])
                .or_insert(Some(change.action));
            action.take_if(|action| *action != change.action);
        }
    }
    let options: Vec<Vec<Sides<&str>>> = pairs
        .iter()
        .map(|pair| starts(pair.map(|index| &*changes[index].address)))
        .collect();
    // How many renames start with each address, and how many of them each block would cover.
    let (mut renames, mut covered) = (
        HashMap::<&str, usize>::default(),
        HashMap::<Sides<&str>, usize>::default(),
    );
    for (pair, options) in pairs.iter().zip(&options) {
        let from = &changes[pair.before].address;
        for cut in cuts(from) {
            *renames.entry(&from[..cut]).or_default() += 1;
        }
        for option in options {
            *covered.entry(*option).or_default() += 1;
        }
    }
    let is_right = |option: &&Sides<&str>| {
        option.map(|start| actions.get(start).copied().flatten())
            == Sides::new(Some(Action::Delete), Some(Action::Create))
            && renames.get(option.before) == covered.get(*option)
    };
    let widest = |(pair, options): (&Sides<usize>, &Vec<Sides<&'c str>>)| {
        options
            .iter()
            .find(is_right)
            .copied()
            .unwrap_or(pair.map(|index| &*changes[index].address))
    };
    pairs.iter().zip(&options).map(widest).collect()
}

/// The starts of two addresses after which both go on alike, shortest first.
fn starts(addresses: Sides<&str>) -> Vec<Sides<&str>> {
    let later_cuts = cuts(addresses.after);
    let mut starts = Vec::new();
    for cut in cuts(addresses.before) {
        let (start, rest) = addresses.before.split_at(cut);
        if let Some(other) = addresses
            .after
            .strip_suffix(rest)
            .filter(|other| later_cuts.contains(&other.len()))
        {
            starts.push(Sides::new(start, other));
        }
    }
    starts
}
