//! Holds each path against the resource's schema, as Terraform's validation does.

use std::cell::LazyCell;

use super::syntax::{Element, Written, refusal};
use super::untyped::{Members, Untyped};
use super::{Rule, Rules};
use crate::input::{Change, Plan};
use crate::model::value::Value;
use crate::model::words::{code, some_of};
use crate::model::{Finding, Path, Refusal, Severity, Sides, Step};
use crate::schema::{Field, Kind, Schema, Source};

pub(super) const NO_EFFECT: &str = "ignore-no-effect";

/// What is the matter with a path, and what to write in its place.
struct Fault {
    cause: String,
    mend: Option<String>,
}

enum Reading {
    Works(Path),
    /// It covers that path, which is not quite what it says.
    Surprises(Path, Fault),
    /// It works as it says, if a value has the type that it is likely to have.
    Presumes(Path, Fault),
    Idle(Fault),
    Refused(Fault),
}

pub(super) fn rules(
    list: &str,
    written: Written,
    plan: &Plan,
    change: &Change,
    schema: &Schema,
    objects: Sides<&Value>,
) -> Result<Rules, Refusal> {
    let Written::List(elements) = written else {
        return Ok(Rules {
            all: true,
            ..Rules::default()
        });
    };
    let mut rules = Rules::default();
    let mut quoted = Vec::new();
    for Element {
        path,
        is_quoted,
        span,
    } in elements
    {
        let is_wildcard = path.0.is_empty();
        if (is_wildcard && !plan.is_before([0, 15, 0]))
            || (!is_quoted && path == Path::attribute("all"))
        {
            let cause =
                "To ignore everything, use the keyword `all` in place of the list.".to_owned();
            return Err(Refusal {
                mended: Some("all".to_owned()),
                ..refusal(list, &span, cause, Some("all"))
            });
        }
        let text = if is_wildcard {
            "all".to_owned()
        } else {
            path.to_string()
        };
        if is_quoted {
            quoted.push(code(&text));
        }
        if is_wildcard {
            rules.all = true;
            continue;
        }
        let caveat = "ignore-caveat";
        let (path, warning) = match read(&path, plan, change, schema, objects) {
            Reading::Works(path) => (Some(path), None),
            Reading::Presumes(path, fault) => (Some(path), Some((caveat, Severity::Info, fault))),
            Reading::Surprises(path, fault) => {
                (Some(path), Some((caveat, Severity::Warning, fault)))
            }
            Reading::Idle(fault) => (None, Some((NO_EFFECT, Severity::Warning, fault))),
            Reading::Refused(fault) => {
                return Err(refusal(list, &span, fault.cause, fault.mend.as_deref()));
            }
        };
        if let Some((finding, severity, Fault { cause, mend })) = warning {
            let cure = match mend {
                Some(mend) if severity == Severity::Info => {
                    format!("In that case, write {}.", code(mend))
                }
                Some(mend) => format!("Write {}.", code(mend)),
                None => "Remove the rule.".to_owned(),
            };
            rules
                .warnings
                .push(Finding::new(finding, severity, cause, cure));
        }
        rules.rules.push(Rule { text, path });
    }
    if !quoted.is_empty() {
        let cure = format!("Write {} without quotes.", some_of(&quoted, 5));
        rules.warnings.push(Finding::new(
            "ignore-caveat",
            Severity::Info,
            "Terraform warns that quoted rules are deprecated.",
            cure,
        ));
    }
    Ok(rules)
}

pub(super) fn is_unignorable(attribute: &str, schema: &Schema) -> bool {
    schema.root.field(attribute).unignorable || (attribute == "id" && schema.is_legacy())
}

