//! Every rule that a row offers is accepted, and has the effect that is shown.

use plansift_core::report::{Action, Node, Severity, Status};
use plansift_core::{Review, narrowest_rule};

use crate::support::*;

/// The way down to each innermost node that the plan changes.
fn trails(nodes: &[Node]) -> Vec<Vec<&Node>> {
    let mut found = Vec::new();
    for node in nodes.iter().filter(|node| node.status != Status::Unchanged) {
        let inner = trails(&node.children);
        found.extend(inner.is_empty().then(|| vec![node]));
        found.extend(inner.into_iter().map(|rest| [vec![node], rest].concat()));
    }
    found
}

fn names(trail: &[&Node]) -> String {
    Vec::from_iter(trail.iter().map(|node| &*node.name)).join("/")
}

/// The rows that are still changed with that list.
fn left_by(review: &mut Review, index: usize, list: &str) -> Vec<String> {
    assert_eq!(
        review.set_rules_with_placeholders(index, list),
        Ok(()),
        "{list}"
    );
    let diff = review.resource(index).unwrap().diff;
    let mut left = trails(&diff);
    left.retain(|trail| trail.iter().all(|node| node.status != Status::Ignored));
    left.iter().map(|trail| names(trail)).collect()
}

#[test]
fn a_rule_offered_in_a_real_plan_ignores_its_row() {
    let (mut rng, mut tried) = (fastrand::Rng::with_seed(17), 0);
    let estates =
        ["aws-platform", "azure-platform", "quiet-near-misses"].map(|it| format!("estates/{it}"));
    let fixtures = cases_with("plan.json").into_iter().chain(estates);
    for name in fixtures.filter(|name| !name.starts_with("scale")) {
        let mut review = case(&name);
        for index in 0..review.summary().entries.len() {
            let resource = review.resource(index).unwrap();
            if resource.action != Action::Update || review.summary().entries[index].is_output {
                continue;
            }
            let (real, spurious): (Vec<_>, Vec<_>) = trails(&resource.diff)
                .into_iter()
                .partition(|trail| trail.iter().all(|node| node.status != Status::Spurious));
            for trail in [
                rng.choose_multiple(real, 3),
                rng.choose_multiple(spurious, 1),
            ]
            .concat()
            {
                let Some(offer) = narrowest_rule(&trail) else {
                    continue;
                };
                let left = left_by(&mut review, index, &format!("[{}]", offer.rule));
                let codes = findings(&review.resource(index).unwrap());
                assert!(
                    !left.contains(&names(&trail))
                        && !codes.iter().any(|it| it.ends_with("ignore-no-effect")),
                    "{name}: {} leaves {}",
                    offer.rule,
                    names(&trail)
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 200, "{tried}");
}

fn offers(resource_type: &str, before: Value, after: Value) -> Vec<String> {
    let mut review = open(&update(resource_type, &before, &after));
    let diff = review.resource(0).unwrap().diff;
    let mut rules = Vec::new();
    for trail in trails(&diff) {
        let rule = narrowest_rule(&trail).map(|offer| offer.rule);
        if let Some(rule) = &rule {
            assert!(
                !left_by(&mut review, 0, &format!("[{rule}]")).contains(&names(&trail)),
                "{rule}"
            );
        }
        rules.push(rule.unwrap_or_else(|| "none".to_owned()));
    }
    rules
}

/// Terraform 1.11.4 planned each of these rules, and kept the row.
#[test]
fn an_objects_attributes_take_a_dot() {
    let input = |before, after| {
        offers(
            "terraform_data",
            json!({"input": before}),
            json!({"input": after}),
        )
    };
    assert_eq!(
        input(json!({"name": "a"}), json!({"name": "b"})),
        ["input.name"]
    );
    assert_eq!(
        input(json!({"a": {"name": "a"}}), json!({"a": {"name": "b"}})),
        ["input.a.name"]
    );
    assert_eq!(
        input(json!([{"size": 1}]), json!([{"size": 2}])),
        ["input[0].size"]
    );
    assert_eq!(
        input(json!({"a": {"b": 1}}), json!({"a": {"b": 1, "new": 2}})),
        ["input.a"]
    );
    assert_eq!(input(json!({"a b": 1}), json!({"a b": 2})), ["input"]);
}

#[test]
fn other_rows_offer_what_is_sure_to_work() {
    let both = |resource_type, make: fn(&str) -> Value| offers(resource_type, make("a"), make("b"));
    assert_eq!(
        both(
            "azapi_resource",
            |it| json!({"body": {"properties": {"sku": it}}, "tags": {"owner": it}})
        ),
        ["body.properties.sku", r#"tags["owner"]"#]
    );
    assert_eq!(
        both("terraform_data", |it| json!({"output": {"name": it}})),
        ["none"]
    );
    assert_eq!(
        both(
            "azurerm_resource_group",
            |it| json!({"id": it, "tags": {"${a}%{b}\"\\\n": it}})
        ),
        ["none", r#"tags["$${a}%%{b}\"\\\n"]"#]
    );
    assert_eq!(
        both(
            "other_thing",
            |it| json!({"flat": {"a": it}, "mixed": {"a": it, "b": 1}, "rule": [{"a": it}]})
        ),
        ["flat", "mixed.a", "rule"]
    );
}

#[test]
fn brackets_on_an_object_are_shown_to_ignore_all_of_it() {
    let tried = |size: Value, list| {
        let object = |name| json!({"input": {"name": name, "other": name, "size": size}});
        let mut review = open(&update("terraform_data", &object("a"), &object("b")));
        let left = left_by(&mut review, 0, list);
        let mut findings = review.resource(0).unwrap().findings.into_iter();
        let caveat = findings.find(|finding| finding.code == "ignore-caveat");
        (left.concat(), caveat.map(|it| (it.severity, it.cure)))
    };
    let use_a_dot = Some((Severity::Warning, "Write `input.name`.".to_owned()));
    assert_eq!(
        tried(json!(1), r#"[input["name"]]"#),
        (String::new(), use_a_dot.clone())
    );
    assert_eq!(
        tried(json!(1), "[input.name]"),
        ("input/other".to_owned(), None)
    );
    // With values of one type it might be a map, so either spelling is taken at its word, with a caveat.
    assert_eq!(
        tried(json!("1"), r#"[input["name"]]"#),
        ("input/other".to_owned(), use_a_dot)
    );
    let if_a_map = Some((
        Severity::Info,
        r#"In that case, write `input["name"]`."#.to_owned(),
    ));
    assert_eq!(
        tried(json!("1"), "[input.name]"),
        ("input/other".to_owned(), if_a_map)
    );
}
