//! A review against an earlier one: what is new, different, the same, or gone.

use foldhash::{HashMap, HashSet};

use crate::model::words::MASKED;
use crate::report::{Action, Node, Resource, Shown, Since, Status};

/// A resource or output that its plan changes.
pub(super) struct Changed {
    /// Its number in the review.
    pub index: usize,
    pub resource: Resource,
    /// Of its address and its edit, secrets included. None unless all its values were at hand.
    pub digest: Option<u64>,
}

/// One side of a comparison.
pub(super) struct Changes<'c> {
    /// The names of the plans.
    pub plans: Vec<&'c str>,
    pub changed: Vec<Changed>,
}

pub(super) struct Comparison {
    /// By the numbers of the later review.
    pub marks: HashMap<usize, Since>,
    /// The numbers, earlier and later, of each change that is the same.
    pub same: Vec<(usize, usize)>,
    /// The addresses whose changes have left.
    pub gone: Vec<String>,
}

#[derive(PartialEq, Eq, Hash)]
struct Identity<'r> {
    plan: Option<&'r str>,
    address: &'r str,
    deposed: Option<&'r str>,
}

impl Changes<'_> {
    /// Plans are named after their files, and the two sides may lie in different folders.
    fn identities(&self, with_plans: bool) -> Vec<Identity<'_>> {
        let folder = shared_folder(&self.plans);
        let resources = self.changed.iter().map(|it| &it.resource);
        let identities = resources.map(|resource| Identity {
            plan: resource.plan.strip_prefix(folder).filter(|_| with_plans),
            address: &resource.address,
            deposed: resource.deposed.as_deref(),
        });
        identities.collect()
    }
}

/// The longest path that all the plans' names start with.
fn shared_folder<'n>(plans: &[&'n str]) -> &'n str {
    let first = plans.first().copied().unwrap_or_default();
    let mut folders = first
        .rmatch_indices(['/', '\\'])
        .map(|(at, _)| &first[..=at]);
    let is_shared = |folder: &&str| plans.iter().all(|plan| plan.starts_with(folder));
    folders.find(is_shared).unwrap_or_default()
}

pub(super) fn compare(now: &Changes, earlier: &Changes) -> Comparison {
    let with_plans = now.plans.len() > 1 || earlier.plans.len() > 1;
    let old_identities = earlier.identities(with_plans);
    let mut candidates: HashMap<&Identity, Vec<&Changed>> = HashMap::default();
    for (identity, old) in old_identities.iter().zip(&earlier.changed) {
        candidates.entry(identity).or_default().push(old);
    }
    let (mut marks, mut met) = (HashMap::default(), HashSet::default());
    let mut same = Vec::new();
    for (identity, change) in now.identities(with_plans).into_iter().zip(&now.changed) {
        let found = candidates.get(&identity).map(Vec::as_slice);
        let is_first = met.insert(identity);
        let mark = match found {
            None => Since::New,
            Some([old]) if is_first && is_same(change, old) => {
                same.push((old.index, change.index));
                Since::Same
            }
            Some(_) => Since::Different,
        };
        marks.insert(change.index, mark);
    }
    let gone = old_identities.iter().filter(|it| !met.contains(it));
    Comparison {
        marks,
        same,
        gone: gone.map(|it| it.address.to_owned()).collect(),
    }
}

fn is_same(now: &Changed, earlier: &Changed) -> bool {
    let digests = now.digest.zip(earlier.digest);
    let (now, earlier) = (&now.resource, &earlier.resource);
    if now.action != earlier.action
        || now.previous_address != earlier.previous_address
        || now.deferred != earlier.deferred
    {
        return false;
    }
    match digests {
        Some((now, earlier)) => now == earlier,
        // A masked key can make two addresses alike.
        None if now.address.contains(MASKED) => false,
        None => now.action == Action::Delete || show_same_edit(&now.diff, &earlier.diff),
    }
}

/// What is masked cannot be compared, so it is never the same.
fn show_same_edit(now: &[Node], earlier: &[Node]) -> bool {
    let matters = |node: &&Node| node.status.matters() || node.moved;
    let is_same = |(now, earlier): (&Node, &Node)| {
        let is_masked = now.name_masked || now.values().into_iter().flatten().any(holds_masked);
        !is_masked
            && (&now.name, now.status, now.moved) == (&earlier.name, earlier.status, earlier.moved)
            && (!now.moved || now.index == earlier.index)
            && (now.status == Status::Unknown || now.values() == earlier.values())
            && show_same_edit(&now.children, &earlier.children)
    };
    let [now, earlier] = [now, earlier].map(|nodes| nodes.iter().filter(matters));
    now.clone().count() == earlier.clone().count() && now.zip(earlier).all(is_same)
}

fn holds_masked(value: &Shown) -> bool {
    match value {
        Shown::Masked => true,
        Shown::Literal(collection) => collection.contains(MASKED),
        _ => false,
    }
}