fn read(
    path: &Path,
    plan: &Plan,
    change: &Change,
    schema: &Schema,
    objects: Sides<&Value>,
) -> Reading {
    let (root, rule) = (path.root(), code(path));
    let mut field = schema.root.field(root);
    if let Some(fault) = unknown_attribute(path, 0, &schema.root, objects) {
        return Reading::Refused(fault);
    }
    if is_unignorable(root, schema) {
        return Reading::Idle(Fault {
            cause: format!("{rule} does nothing: the provider alone decides that attribute."),
            mend: None,
        });
    }
    let is_recent = objects.iter().any(|object| schema.is_recent(object));
    let mut reached = Path::attribute(root);
    let mut is_element = false;
    let (mut caveat, mut presumption) = (None, None);
    let untyped =
        LazyCell::new(|| Untyped::of(root, change, schema).configured(root, plan, change));
    if field.source == Source::Computed {
        let likelihood = if schema.is_legacy() {
            "it keeps"
        } else {
            "most providers keep"
        };
        let cause = format!(
            "Terraform warns that {rule} has no effect, since the provider decides that attribute. In fact {likelihood} the old value in the plan, even if the apply changes it."
        );
        caveat = Some(Fault { cause, mend: None });
    }
    for (position, step) in path.0.iter().enumerate().skip(1) {
        let values =
            objects.map(|object| reached.find(object).unwrap_or(&crate::model::value::NULL));
        let here = code(&reached);
        let with = |steps: &[Step]| {
            Some(Path([&reached.0, steps, &path.0[position + 1..]].concat()).to_string())
        };
        let members = (field.kind == Kind::Plain && values.iter().any(|value| value.is_object()))
            .then(|| {
                let last = reached.0.last().and_then(Step::name);
                untyped.members(last.unwrap_or_default(), last.is_none(), values)
            });
        let kind = match field.kind {
            _ if members == Some(Members::Map)
                && !matches!(reached.0.last(), Some(Step::Index(_))) =>
            {
                Kind::Map
            }
            _ if is_element => {
                if field.has_blocks() {
                    Kind::Object
                } else {
                    Kind::Plain
                }
            }
            Kind::Set if field.varies && !is_recent => {
                let cause = format!(
                    "{rule} works only with a provider in which {here} is still a list. Later ones refuse it."
                );
                caveat = Some(Fault {
                    cause,
                    mend: Some(reached.to_string()),
                });
                Kind::List
            }
            Kind::Plain
                if members.is_none()
                    && !schema.is_known
                    && matches!(&*reached.to_string(), "tags" | "labels") =>
            {
                Kind::Map
            }
            kind => kind,
        };
        let fault = |cause: String, mend| Fault { cause, mend };
        let step = match (kind, step) {
            (Kind::Set, _) => {
                let cause = format!(
                    "{here} is a set, and Terraform cannot index one: only all of it can be ignored."
                );
                return Reading::Refused(fault(cause, Some(reached.to_string())));
            }
            (Kind::List, Step::Attribute(_)) => {
                let cause = format!("{here} is a list, so it needs an index first.");
                return Reading::Refused(fault(cause, with(&[Step::Index(0), step.clone()])));
            }
            (Kind::List, Step::Key(key)) => match key.parse() {
                Ok(index) => Step::Index(index),
                Err(_) => {
                    let mend = if field.single {
                        with(&[Step::Index(0), Step::Attribute(key.clone())])
                    } else {
                        with(&[Step::Index(0)])
                    };
                    if position + 1 < path.0.len() || plan.is_before([0, 14, 0]) {
                        return Reading::Idle(fault(
                            format!("{rule} does nothing: {here} is a list, and has no keys."),
                            mend,
                        ));
                    }
                    let cause =
                        format!("{rule} ignores all of {here}, which is a list and has no keys.");
                    return Reading::Surprises(reached.clone(), fault(cause, mend));
                }
            },
            (Kind::Map, Step::Attribute(key)) => {
                let cause = format!(
                    "{rule} does nothing: Terraform accepts a dot before a map's key, and ignores nothing."
                );
                let rest: Vec<&str> = path.0[position + 1..]
                    .iter()
                    .filter_map(Step::name)
                    .collect();
                let whole_key = Path(
                    [
                        &reached.0[..],
                        &[Step::Key([&[&**key], &rest[..]].concat().join("."))],
                    ]
                    .concat(),
                );
                return Reading::Idle(fault(
                    cause,
                    if field.has_blocks() {
                        with(&[Step::Key(key.clone())])
                    } else {
                        Some(whole_key.to_string())
                    },
                ));
            }
            (Kind::Map, Step::Index(index)) => Step::Key(index.to_string()),
            (Kind::Object, Step::Key(name)) => {
                let cause = format!("{here} is a block, so its attributes take a dot.");
                return Reading::Refused(fault(cause, with(&[Step::Attribute(name.clone())])));
            }
            (Kind::Object, Step::Index(_)) => {
                return Reading::Refused(fault(
                    format!("{here} is one block, and takes no index."),
                    with(&[]),
                ));
            }
            (Kind::Object, Step::Attribute(_)) => {
                match unknown_attribute(path, position, field, values) {
                    Some(fault) => return Reading::Refused(fault),
                    None => step.clone(),
                }
            }
            (Kind::Plain, _)
                if values.iter().any(|value| value.is_set())
                    && !values.iter().any(|value| value.is_collection()) =>
            {
                return Reading::Refused(fault(
                    format!("{here} is a single value, and has no parts."),
                    Some(reached.to_string()),
                ));
            }
            (Kind::Plain, Step::Key(name)) if members.is_some() => {
                let with_dot = hcl_edit::Ident::try_new(&**name).map_or_else(
                    |_| Some(reached.to_string()),
                    |_| with(&[Step::Attribute(name.clone())]),
                );
                let is_last = position + 1 == path.0.len();
                let effect = if is_last {
                    format!("ignores all of {here}")
                } else {
                    "does nothing".to_owned()
                };
                if members == Some(Members::Object) {
                    let cause = format!(
                        "{rule} {effect}: {here} is an object, and its attributes take a dot."
                    );
                    return match is_last && !plan.is_before([0, 14, 0]) {
                        true => Reading::Surprises(reached.clone(), fault(cause, with_dot)),
                        false => Reading::Idle(fault(cause, with_dot)),
                    };
                }
                if members == Some(Members::LikelyObject) {
                    let cause = format!(
                        "This is shown as if {here} were a map. If it is an object, as braces make it, {rule} {effect}."
                    );
                    caveat = Some(fault(cause, with_dot));
                } else {
                    let cause = format!(
                        "No schema says that {here} is a map. If it is an object, {rule} does not work."
                    );
                    presumption = Some(fault(cause, with_dot));
                }
                step.clone()
            }
            (Kind::Plain, Step::Attribute(name))
                if matches!(members, Some(Members::LikelyObject | Members::Unsure)) =>
            {
                let cause = format!(
                    "The plan does not say that {here} is an object. If it is a map, as a variable or function can make it, {rule} does nothing."
                );
                presumption = Some(fault(cause, with(&[Step::Key(name.clone())])));
                step.clone()
            }
            _ => step.clone(),
        };
        is_element = matches!(kind, Kind::List | Kind::Map);
        if !is_element {
            field = step.name().map_or(Field::plain(), |name| field.field(name));
        }
        reached.0.push(step);
    }
    match (caveat, presumption) {
        (Some(fault), _) => Reading::Surprises(reached, fault),
        (None, Some(fault)) => Reading::Presumes(reached, fault),
        (None, None) => Reading::Works(reached),
    }
}

