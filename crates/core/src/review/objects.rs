//! The versions of one resource, read and masked.

use std::sync::Arc;

use foldhash::HashSet;

use crate::Error;
use crate::mask;
use crate::plan::{Change, Plan};
use crate::report::Action;
use crate::value::{Value, aligned};

pub(super) struct Objects<'p> {
    pub before: Value<'p>,
    /// As the saved plan has it.
    pub planned: Value<'p>,
    /// The last saved state, if it differs from `before`.
    pub saved: Option<Saved<'p>>,
    /// The attributes whose sensitive marks the plan changes, before masking evened them out.
    pub remarked: Vec<String>,
    /// `planned` is left empty until it can be a copy of the masked `before`.
    is_copy: bool,
}

/// A saved state without the collections that did not drift, which are most of a large one.
pub(super) struct Saved<'p> {
    pub object: Value<'p>,
    left_out: HashSet<String>,
}

impl<'p> Saved<'p> {
    fn new(mut object: Value<'p>, refreshed: &Value) -> Self {
        let is_kept = |name: &str, old: Option<&Value>, new: Option<&Value>| {
            let is_same = |(old, new): (&Value, &Value)| old.is_collection() && old == new && !marks_differ(old, new);
            mask::is_labelled(name) || !old.zip(new).is_some_and(is_same)
        };
        // A name can stand twice, and is kept if either differs.
        let kept: HashSet<&str> =
            aligned(&object, refreshed).filter(|&(name, old, new)| is_kept(name, old, new)).map(|it| it.0).collect();
        let names = object.members().iter().map(|(name, _)| &**name);
        let left_out: HashSet<String> = names.filter(|name| !kept.contains(name)).map(str::to_owned).collect();
        object.members_mut().filter(|(name, _)| left_out.contains(*name)).for_each(|(_, it)| *it = Value::default());
        Self { object, left_out }
    }

    /// Whether `object` tells about that attribute.
    pub fn holds(&self, name: &str) -> bool {
        !self.left_out.contains(name)
    }
}

self_cell::self_cell! {
    /// Objects together with the plan that they borrow from, so that they can be kept.
    pub(super) struct KeptObjects {
        owner: Arc<Plan>,
        #[covariant]
        dependent: Objects,
    }
}

fn marks_differ(one: &Value, other: &Value) -> bool {
    one.secrecy() != other.secrecy()
        || one.children().zip(other.children()).any(|(one, other)| marks_differ(one, other))
}

impl<'p> Objects<'p> {
    /// With only the plan's own marks. Nothing may be shown before [`Objects::conceal`].
    pub fn read(plan: &'p Plan, change: &Change) -> Result<Self, Error> {
        let (before_side, after_side) = (&change.sides.before, &change.sides.after);
        let before = plan.object(change, before_side)?;
        let saved = change.drift.as_ref().map(|drift| plan.object(change, &drift.before)).transpose()?;
        let saved = saved.map(|saved| Saved::new(saved, &before));
        // A forgotten object stays as it is.
        let is_copy = change.action == Action::Forget || plan.are_identical(before_side, after_side);
        let planned = if is_copy { Value::default() } else { plan.object(change, after_side)? };
        let is_remarked =
            |old: Option<&Value>, new: Option<&Value>| old.zip(new).is_some_and(|(old, new)| marks_differ(old, new));
        let remarked = match change.action == Action::Update && before == planned {
            true => aligned(&before, &planned)
                .filter(|(_, old, new)| is_remarked(*old, *new))
                .map(|(name, ..)| name.to_owned())
                .collect(),
            false => Vec::new(),
        };
        Ok(Self { before, planned, saved, remarked, is_copy })
    }

    pub fn versions(&mut self) -> Vec<&mut Value<'p>> {
        [&mut self.before]
            .into_iter()
            .chain((!self.is_copy).then_some(&mut self.planned))
            .chain(self.saved.as_mut().map(|saved| &mut saved.object))
            .collect()
    }

    /// Masks the versions with one of the `mask` module's two ways.
    pub fn conceal(mut self, mask: impl FnOnce(&mut [&mut Value])) -> Self {
        mask(&mut self.versions());
        if self.is_copy {
            self.planned = self.before.clone();
        }
        self
    }
}
