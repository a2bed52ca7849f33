//! Values as they may be shown. Nothing else in the diff takes anything out of a value.

use crate::model::digest;
use std::num::NonZeroU64;

use super::{Detail, Differ, Place};
use crate::mask;
use crate::model::value::{Revealed, Value, WITHHELD};
use crate::model::{DiffNode, Leaf, Shape, Status};

impl Differ<'_> {
    pub(super) fn leaf(
        &self,
        status: Status,
        before: Option<&Value>,
        after: Option<&Value>,
        place: Place,
    ) -> DiffNode {
        let mut node = DiffNode {
            status,
            ..DiffNode::default()
        };
        if status.matters() {
            node.digest = NonZeroU64::new(digest::of(before, after));
        }
        if self.detail > Detail::Statuses || status.matters() {
            // Masks are shared by name and position; this covers pairs that were found otherwise.
            let is_masked = [before, after]
                .into_iter()
                .flatten()
                .any(|value| !value.is_open());
            node.values.before = before.map(|value| self.show(value, is_masked, place));
            if status != Status::Unchanged {
                node.values.after = after.map(|value| self.show(value, is_masked, place));
            }
        }
        node
    }

    fn show(&self, value: &Value, is_masked: bool, place: Place) -> Leaf {
        if value.is_withheld() {
            return if value.is_open() {
                Leaf::Literal(WITHHELD.to_owned())
            } else {
                Leaf::Masked
            };
        }
        if value.is_unknown() {
            return Leaf::Unknown;
        }
        // That a secret is unset gives nothing of it away.
        if value.is_null() {
            return Leaf::Null;
        }
        if (is_masked || !value.is_open()) && self.detail != Detail::Revealed {
            return Leaf::Masked;
        }
        match value.reveal() {
            Some(Revealed::Text(text)) => Leaf::Text(text.to_owned()),
            Some(Revealed::Literal(text)) => Leaf::Literal(text.into_owned()),
            None if value.is_list() => self.show_list(value, place),
            None => self.show_object(value, place),
        }
    }

    fn show_list(&self, list: &Value, place: Place) -> Leaf {
        let items = list.items().iter();
        Leaf::List(
            items
                .map(|item| self.show(item, false, place.element()))
                .collect(),
        )
    }

    fn show_object(&self, object: &Value, place: Place) -> Leaf {
        let mut members = Vec::new();
        for (name, member) in object.members() {
            if place.is_block() && (member.is_null() || member.is_empty()) {
                continue;
            }
            let is_shown = self.detail == Detail::Revealed
                || mask::is_public_key(name, object, place.is_block(), self.secrets);
            members.push((
                is_shown.then(|| name.to_string()),
                self.show(member, false, place.member(name, None)),
            ));
        }
        Leaf::Object(members)
    }

    /// A masked collection of which nothing may be named is one masked value.
    pub(super) fn collapse_if_masked(
        &self,
        node: &mut DiffNode,
        before: Option<&Value>,
        after: Option<&Value>,
    ) {
        let is_masked = [before, after]
            .into_iter()
            .flatten()
            .any(|value| value.is_collection() && !value.is_open());
        if !is_masked || self.detail == Detail::Revealed {
            return;
        }
        let has_only_masked_keys =
            node.shape == Shape::Map && node.children.iter().all(|child| child.name.is_masked());
        if node.shape == Shape::Values || has_only_masked_keys {
            node.values.before = before.map(|_| Leaf::Masked);
            node.values.after = after
                .filter(|_| node.status != Status::Unchanged)
                .map(|_| Leaf::Masked);
            node.digest = NonZeroU64::new(digest::of(before, after));
            node.shape = Shape::Value;
            node.children.clear();
        }
    }
}