/// A plan lists every attribute of a block, set or not, so one that no version has does not exist.
fn unknown_attribute(
    path: &Path,
    position: usize,
    block: &Field,
    versions: Sides<&Value>,
) -> Option<Fault> {
    let name = path.0[position].name()?;
    let in_schema = block
        .fields
        .iter()
        .flat_map(|fields| fields.keys().map(|name| &**name));
    let names: Vec<&str> = versions
        .into_iter()
        .flat_map(|it| it.members())
        .map(|(name, _)| &**name)
        .chain(in_schema)
        .collect();
    if names.contains(&name) || !versions.iter().any(|version| version.is_object()) {
        return None;
    }
    let scored = names
        .iter()
        .map(|other| (likeness(name, other), other))
        .filter(|(likeness, _)| *likeness >= 0.7);
    let mend = scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, nearest)| {
            let mut mended = path.clone();
            mended.0[position] = Step::Attribute((*nearest).to_owned());
            mended.to_string()
        });
    Some(Fault {
        cause: format!(
            "The resource has no argument or block {}.",
            code(Path(path.0[..=position].to_vec()))
        ),
        mend,
    })
}

/// From 0 to 1.
fn likeness(one: &str, other: &str) -> f32 {
    let [one, other] = [one, other].map(|name| Vec::from_iter(name.matches(|_| true).take(100)));
    similar::diff_ratio(
        &crate::model::edits::edits(&one, &other),
        one.len(),
        other.len(),
    )
}
