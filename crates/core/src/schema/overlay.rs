//! Lays `data/overlay.txt` over a resource type's generated facts.

use std::sync::{Arc, LazyLock};

use super::Schema;
use super::field::{DefaultFrom, Field, Parsed, Source};
use super::mirror::Mirror;
use crate::model::sections::Section;
use crate::model::value::{Format, Value};

static SECTIONS: LazyLock<Vec<Section>> =
    LazyLock::new(|| Section::read_all(include_str!("../../data/overlay.txt")));

pub(super) fn apply(resource_type: &str, schema: &mut Schema) {
    for section in SECTIONS
        .iter()
        .filter(|section| section.is_about(resource_type))
    {
        for line in &section.lines {
            let understood = direct(line, schema);
            debug_assert!(understood.is_some(), "bad overlay line: {line}");
        }
    }
}

fn document(name: &str, is_dynamic: bool) -> Option<Parsed> {
    let section = SECTIONS
        .iter()
        .find(|section| section.subjects[0].strip_prefix('@') == Some(name))?;
    let mut facts = Schema::default();
    for line in &section.lines {
        direct(line, &mut facts)?;
    }
    Some(Parsed {
        format: Format::Json,
        root: Arc::new(facts.root),
        is_dynamic,
    })
}

fn direct(line: &'static str, schema: &mut Schema) -> Option<()> {
    let (directive, rest) = line.split_once(' ')?;
    let root = &mut schema.root;
    let mut each = |paths: &str, edit: &dyn Fn(&mut Field)| {
        for path in paths.split([' ', ',']) {
            edit(root.at(path));
        }
    };
    let parsed_as = |format| {
        Some(Parsed {
            format,
            root: Arc::default(),
            is_dynamic: false,
        })
    };
    match (directive, rest.split_once(' ')) {
        ("unordered", _) => each(rest, &|field| field.unordered = true),
        ("pinned", _) => each(rest, &|field| field.pinned = true),
        ("computed", _) => each(rest, &|field| field.source = Source::Computed),
        ("filled", _) => each(rest, &|field| field.source = Source::Either),
        ("sensitive", _) => each(rest, &|field| field.sensitive = true),
        ("forces", _) => each(rest, &|field| field.forces_replace = true),
        ("unignorable", _) => each(rest, &|field| field.unignorable = true),
        ("one-or-many", _) => each(rest, &|field| field.one_or_many = true),
        ("json", _) => each(rest, &|field| field.parsed = parsed_as(Format::Json)),
        ("yaml", _) => each(rest, &|field| field.parsed = parsed_as(Format::Yaml)),
        ("document" | "dynamic", Some((name, paths))) => {
            let parsed = document(name, directive == "dynamic")?;
            each(paths, &|field| field.parsed = Some(parsed.clone()));
        }
        ("key", Some((key, paths))) => each(paths, &|field| field.key = Some(key.into())),
        ("sorted-by", Some((attribute, paths))) => {
            each(paths, &|field| field.sorted_by = Some(attribute))
        }
        ("switch", Some((attribute, paths))) => {
            each(paths, &|field| field.switch = Some(attribute))
        }
        ("expands", Some((attributes, paths))) => each(paths, &|field| {
            field.expands = attributes.split(',').collect()
        }),
        ("repeats", Some((sources, paths))) => {
            each(paths, &|field| field.repeats = sources.split(',').collect())
        }
        ("label", Some((paths, template))) => each(paths, &|field| field.label = Some(template)),
        ("default", Some((paths, json))) => {
            let default = Value::parse(json).ok()?;
            each(paths, &|field| field.default = Some(default.clone()));
        }
        ("default-from", Some((path, definition))) => {
            let (sibling, condition) = definition.split_once(" if ")?;
            let (argument, value) = condition.split_once('=')?;
            root.at(path).default_from = Some(DefaultFrom {
                sibling,
                argument,
                value,
            });
        }
        ("mirror" | "mirror-wins", Some((path, definition))) => {
            root.at(path)
                .mirrors
                .push(Mirror::parse(definition, directive == "mirror-wins")?);
        }
        ("recent-if", None) => schema.recent_if = Some(rest),
        ("identifying", _) => schema.identifying.extend(rest.split(' ')),
        ("caseless-id", _) => schema.caseless_ids.starts.extend(rest.split(' ')),
        ("caseless-in", _) => schema.caseless_ids.attributes.extend(rest.split(' ')),
        ("caseless-children", _) => schema.caseless_ids.namespaces.extend(rest.split(' ')),
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Kind, Schemas};

    #[test]
    fn every_line_is_understood_and_every_ordering_names_a_real_collection() {
        let schemas = Schemas::default();
        for section in SECTIONS.iter() {
            let has_table = |name: &&&str| {
                !name.contains(['*', '@'])
                    && super::super::tables::of(name.split('_').next().unwrap()).is_some()
            };
            let types: Vec<&&str> = section.subjects.iter().filter(has_table).collect();
            for name in &types {
                assert!(schemas.of(name).is_known, "{name} is no resource type");
            }
            for line in &section.lines {
                assert!(direct(line, &mut Schema::default()).is_some(), "{line}");
                let skipped = match line.split(' ').next() {
                    Some("unordered") => 1,
                    Some("key" | "sorted-by" | "switch" | "expands") => 2,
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
}
