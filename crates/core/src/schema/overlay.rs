//! Lays `data/overlay.txt` over a resource type's generated facts.

use std::sync::Arc;

use super::{Content, Field, Mirror, Schema, Source};
use crate::model::glob;
use crate::model::value::Value;

const OVERLAY: &str = include_str!("../../data/overlay.txt");

pub(super) fn apply(resource_type: &str, schema: &mut Schema) {
    let mut applies = false;
    for line in OVERLAY
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        if let Some(types) = line.strip_prefix('[') {
            applies = types
                .trim_end_matches(']')
                .split(' ')
                .any(|pattern| glob::matches(pattern, resource_type));
        } else if applies {
            let understood = direct(line, schema);
            debug_assert!(understood.is_some(), "bad overlay line: {line}");
        }
    }
}

fn direct(line: &'static str, schema: &mut Schema) -> Option<()> {
    let root = &mut schema.root;
    let (directive, rest) = line.split_once(' ')?;
    let mut each = |paths: &str, edit: &dyn Fn(&mut Field)| {
        for path in paths.split(' ') {
            edit(at(root, path));
        }
    };
    match (directive, rest.split_once(' ')) {
        ("unordered", _) => each(rest, &|field| field.unordered = true),
        ("pinned", _) => each(rest, &|field| field.pinned = true),
        ("computed", _) => each(rest, &|field| field.source = Source::Computed),
        ("filled", _) => each(rest, &|field| field.source = Source::Either),
        ("json", _) => each(rest, &|field| field.content = Content::Json),
        ("iam", _) => each(rest, &|field| field.content = Content::IamPolicy),
        ("key", Some((key, paths))) => each(paths, &|field| field.key = Some(key)),
        ("follows", Some((source, paths))) => each(paths, &|field| field.follows = Some(source)),
        ("default", Some((path, json))) => at(root, path).default = Some(Value::parse(json).ok()?),
        ("mirror", Some((path, definition))) => {
            at(root, path).mirrors.push(Mirror::parse(definition)?)
        }
        ("recent-if", None) => schema.recent_if = Some(rest),
        ("caseless-id", _) => schema.caseless_ids.starts.extend(rest.split(' ')),
        ("no-id-in", _) => schema.caseless_ids.except.extend(rest.split(' ')),
        _ => return None,
    }
    Some(())
}

/// The field at a dotted path. The tables leave plain inputs out, so it may have to be made.
fn at<'f>(root: &'f mut Field, path: &str) -> &'f mut Field {
    path.split('.').fold(root, |parent, name| {
        Arc::make_mut(parent.fields.get_or_insert_default())
            .entry(name.into())
            .or_default()
    })
}

/// The parts of an IAM policy whose order means nothing.
pub(super) fn iam_policy() -> Field {
    let mut policy = Field::default();
    at(&mut policy, "Statement").key = Some("Sid");
    for negation in ["", "Not"] {
        for part in [
            "Action",
            "Resource",
            "Principal.AWS",
            "Principal.Service",
            "Principal.Federated",
            "Principal.CanonicalUser",
        ] {
            at(&mut policy, &format!("Statement.{negation}{part}")).unordered = true;
        }
    }
    policy
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Kind, Schemas};

    #[test]
    fn every_line_is_understood_and_every_ordering_names_a_real_collection() {
        let schemas = Schemas::default();
        let mut types = Vec::new();
        for line in OVERLAY
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            if let Some(section) = line.strip_prefix('[') {
                types = section
                    .trim_end_matches(']')
                    .split(' ')
                    .filter(|name| !name.contains('*'))
                    .collect();
                for name in &types {
                    assert!(schemas.of(name).is_known, "{name} is no resource type");
                }
                continue;
            }
            assert!(direct(line, &mut Schema::default()).is_some(), "{line}");
            let skipped = match line.split(' ').next() {
                Some("unordered") => 1,
                Some("key") => 2,
                _ => continue,
            };
            for (name, path) in types
                .iter()
                .flat_map(|name| line.split(' ').skip(skipped).map(move |path| (name, path)))
            {
                let schema = schemas.of(name);
                let field = path
                    .split('.')
                    .fold(&schema.root, |parent, step| parent.field(step));
                assert!(
                    matches!(field.kind, Kind::List | Kind::Set),
                    "{name}.{path} is no collection"
                );
            }
        }
    }
}
