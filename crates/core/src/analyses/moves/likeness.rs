//! Compares an old object with a new one, as far as the new one is known.

use foldhash::HashSet;

use crate::model::value::{NULL, Value, hash};
use crate::model::{Path, Step};
use crate::schema::{Field, Kind, Source};

/// These say nothing about which object it is.
const INCIDENTAL: [&str; 4] = ["tags", "labels", "annotations", "timeouts"];

/// The parts of a planned object that are wholly known.
#[derive(PartialEq)]
pub(super) struct Template(Vec<Path>);

/// Where a walk stands, with the dotted path by which a group names its edit.
#[derive(Clone, Copy)]
struct Place<'p> {
    field: &'p Field,
    path: &'p str,
    may_differ: &'p HashSet<&'p str>,
}

impl Place<'_> {
    fn dotted(&self, name: &str) -> String {
        if self.path.is_empty() {
            name.to_owned()
        } else {
            format!("{}.{name}", self.path)
        }
    }

    fn counts(&self, name: &str) -> bool {
        let field = self.field.field(name);
        !INCIDENTAL.contains(&name)
            && field.source != Source::Computed
            && field.repeats.is_empty()
            && !self.may_differ.contains(&*self.dotted(name))
    }
}

impl Template {
    pub fn of(created: &Value, root: &Field, may_differ: &HashSet<&str>) -> Self {
        let mut template = Self(Vec::new());
        template.add_parts(
            created,
            &mut Path::default(),
            Place {
                field: root,
                path: "",
                may_differ,
            },
        );
        template
    }

    fn add_parts(&mut self, value: &Value, path: &mut Path, place: Place) {
        // The elements of a set with unknowns in it have no order to go by.
        for (index, item) in value
            .items()
            .iter()
            .enumerate()
            .filter(|_| place.field.kind != Kind::Set || value.items().len() == 1)
        {
            path.0.push(Step::Index(index));
            self.add(item, path, place);
            path.0.pop();
        }
        for (name, member) in value
            .members()
            .iter()
            .filter(|(name, _)| place.counts(name))
        {
            path.0.push(Step::Attribute(name.to_string()));
            self.add(
                member,
                path,
                Place {
                    field: place.field.field(name),
                    path: &place.dotted(name),
                    ..place
                },
            );
            path.0.pop();
        }
    }

    fn add(&mut self, value: &Value, path: &mut Path, place: Place) {
        let is_left_to_provider =
            place.field.source == Source::Either && (value.is_null() || value.is_empty());
        if value.any(&|part| part.is_unknown()) {
            self.add_parts(value, path, place);
        } else if !is_left_to_provider {
            self.0.push(path.clone());
        }
    }

    /// Equal for objects that agree in these parts. None if all are unset, which shows nothing.
    pub fn fingerprint(
        &self,
        object: &Value,
        root: &Field,
        may_differ: &HashSet<&str>,
    ) -> Option<u64> {
        let mut sum = 0_u64;
        for path in &self.0 {
            let names: Vec<&str> = path.0.iter().filter_map(Step::name).collect();
            let field = names.iter().fold(root, |field, name| field.field(name));
            let print = fingerprint(
                path.find(object).unwrap_or(&NULL),
                Place {
                    field,
                    path: &names.join("."),
                    may_differ,
                },
            );
            if print != 0 {
                sum = sum.wrapping_add(hash((path, print)));
            }
        }
        (sum != 0).then_some(sum)
    }
}

/// 0 for what is unset. Order, and the spelling of a document, do not count.
fn fingerprint(value: &Value, place: Place) -> u64 {
    if value.is_blank() || place.field.default.as_ref() == Some(value) {
        return 0;
    }
    if let Some(document) = value.document().filter(|_| place.field.parsed.is_some()) {
        return fingerprint(
            &document.value,
            Place {
                field: Field::plain(),
                ..place
            },
        );
    }
    if !value.is_collection() {
        return value.scalar_hash();
    }
    let items = value
        .items()
        .iter()
        .map(|item| (None, fingerprint(item, place)));
    let members = value
        .members()
        .iter()
        .filter(|(name, _)| place.counts(name))
        .map(|(name, member)| {
            (
                Some(name),
                fingerprint(
                    member,
                    Place {
                        field: place.field.field(name),
                        path: &place.dotted(name),
                        ..place
                    },
                ),
            )
        });
    items
        .chain(members)
        .filter(|(_, print)| *print != 0)
        .map(hash)
        .fold(0, u64::wrapping_add)
}
