//! The states in a plan file. They are never shown, but their secrets may be copied into what is.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::DAMAGED;
use super::changes::address_of;
use super::from_json;
use super::messages::Plan;
use super::paths::Sensitive;
use crate::input::json::writer::{Masks, Writer};
use crate::model::Error;

#[derive(Deserialize)]
struct State<'a> {
    #[serde(default)]
    outputs: BTreeMap<String, Output>,
    #[serde(borrow, default)]
    resources: Vec<Resource<'a>>,
}

#[derive(Deserialize)]
struct Output {
    #[serde(default)]
    sensitive: bool,
    #[serde(default)]
    value: Json,
}

#[derive(Deserialize)]
struct Resource<'a> {
    #[serde(default)]
    module: String,
    mode: String,
    #[serde(rename = "type")]
    resource_type: String,
    name: String,
    #[serde(borrow, default)]
    instances: Vec<Instance<'a>>,
}

#[derive(Deserialize)]
struct Instance<'a> {
    index_key: Option<Json>,
    #[serde(borrow, alias = "attributes_flat")]
    attributes: Option<&'a RawValue>,
    sensitive_attributes: Option<Vec<Vec<Json>>>,
}

/// Writes the objects of these states that the plan's changes do not hold anyway.
pub(super) fn write(out: &mut Writer, states: &[&[u8]], plan: &Plan) -> Result<(), Error> {
    let with_before = plan
        .resources
        .iter()
        .chain(&plan.drift)
        .filter(|it| crate::model::address::is_managed(&it.address));
    let listed: HashSet<&str> = with_before
        .flat_map(|it| [&*it.address, &*it.previous_address])
        .collect();
    let mut written = HashSet::default();
    out.key("prior_state")
        .raw(r#"{"values":{"root_module":{"resources":["#);
    for state in states {
        let state: State = from_json(state).ok_or(DAMAGED)?;
        for output in state.outputs.values().filter(|output| output.sensitive) {
            out.raw("{")
                .key("values")
                .value(&output.value)
                .key("sensitive_values")
                .raw("true}");
        }
        for resource in &state.resources {
            for instance in &resource.instances {
                let Resource {
                    module,
                    mode,
                    resource_type,
                    name,
                    ..
                } = resource;
                let address = address_of(
                    module,
                    mode == "data",
                    resource_type,
                    name,
                    instance.index_key.as_ref(),
                );
                let attributes = instance.attributes.map_or("null", RawValue::get);
                if !listed.contains(&*address) && written.insert((address, attributes)) {
                    write_instance(out, resource_type, attributes, instance)?;
                }
            }
        }
    }
    out.close("]}}}");
    Ok(())
}

fn write_instance(
    out: &mut Writer,
    resource_type: &str,
    attributes: &str,
    instance: &Instance,
) -> Result<(), Error> {
    let mut sensitive = Sensitive::default();
    for path in instance.sensitive_attributes.iter().flatten() {
        sensitive.add(path.iter().map(|step| untyped(&step["value"]).clone()));
    }
    let attributes = serde_json::from_str(attributes).map_err(|_| Error::TooDeep)?;
    out.raw("{").optional("type", resource_type).key("values");
    let masks = write_value(out, &attributes, Some(&sensitive));
    out.key("sensitive_values")
        .value(&masks.sensitive)
        .close("}");
    Ok(())
}

/// A value of dynamic type stands beside that type.
fn untyped(value: &Json) -> &Json {
    let is_type = |stated: &Json| {
        stated.is_array()
            || ["string", "number", "bool"]
                .iter()
                .any(|name| stated == name)
    };
    let is_typed = value.as_object().is_some_and(|it| it.len() == 2) && is_type(&value["type"]);
    value.get("value").filter(|_| is_typed).unwrap_or(value)
}

fn write_value(out: &mut Writer, value: &Json, sensitive: Option<&Sensitive>) -> Masks {
    let (value, mut masks) = (untyped(value), Masks::default());
    match value {
        Json::Array(items) => {
            out.raw("[");
            for (index, item) in items.iter().enumerate() {
                masks.add_item(
                    index,
                    write_value(out, item, sensitive.and_then(|paths| paths.item(index))),
                );
            }
            out.close("]")
        }
        Json::Object(members) => {
            out.raw("{");
            for (name, member) in members {
                masks.add_member(
                    name,
                    write_value(
                        out.key(name),
                        member,
                        sensitive.and_then(|paths| paths.member(name)),
                    ),
                );
            }
            out.close("}")
        }
        scalar => out.value(scalar),
    };
    if sensitive.is_some_and(|paths| paths.covers(value.is_array(), value.is_object())) {
        masks.into_sensitive()
    } else {
        masks
    }
}
