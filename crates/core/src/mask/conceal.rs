//! Masks the versions of one object alike.

use foldhash::{HashMap, HashSet};

use super::names;
use super::secrets::Secrets;
use super::sources::{Purpose, Walk};
use crate::model::value::{Secrecy, Value};
use crate::schema::{Field, Kind};

/// What is masked in one version is masked in all.
pub(crate) fn conceal(versions: &mut [&mut Value], field: &Field, secrets: &Secrets) {
    let mut walk = Walk::new(Purpose::Mask(&secrets.copies), &secrets.team);
    for version in versions.iter_mut() {
        walk.apply(version, field);
    }
    reconcile(versions, field, secrets);
}

/// A provider copies some attributes into others, without their marks.
pub(super) fn mark_repeats(version: &mut Value, root: &Field) {
    for (name, field) in root.fields.iter().flat_map(|fields| fields.iter()) {
        for source in &field.repeats {
            if version.at(source).any(&|part| !part.is_open()) {
                let source = version.at(source).clone();
                if let Some(repeat) = version.member_mut(name) {
                    mark_like(repeat, &source, field);
                }
            } else if field.kind != Kind::Map
                && version.at(source).is_null()
                && version.children().any(Value::is_withheld)
                && let Some(repeat) = version.member_mut(name)
            {
                // A plan's text leaves the source out, and with it whether it is sensitive.
                if field.has_blocks() {
                    cover_documents(repeat)
                } else {
                    repeat.hide(Secrecy::Covered)
                }
            }
        }
    }
}

fn mark_like(repeat: &mut Value, source: &Value, field: &Field) {
    if source.is_object() && repeat.is_object() && !field.has_blocks() {
        repeat.hide(source.secrecy().min(Secrecy::Covered));
        for (name, member) in repeat.members_mut() {
            if let Some(source) = source.member(name) {
                mark_like(member, source, Field::plain());
            }
        }
    } else if source.is_list()
        && repeat.items().len() == source.items().len()
        && !field.has_blocks()
    {
        repeat.hide(source.secrecy().min(Secrecy::Covered));
        for (item, source) in repeat.items_mut().iter_mut().zip(source.items()) {
            mark_like(item, source, Field::plain());
        }
    } else if field.has_blocks() {
        cover_documents(repeat);
    } else if source.any(&|part| !part.is_open()) {
        repeat.hide(Secrecy::Covered);
    }
}

/// In a block that repeats its source in another form, the copy is in its documents and long texts.
fn cover_documents(value: &mut Value) {
    if value
        .sealed()
        .is_some_and(|text| text.satisfies(|text| text.contains(['{', '\n'])))
    {
        value.hide(Secrecy::Covered);
    }
    for item in value.items_mut() {
        cover_documents(item);
    }
    for (_, member) in value.members_mut() {
        cover_documents(member);
    }
}

/// Evens out the marks between versions, and shows the names of blocks that give nothing away.
pub(super) fn reconcile(versions: &mut [&mut Value], field: &Field, secrets: &Secrets) {
    if let Some((first, others)) = versions.split_first_mut() {
        // The first gathers the marks of all, and carries them back to those that it met too early.
        for other in others.iter_mut().rev() {
            share_marks(first, other, field);
        }
        for other in others.iter_mut().skip(1) {
            share_marks(first, other, field);
        }
    }
    let is_harmless = |key: &Value, schema_explains| {
        schema_explains
            && !key
                .sealed()
                .is_some_and(|key| key.satisfies(|key| secrets.copies.is_exactly(key)))
    };
    let (mut has_covered_keys, mut doubtful) = (false, HashSet::default());
    for version in versions.iter_mut() {
        each_covered_key(version, field, &mut |key, schema_explains| {
            has_covered_keys = true;
            if !is_harmless(key, schema_explains) {
                doubtful.insert(key.scalar_hash());
            }
        });
    }
    if !has_covered_keys {
        return;
    }
    let mut public = HashSet::default();
    if !doubtful.is_empty() {
        for version in versions.iter() {
            find_open(version, &doubtful, &mut public);
        }
    }
    for version in versions.iter_mut() {
        each_covered_key(version, field, &mut |key, schema_explains| {
            if is_harmless(key, schema_explains) || public.contains(&key.scalar_hash()) {
                key.uncover();
            }
        });
    }
}

/// Whether a key of this object may be shown, given whether the schema says that the object is a block.
pub(crate) fn is_public_key(key: &str, object: &Value, is_block: bool, secrets: &Secrets) -> bool {
    let is_attribute_name = is_block
        && key
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    is_attribute_name
        || ((object.is_open() || names::is_well_known_key(key)) && !secrets.taint(key))
}

fn share_marks(one: &mut Value, other: &mut Value, field: &Field) {
    let secrecy = one.secrecy().max(other.secrecy());
    one.hide(secrecy);
    other.hide(secrecy);
    for (name, member) in one.members_mut() {
        if let Some(counterpart) = other.member_mut(name) {
            share_marks(member, counterpart, field.field(name));
        }
    }
    let has_marks = |list: &Value| list.any(&|part| !part.is_open());
    if one.items().is_empty() || other.items().is_empty() || !(has_marks(one) || has_marks(other)) {
        return;
    }
    let key = field.key_of(one.items().iter());
    let identity = |item: &Value| key.map_or(item, |key| item.get(key)).scalar_hash();
    let positions: HashMap<u64, usize> = other
        .items()
        .iter()
        .enumerate()
        .map(|(at, item)| (identity(item), at))
        .collect();
    for (at, item) in one.items_mut().iter_mut().enumerate() {
        let same = positions
            .get(&identity(item))
            .copied()
            .filter(|_| key.is_some() || !item.is_collection());
        for at in same
            .into_iter()
            .chain(Some(at).filter(|at| key.is_none() && same != Some(*at)))
        {
            if let Some(counterpart) = other.items_mut().get_mut(at) {
                share_marks(item, counterpart, field);
            }
        }
    }
}

/// Visits the key of each block that is hidden only because its whole collection is, and says
/// whether a sensitive attribute in the schema explains that.
fn each_covered_key(value: &mut Value, field: &Field, visit: &mut impl FnMut(&mut Value, bool)) {
    if value.secrecy() >= Secrecy::Covered
        && let Some(key) = field.key_of(value.items().iter())
    {
        let schema_explains =
            value.secrecy() == Secrecy::Secret && !field.sensitive && field.has_sensitive_field();
        let keys = value
            .items_mut()
            .iter_mut()
            .filter_map(|item| item.member_mut(key));
        for key in keys.filter(|key| key.secrecy() == Secrecy::Covered) {
            visit(key, schema_explains);
        }
    }
    for item in value
        .items_mut()
        .iter_mut()
        .filter(|item| item.is_collection())
    {
        each_covered_key(item, field, visit);
    }
    for (name, member) in value
        .members_mut()
        .filter(|(_, member)| member.is_collection())
    {
        each_covered_key(member, field.field(name), visit);
    }
}

fn find_open(value: &Value, wanted: &HashSet<u64>, found: &mut HashSet<u64>) {
    if value.text().is_some() && wanted.contains(&value.scalar_hash()) {
        found.insert(value.scalar_hash());
    }
    for child in value.children() {
        find_open(child, wanted, found);
    }
}
