//! Two values side by side.

use super::{Data, Value};

/// Equality of content, whatever the marks.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) | (Data::Unknown, Data::Unknown) => true,
            (Data::Bool(one), Data::Bool(other)) => one == other,
            (Data::Integer(one), Data::Integer(other))
            | (Data::Withheld(one), Data::Withheld(other)) => one == other,
            (Data::Decimal(one), Data::Decimal(other)) | (Data::Text(one), Data::Text(other)) => {
                one == other
            }
            (Data::List(one), Data::List(other)) => one == other,
            (Data::Object(one), Data::Object(other)) => one == other,
            _ => false,
        }
    }
}

/// The members of two objects, lined up by name.
pub(crate) fn aligned<'v, 'a>(
    left: &'v Value<'a>,
    right: &'v Value<'a>,
) -> impl Iterator<Item = (&'v str, Option<&'v Value<'a>>, Option<&'v Value<'a>>)> {
    let (mut left, mut right) = (
        left.members().iter().peekable(),
        right.members().iter().peekable(),
    );
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some(a), Some(b)) if a.0 == b.0 => std::cmp::Ordering::Equal,
            (Some(a), Some(b)) => a.0.cmp(&b.0),
            (Some(_), None) => std::cmp::Ordering::Less,
            _ => std::cmp::Ordering::Greater,
        };
        let (a, b) = (
            left.next_if(|_| order.is_le()),
            right.next_if(|_| order.is_ge()),
        );
        Some((
            &*a.or(b)?.0,
            a.map(|member| &member.1),
            b.map(|member| &member.1),
        ))
    })
}
