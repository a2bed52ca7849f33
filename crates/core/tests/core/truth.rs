//! Every fixture's verdict, against what applying its plan really did.

use std::collections::BTreeMap;

use plansift_core::Error;
use plansift_core::report::{Counts, Node, Resource, Severity, Status, Verdict};

use crate::support::*;

fn mattering(nodes: &[Node]) -> BTreeMap<&str, &Node> {
    nodes
        .iter()
        .filter(|node| node.status.matters())
        .map(|node| (&*node.name, node))
        .collect()
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.as_str().unwrap())
}

fn hold(resource: &Resource, truth: &Value, may_be_unknown: bool, case: &str) {
    let verdicts: &[Verdict] = match truth["real_change"] == true {
        true if may_be_unknown => &[Verdict::Real, Verdict::Unknown],
        true => &[Verdict::Real],
        false => &[Verdict::Ignored, Verdict::Spurious, Verdict::None],
    };
    assert!(
        verdicts.contains(&resource.verdict),
        "{case}: {:?}",
        resource.verdict
    );
    let dangles = resource
        .findings
        .iter()
        .any(|finding| finding.code == "dangling-reference");
    assert_eq!(
        dangles,
        truth["apply_error"] == "InvalidResourceReference",
        "{case}"
    );
    if truth["wire_action"] != "update" {
        return;
    }
    let (blocks, attributes) = (
        truth["blocks"].as_object().unwrap(),
        truth["attributes"].as_object().unwrap(),
    );
    let mut shown = mattering(&resource.diff);
    shown.remove("tags_all");
    let mut expected: Vec<&str> = blocks
        .keys()
        .chain(attributes.keys())
        .map(|name| &**name)
        .collect();
    expected.sort_unstable();
    assert_eq!(Vec::from_iter(shown.keys().copied()), expected, "{case}");
    for (name, keys) in attributes.iter().filter(|(name, keys)| {
        **keys != json!([]) && shown[name.as_str()].status == Status::Changed
    }) {
        assert_eq!(
            Vec::from_iter(mattering(&shown[name.as_str()].children).into_keys()),
            Vec::from_iter(strings(keys)),
            "{case}: {name}"
        );
    }
    for (name, kinds) in blocks {
        let node = shown[name.as_str()];
        let expected: BTreeMap<&str, &str> = ["added", "removed", "changed"]
            .iter()
            .flat_map(|kind| strings(&kinds[kind]).map(|block| (block, *kind)))
            .collect();
        let got = mattering(&node.children);
        if got.keys().any(|block| block.starts_with('#')) {
            let counts = Counts::of([node]);
            let on_side = |kind| strings(&kinds[kind]).count() + strings(&kinds["changed"]).count();
            assert_eq!(
                [
                    counts.added + counts.changed,
                    counts.removed + counts.changed
                ],
                ["added", "removed"].map(on_side),
                "{case}: {name}"
            );
        } else if !(may_be_unknown && node.status == Status::Unknown && got.is_empty()) {
            let status = |(block, node): (&&'_ str, &&Node)| match node.status {
                Status::Unknown if may_be_unknown => {
                    expected.get(block).copied().unwrap_or("unknown")
                }
                status => status.name(),
            };
            assert_eq!(
                got.keys()
                    .copied()
                    .zip(got.iter().map(status))
                    .collect::<BTreeMap<_, _>>(),
                expected,
                "{case}: {name}"
            );
        }
    }
}

#[test]
fn every_verdict_agrees_with_the_apply() {
    for name in cases_with("truth.json") {
        let (truth, report) = (
            fixture_json(&format!("{name}/truth.json")),
            case(&name).export(),
        );
        for (address, expected) in truth["resources"].as_object().unwrap() {
            let resource = report
                .resources
                .iter()
                .find(|resource| resource.address == *address)
                .unwrap();
            if truth["undecidable"] == true {
                assert!(
                    resource.verdict <= Verdict::Unknown,
                    "{name}: what cannot be told must not be played down"
                );
            } else {
                hold(resource, expected, name.starts_with("unknown-"), &name);
            }
        }
    }
}

#[test]
fn every_list_gives_the_plan_that_terraform_made_with_it() {
    let mut tried = 0;
    for name in cases_with("lists.json") {
        let mut review = case(&name);
        let address = review.summary().entries[0].address.clone();
        for entry in fixture_json(&format!("{name}/lists.json"))
            .as_array()
            .unwrap()
        {
            let list = entry["list"].as_str().unwrap();
            match review.set_rules(0, Some(list)) {
                Err(Error::Rules(_)) => assert_eq!(entry["refused"], true, "{name}: {list}"),
                result => {
                    assert_eq!(
                        (result, &entry["refused"]),
                        (Ok(()), &Value::Null),
                        "{name}: {list}"
                    );
                    hold(
                        &review.resource(0).unwrap(),
                        &entry["truth"]["resources"][&address],
                        false,
                        &format!("{name}: {list}"),
                    );
                }
            }
            tried += 1;
        }
    }
    assert_eq!(tried, 78);
}

#[test]
fn the_counts_are_those_that_terraform_printed() {
    let mut compared = 0;
    for name in cases_with("truth.json") {
        let truth = fixture_json(&format!("{name}/truth.json"));
        for resource in case(&name).export().resources {
            let (Some(printed), Some(churn)) = (
                resource.printed,
                truth["resources"][&resource.address]["terraform_churn"].as_object(),
            ) else {
                continue;
            };
            let expected = ["-", "+", "~"].map(|sign| {
                churn
                    .values()
                    .map(|signs| signs[sign].as_u64().unwrap() as usize)
                    .sum::<usize>()
            });
            let got = [printed.removed, printed.added, printed.edited];
            assert!(
                got == expected
                    || (printed.at_least && got.iter().zip(expected).all(|(got, all)| *got <= all)),
                "{name}: {got:?}, not {expected:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 60);
    let resource = case("add-site").resource(0).unwrap();
    assert_eq!(resource.headline, "8 real changes, 30 spurious recreations");
    assert_eq!(
        resource.reconciliation.unwrap(),
        "Terraform prints 30 blocks removed and 38 added. In fact 8 are added and 30 are spurious recreations."
    );
}

#[test]
fn every_fixture_keeps_the_promises() {
    let mut with_errors = Vec::new();
    for name in cases_with("plan.json") {
        let review = case(&name);
        assert!(!every_export(&review).contains("CANARY"), "{name} leaks");
        let report = review.export();
        let mut listed = review.summary().entries.clone();
        listed.sort_by_key(|entry| entry.is_output);
        assert_eq!(
            listed,
            report.summary().entries,
            "{name}: the quick summary differs from the full one"
        );
        for resource in &report.resources {
            let is_unexplained =
                |node: &Node| node.status == Status::Spurious && node.reason.is_none();
            assert!(
                !resource.diff.iter().any(|node| node.any(&is_unexplained)),
                "{name}"
            );
            let changed_routes = resource
                .routes
                .iter()
                .flat_map(|routes| &routes.changes)
                .count();
            assert!(
                resource.verdict <= Verdict::Unknown || changed_routes == 0,
                "{name}: noise changes a route"
            );
        }
        if report
            .resources
            .iter()
            .flat_map(|resource| &resource.findings)
            .any(|finding| finding.severity == Severity::Error)
        {
            with_errors.push(name);
        }
    }
    let deserved = "agic-certificate-not-ignored agic-no-ignore agic-partial-ignore agic-shared-gateway dangling-probe scale-100 sku-both-set";
    assert_eq!(with_errors.join(" "), deserved);
}
