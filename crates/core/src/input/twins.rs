//! One plan that was given in several forms. Plans count as one only if their values agree: the
//! plans of two environments often have the same addresses and actions.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::plan::{Change, Form, Plan, RawSide};
use crate::model::value::{Value, hash};
use crate::model::words::code;
use crate::model::{Action, distinct};

/// Twins come in the same order, so the search can stop early and stay linear.
const MOST_CANDIDATES: usize = 64;

/// Keeps the fullest form of each plan.
pub(crate) fn without_twins(plans: Vec<Plan>) -> Vec<Plan> {
    if plans.iter().all(|plan| plan.form == Form::Json) {
        return plans;
    }
    let originals = originals(&plans);
    let mut plans: Vec<Option<Plan>> = plans.into_iter().map(Some).collect();
    for (twin, original) in originals {
        if let Some(twin) = plans[twin].take()
            && let Some(original) = &mut plans[original]
        {
            absorb(original, twin);
        }
    }
    plans.into_iter().flatten().collect()
}

/// The position of each twin, with that of the plan that is kept for it.
fn originals(plans: &[Plan]) -> Vec<(usize, usize)> {
    let outlines: Vec<u64> = plans.iter().map(outline).collect();
    let prints: Vec<OnceCell<Prints>> = plans.iter().map(|_| OnceCell::new()).collect();
    let prints = |at: usize| prints[at].get_or_init(|| Prints::of(&plans[at]));
    let (mut kept, mut pairs) = (Vec::new(), Vec::new());
    for form in [Form::Binary, Form::Json, Form::Text] {
        // A plan has at most one twin in each other form.
        let mut candidates: HashMap<u64, VecDeque<usize>> = HashMap::default();
        for &at in &kept {
            candidates.entry(outlines[at]).or_default().push_back(at);
        }
        // A CI service hands out a step's log alone, and again within its job's.
        let mut printings = HashMap::default();
        for at in (0..plans.len()).filter(|&at| plans[at].form == form) {
            let printing = plans[at]
                .printing
                .as_ref()
                .map(|(time, file)| ((time, prints(at).exact, outlines[at]), file));
            if let Some((printing, file)) = printing
                && let Some(&(original, other_file)) = printings.get(&printing)
                && other_file != file
            {
                pairs.push((at, original));
                continue;
            }
            let candidates = candidates.entry(outlines[at]).or_default();
            let agrees = |&other: &usize| match form {
                Form::Text => prints(at).parts.is_subset(&prints(other).parts),
                _ => prints(at).exact == prints(other).exact,
            };
            let found = candidates.iter().take(MOST_CANDIDATES).position(agrees);
            let original = found.and_then(|position| candidates.remove(position));
            match original {
                Some(original) => pairs.push((at, original)),
                None => kept.push(at),
            }
            printings.extend(
                printing.map(|(printing, file)| (printing, (original.unwrap_or(at), file))),
            );
        }
    }
    pairs
}

fn acts(change: &&Change) -> bool {
    change.shown_action() != Action::NoOp
}

/// What every form says alike.
fn outline(plan: &Plan) -> u64 {
    let actions = plan
        .changes
        .iter()
        .filter(acts)
        .map(|it| hash((&it.address, &it.deposed, it.shown_action() as u8)));
    hash((distinct(actions), plan.errored, &plan.text_gap))
}

/// Hashes of a plan's values. A number counts as its digits, since not every form tells the two apart.
#[derive(Default)]
struct Prints {
    exact: u64,
    /// One for each scalar, line of a text or scalar of a document, with the names that lead to it.
    parts: HashSet<u64>,
}

impl Prints {
    fn of(plan: &Plan) -> Self {
        let mut prints = Self::default();
        for change in &plan.changes {
            let saved = change.drift.iter().map(|drift| (2, &drift.before));
            // Text and a plan's JSON leave out different things of what is forgotten.
            let sides = change
                .sides
                .iter()
                .enumerate()
                .take(if change.action == Action::Forget {
                    1
                } else {
                    2
                });
            for (number, side) in sides
                .filter(|_| acts(&change) || plan.form != Form::Text)
                .chain(saved)
            {
                let place = hash((&change.address, &change.deposed, number));
                let value = plan.marked(side).unwrap_or_default();
                prints.exact = prints.exact.wrapping_add(hash((place, exact(&value))));
                prints.add_parts(&value, place, plan.form == Form::Text);
            }
        }
        prints
    }

    fn add_parts(&mut self, value: &Value, place: u64, is_text: bool) {
        if is_text && !value.is_open() {
            return;
        }
        for item in value.items() {
            self.add_parts(item, place, is_text);
        }
        for (name, member) in value.members() {
            self.add_parts(member, hash((place, name)), is_text);
        }
        let Some(scalar) = value.reveal() else { return };
        let text = scalar.as_str().trim();
        match text.starts_with(['{', '[']).then(|| Value::parse(text)) {
            Some(Ok(document)) => self.add_parts(&document, place, is_text),
            _ => self.parts.extend(
                text.lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
                    .map(|line| hash((place, line))),
            ),
        }
    }
}

fn exact(value: &Value) -> u64 {
    let own = value.reveal().map_or(
        hash((value.scalar_hash(), value.is_list(), value.is_object())),
        |it| hash(it.as_str()),
    );
    let members = value
        .members()
        .iter()
        .map(|(name, member)| hash((name, exact(member))));
    value
        .items()
        .iter()
        .map(exact)
        .chain(members)
        .fold(own, |so_far, part| hash((so_far, part)))
}

fn absorb(original: &mut Plan, mut twin: Plan) {
    original.skipped.append(&mut twin.skipped);
    original
        .skipped
        .insert(0, format!("{} (the same plan)", code(&twin.name)));
    if twin.form == Form::Json {
        take_marks(original, &twin);
        original.json_twin = Some(Box::new(twin));
    }
}

/// The JSON has the marks that a binary plan has, and those that the provider's schema adds.
fn take_marks(binary: &mut Plan, json: &Plan) {
    let by_address: HashMap<_, _> = json
        .changes
        .iter()
        .map(|it| ((&it.address, &it.deposed), it))
        .collect();
    let mut text = binary.text.to_string();
    let mut take = |ours: &mut RawSide, theirs: &RawSide| {
        if !theirs.sensitive.is_empty() {
            let start = text.len();
            text.push_str(&json.text[theirs.sensitive.clone()]);
            ours.sensitive = start..text.len();
        }
    };
    for change in &mut binary.changes {
        let Some(&twin) = by_address.get(&(&change.address, &change.deposed)) else {
            continue;
        };
        let drift = change.drift.as_mut().zip(twin.drift.as_ref());
        for (ours, theirs) in [(&mut change.sides, &twin.sides)].into_iter().chain(drift) {
            take(&mut ours.before, &theirs.before);
            take(&mut ours.after, &theirs.after);
        }
    }
    binary.text = Arc::new(text.into());
}
