//! A review against an earlier one: what is new, different, the same, or gone.

use foldhash::{HashMap, HashSet};

use crate::report::{Action, Node, Report, Resource, Shown, Since, Status};

/// A report, and for each of its resources and outputs the digest of its edit, if all its values were at hand.
pub(super) struct Compared<'c> {
    pub report: &'c Report,
    pub digests: Vec<Option<u64>>,
}

type Identity<'r> = (&'r str, Option<&'r str>);

fn identity(resource: &Resource) -> Identity<'_> {
    (&resource.address, resource.deposed.as_deref())
}

fn changes(report: &Report) -> impl Iterator<Item = (usize, &Resource)> {
    report
        .all()
        .enumerate()
        .filter(|(_, it)| it.action != Action::NoOp)
}

/// The mark of each resource and output, and the addresses whose changes have left.
pub(super) fn compare(now: &Compared, earlier: &Compared) -> (Vec<Option<Since>>, Vec<String>) {
    // Plans are named after their files, so names count only where there are several.
    let names_count = now.report.plans.len() > 1 || earlier.report.plans.len() > 1;
    let key = |it| (names_count.then(|| plan_name(it)), identity(it));
    let mut candidates: HashMap<_, Vec<(usize, &Resource)>> = HashMap::default();
    for (index, resource) in changes(earlier.report) {
        candidates
            .entry(key(resource))
            .or_default()
            .push((index, resource));
    }
    let mut marks = vec![None; now.digests.len()];
    let mut met = HashSet::default();
    for (index, resource) in changes(now.report) {
        let is_first = met.insert(key(resource));
        marks[index] = Some(match candidates.get(&key(resource)).map(Vec::as_slice) {
            None => Since::New,
            // Masked keys can make addresses alike, and then nothing tells which was which.
            Some(&[(old_index, old)])
                if is_first
                    && is_same(
                        resource,
                        old,
                        now.digests[index].zip(earlier.digests[old_index]),
                    ) =>
            {
                Since::Same
            }
            Some(_) => Since::Different,
        });
    }
    let gone = changes(earlier.report).filter(|(_, it)| !met.contains(&key(it)));
    (marks, gone.map(|(_, it)| it.address.clone()).collect())
}

fn plan_name(resource: &Resource) -> &str {
    &resource.plan
}

fn is_same(now: &Resource, earlier: &Resource, digests: Option<(u64, u64)>) -> bool {
    let what = |it: &Resource| (it.action, it.previous_address.clone(), it.deferred);
    what(now) == what(earlier)
        && match digests {
            _ if now.action == Action::Delete => true,
            Some((now, earlier)) => now == earlier,
            None => show_same_edit(&now.diff, &earlier.diff),
        }
}

/// What is masked cannot be compared, so it is never the same.
fn show_same_edit(now: &[Node], earlier: &[Node]) -> bool {
    let matters = |node: &&Node| node.status.matters() || node.moved;
    let is_same = |(now, earlier): (&Node, &Node)| {
        let is_masked = now.name_masked || now.values().contains(&Some(&Shown::Masked));
        !is_masked
            && (&now.name, now.status, now.moved) == (&earlier.name, earlier.status, earlier.moved)
            && (!now.moved || now.index == earlier.index)
            && (now.status == Status::Unknown || now.values() == earlier.values())
            && show_same_edit(&now.children, &earlier.children)
    };
    let [now, earlier] = [now, earlier].map(|nodes| nodes.iter().filter(matters));
    now.clone().count() == earlier.clone().count() && now.zip(earlier).all(is_same)
}
