//! Values as they may be shown. Nothing else in the diff turns a value into text.

use super::{Detail, Differ, Place};
use crate::mask;
use crate::report::{Node, Shape, Shown, Status};
use crate::value::{Revealed, Value};

impl Differ<'_> {
    pub(super) fn leaf(&self, status: Status, before: Option<&Value>, after: Option<&Value>, place: Place) -> Node {
        let mut node = Node { status, ..Node::default() };
        if self.detail > Detail::Statuses {
            // Masks are shared by name and position; this covers pairs that were found otherwise.
            let is_masked = [before, after].into_iter().flatten().any(|value| !value.is_open());
            node.before = before.map(|value| self.show(value, is_masked, place));
            node.after = after.filter(|_| status != Status::Unchanged).map(|value| self.show(value, is_masked, place));
        }
        node
    }

    fn show(&self, value: &Value, is_masked: bool, place: Place) -> Shown {
        if value.is_unknown() {
            return Shown::Unknown;
        }
        if (is_masked || !value.is_open()) && self.detail != Detail::Revealed {
            return Shown::Masked;
        }
        match value.reveal() {
            Some(Revealed::Text(text)) => Shown::Text(text.to_owned()),
            Some(Revealed::Literal(text)) => Shown::Literal(text.into_owned()),
            None if value.is_null() => Shown::Null,
            None if value.is_list() => Shown::Literal(self.inline_list(value, place)),
            None => Shown::Literal(self.inline_object(value, place)),
        }
    }

    /// Named blocks are given by their names alone.
    fn inline_list(&self, list: &Value, place: Place) -> String {
        let key = place.field.key_of(list.items().iter());
        let named = |item| key.and_then(|key| Value::member(item, key)).unwrap_or(item);
        let items: Vec<String> =
            list.items().iter().map(|item| self.show(named(item), false, place.element()).to_string()).collect();
        format!("[{}]", items.join(", "))
    }

    fn inline_object(&self, object: &Value, place: Place) -> String {
        let shown = object.members().iter().filter(|(_, member)| !place.is_block() || member.is_set());
        let members = shown.map(|(name, member)| {
            let is_public = mask::is_public_key(name, object, place.is_block(), self.secrets);
            let label = if is_public || self.detail == Detail::Revealed { name } else { mask::MASKED };
            format!("{label} = {}", self.show(member, false, place.member(name, None)))
        });
        format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
    }

    /// A masked collection of which nothing may be named is one masked value.
    pub(super) fn collapse_if_masked(&self, node: &mut Node, before: Option<&Value>, after: Option<&Value>) {
        let is_masked = [before, after].into_iter().flatten().any(|value| value.is_collection() && !value.is_open());
        let is_nameless = || {
            node.shape == Shape::Values
                || (node.shape == Shape::Map && node.children.iter().all(|child| child.name_masked))
        };
        if is_masked && self.detail != Detail::Revealed && is_nameless() {
            node.before = before.map(|_| Shown::Masked);
            node.after = after.filter(|_| node.status != Status::Unchanged).map(|_| Shown::Masked);
            node.shape = Shape::Value;
            node.children.clear();
        }
    }
}
