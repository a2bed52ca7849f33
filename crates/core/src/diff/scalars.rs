//! The rules by which two different values mean the same, and strings that hold JSON.

use super::{Detail, Differ, Place, presence};
use crate::mask;
use crate::model::value::{Sealed, Secrecy, Value};
use crate::model::{DiffNode, Name, Note, Reason, Shape, Status};
use crate::schema::{Content, Field};

impl Differ<'_> {
    /// Why these two values, if they differ, mean the same.
    pub(super) fn excuse(&self, before: &Value, after: &Value, place: Place) -> Option<Reason> {
        let have_parts = before.is_collection() && before.is_set() && after.is_set();
        if self.is_literal
            || place.is_verbatim
            || place.field.pinned
            || have_parts
            || before == after
        {
            return None;
        }
        let unset_and = |test: &dyn Fn(&Value) -> bool| {
            (before.is_null() && test(after)) || (after.is_null() && test(before))
        };
        if self.is_legacy && !place.is_element {
            if unset_and(&|other| other.is_empty()) {
                return Some(Reason::EmptyIsUnset);
            }
            let zero_dropped = place.is_nested() && before.is_zero() && after.is_null();
            if zero_dropped || (self.is_refresh && unset_and(&|other| other.is_zero())) {
                return Some(Reason::ZeroIsUnset);
            }
        }
        let is_id = place.attribute == "id" || place.attribute.ends_with("_id");
        if place.is_computed && place.is_in_collection && is_id && !self.is_refresh {
            return Some(Reason::StaysAtIndex);
        }
        let is_unset = |value: &Value| value.is_null() || value.is_empty();
        if (is_unset(before) && self.is_default(after, place))
            || (is_unset(after) && self.is_default(before, place))
        {
            return Some(Reason::ServerDefault);
        }
        let (old, new) = (
            self.caseless_id(before, place)?,
            self.caseless_id(after, place)?,
        );
        old.satisfies(|old| new.satisfies(|new| old.eq_ignore_ascii_case(new)))
            .then_some(Reason::IdCase)
    }

    pub(super) fn is_default(&self, value: &Value, place: Place) -> bool {
        let default = place.field.default.as_ref().filter(|_| !place.is_element);
        default.is_some_and(|default| {
            self.fingerprint(default, place) == self.fingerprint(value, place)
        })
    }

    /// The text, if it is a resource id in a place where letter case means nothing.
    pub(super) fn caseless_id<'v>(&self, value: &'v Value, place: Place) -> Option<Sealed<'v>> {
        if place.is_verbatim || place.field.pinned || value.secrecy() == Secrecy::Secret {
            return None;
        }
        value.sealed().filter(|text| {
            text.satisfies(|text| self.schema.caseless_ids.include(place.attribute, text))
        })
    }

    /// Two that differ.
    pub(super) fn scalars(&self, before: &Value, after: &Value, place: Place) -> DiffNode {
        let mut node = self.leaf(Status::Changed, Some(before), Some(after), place);
        let (Some(mut old), Some(mut new)) =
            (self.document(before, place), self.document(after, place))
        else {
            return node;
        };
        mask::conceal(&mut [&mut old, &mut new], Field::plain(), self.secrets);
        let parts = self.compare(Some(&old), Some(&new), place.document());
        if parts.status.matters() {
            node.shape = Shape::Document;
            node.children = as_parts(parts);
        } else if place.field.content == Content::Bytes
            || !before.is_open()
            || !after.is_open()
            || self.is_literal
        {
            node.note = Some(Note::FormattingOnly);
        } else {
            node = node.spurious(Reason::JsonFormatting);
        }
        node
    }

    pub(super) fn one_sided_scalar(
        &self,
        before: Option<&Value>,
        after: Option<&Value>,
        place: Place,
    ) -> DiffNode {
        let mut node = self.leaf(
            presence(before, after).unwrap_or_default(),
            before,
            after,
            place,
        );
        let value = after.or(before).filter(|_| self.detail > Detail::Statuses);
        if let Some(mut document) = value
            .and_then(|value| self.document(value, place))
            .filter(|it| !it.is_empty())
        {
            mask::conceal(&mut [&mut document], Field::plain(), self.secrets);
            node.shape = Shape::Document;
            node.children = as_parts(self.compare(
                before.and(Some(&document)),
                after.and(Some(&document)),
                place.document(),
            ));
        }
        node
    }

    pub(super) fn document<'v>(&self, value: &'v Value, place: Place) -> Option<Value<'v>> {
        if place.is_in_document || value.secrecy() > Secrecy::Partial {
            None
        } else {
            value.document()
        }
    }
}

fn as_parts(document: DiffNode) -> Vec<DiffNode> {
    if document.children.is_empty() {
        vec![document.named(Name::Number(1))]
    } else {
        document.children
    }
}
