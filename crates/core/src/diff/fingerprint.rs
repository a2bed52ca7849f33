//! Hashes that are equal for values that mean the same. They only propose pairs and compare
//! routes: a verdict always comes from comparing the values themselves.

use super::{Differ, Place};
use crate::model::value::{Value, hash};

impl Differ<'_> {
    pub fn fingerprint(&self, value: &Value, place: Place) -> u64 {
        if let ([only], true) = (value.items(), place.field.one_or_many) {
            return self.fingerprint(only, place.element());
        }
        if value.is_list() {
            let items = value
                .items()
                .iter()
                .map(|item| self.fingerprint(item, place.element()));
            return if self.order_counts(value.items(), place) {
                items.fold(hash("list"), |so_far, item| hash((so_far, item)))
            } else {
                hash(items.fold(0, u64::wrapping_add))
            };
        }
        if value.is_object() {
            return self.fingerprint_without(value, place, &[]);
        }
        if place.field.parsed.is_some()
            && let Some(document) = self.document(value, place)
        {
            return self.fingerprint(&document.value, place.document());
        }
        self.caseless_id(value, place)
            .map_or_else(|| value.scalar_hash(), hash)
    }

    /// An object's fingerprint with some attributes left out.
    pub fn fingerprint_without(&self, object: &Value, place: Place, left_out: &[&str]) -> u64 {
        let mut sum = hash("object");
        self.each_meaningful(object, place, |name, member, inner| {
            if !left_out.contains(&name) {
                sum = sum.wrapping_add(hash((name, self.fingerprint(member, inner))));
            }
        });
        sum
    }

    /// Whether an input here is known only after apply.
    pub fn has_unknown_input(&self, value: &Value, place: Place) -> bool {
        if place.is_computed {
            return false;
        }
        let mut found = value.is_unknown()
            || value
                .items()
                .iter()
                .any(|item| self.has_unknown_input(item, place.element()));
        self.each_meaningful(value, place, |_, member, inner| {
            found = found || self.has_unknown_input(member, inner)
        });
        found
    }

    /// One hash for each value that is set anywhere inside, with the names that lead to it.
    pub(super) fn features(&self, value: &Value, place: Place, path: u64, found: &mut Vec<u64>) {
        if !value.is_collection() || value.is_empty() {
            found.push(hash((path, self.fingerprint(value, place))));
        }
        for item in value.items() {
            self.features(item, place.element(), path, found);
        }
        self.each_meaningful(value, place, |name, member, inner| {
            self.features(member, inner, hash((path, name)), found)
        });
    }

    fn each_meaningful(
        &self,
        object: &Value,
        place: Place,
        mut visit: impl FnMut(&str, &Value, Place),
    ) {
        let (is_block, element) = (place.is_block(), place.field.map_element());
        for (name, member) in object.members() {
            if is_block && (member.is_null() || (self.is_legacy && member.is_blank())) {
                continue;
            }
            let inner = place.member(name, element.as_ref());
            if (place.is_computed || !inner.is_computed) && !self.is_default(member, inner) {
                visit(name, member, inner);
            }
        }
    }
}

/// Equal only for values that are the same to the letter.
pub(super) fn exact(value: &Value) -> u64 {
    let items = value.items().iter().map(exact);
    let members = value
        .members()
        .iter()
        .map(|(name, member)| hash((name, exact(member))));
    let kind = hash((value.scalar_hash(), value.is_list(), value.is_object()));
    items
        .chain(members)
        .fold(kind, |so_far, part| hash((so_far, part)))
}
