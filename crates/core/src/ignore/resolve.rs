//! Holds each path against the resource's schema, as Terraform's validation does.

use super::syntax::{Element, Written, refusal};
use super::{Rule, Rules};
use crate::input::Plan;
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
    Idle(Fault),
    Refused(Fault),
}

pub(super) fn rules(
    list: &str,
    written: Written,
    plan: &Plan,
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
        let (path, warning) = match read(&path, plan, schema, objects) {
            Reading::Works(path) => (Some(path), None),
            Reading::Surprises(path, fault) => (Some(path), Some(("ignore-caveat", fault))),
            Reading::Idle(fault) => (None, Some((NO_EFFECT, fault))),
            Reading::Refused(fault) => {
                return Err(refusal(list, &span, fault.cause, fault.mend.as_deref()));
            }
        };
        if let Some((finding, Fault { cause, mend })) = warning {
            let cure = mend.map_or_else(
                || "Remove the rule.".to_owned(),
                |mend| format!("Write {}.", code(mend)),
            );
            rules
                .warnings
                .push(Finding::new(finding, Severity::Warning, cause, cure));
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

fn read(path: &Path, plan: &Plan, schema: &Schema, objects: Sides<&Value>) -> Reading {
    let (root, rule) = (path.root(), code(path));
    let mut field = schema.root.field(root);
    if let Some(fault) = unknown_attribute(root, "", &schema.root, objects) {
        return Reading::Refused(fault);
    }
    if field.unignorable || (root == "id" && schema.is_legacy()) {
        return Reading::Idle(Fault {
            cause: format!("{rule} does nothing: the provider alone decides that attribute."),
            mend: None,
        });
    }
    let is_recent = objects.iter().any(|object| schema.is_recent(object));
    let mut reached = Path::attribute(root);
    let mut is_element = false;
    let mut caveat = None;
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
        let kind = match field.kind {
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
                if !schema.is_known && matches!(&*reached.to_string(), "tags" | "labels") =>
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
            (Kind::Object, Step::Attribute(name)) => {
                match unknown_attribute(name, &format!("{reached}."), field, values) {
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
            _ => step.clone(),
        };
        is_element = matches!(kind, Kind::List | Kind::Map);
        if !is_element {
            field = step.name().map_or(Field::plain(), |name| field.field(name));
        }
        reached.0.push(step);
    }
    match caveat {
        Some(fault) => Reading::Surprises(reached, fault),
        None => Reading::Works(reached),
    }
}

/// A plan lists every attribute of a block, set or not, so one that no version has does not exist.
fn unknown_attribute(
    name: &str,
    prefix: &str,
    block: &Field,
    versions: Sides<&Value>,
) -> Option<Fault> {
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
        .map(|(_, nearest)| format!("{prefix}{nearest}"));
    Some(Fault {
        cause: format!(
            "The resource has no argument or block {}.",
            code(format!("{prefix}{name}"))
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
