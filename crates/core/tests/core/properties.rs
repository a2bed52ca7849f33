//! What holds for any input, tried on seeded random ones.

use fastrand::Rng;
use plansift_core::report::{Node, RouteChange, Status, Verdict};

use crate::gateways::*;
use crate::support::*;

const SETS: [&str; 8] = [
    "backend_address_pool",
    "backend_http_settings",
    "http_listener",
    "probe",
    "ssl_certificate",
    "frontend_port",
    "request_routing_rule",
    "redirect_configuration",
];

/// A fixture's first change, in a plan of its own.
fn slim(name: &str) -> Value {
    plan_of([fixture_json(&format!("{name}/plan.json"))["resource_changes"][0].take()])
}

/// Reorders a set on one side, and its masks with it.
fn shuffle(change: &mut Value, parts: &[&str], set: &str, seed: u64) {
    for part in parts {
        change[part][set]
            .as_array_mut()
            .into_iter()
            .for_each(|items| Rng::with_seed(seed).shuffle(items));
    }
}

#[test]
fn shuffling_a_set_changes_no_verdict_and_no_route() {
    let mut rng = Rng::with_seed(1);
    for name in [
        "add-site",
        "sly-true-to-false",
        "status-code-order",
        "no-edit-azurerm3",
        "agic-shared-gateway",
        "rename-pool",
        "sensitive-variable-in-set",
    ] {
        let mut plan = slim(name);
        let expected = first(&plan);
        for _ in 0..8 {
            for set in SETS {
                shuffle(
                    &mut plan["resource_changes"][0]["change"],
                    &["before", "before_sensitive"],
                    set,
                    rng.u64(..),
                );
                shuffle(
                    &mut plan["resource_changes"][0]["change"],
                    &["after", "after_unknown", "after_sensitive"],
                    set,
                    rng.u64(..),
                );
            }
            let got = first(&plan);
            let but_order = |diff| {
                Vec::from_iter(
                    differences(diff)
                        .into_iter()
                        .filter(|line| !line.ends_with("spurious Order")),
                )
            };
            assert_eq!(
                (got.verdict, but_order(&got.diff), findings(&got)),
                (
                    expected.verdict,
                    but_order(&expected.diff),
                    findings(&expected)
                ),
                "{name}"
            );
            assert_eq!(
                got.routes.unwrap().changes,
                expected.routes.as_ref().unwrap().changes,
                "{name}"
            );
        }
    }
}

pub fn scalars(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => members
            .iter()
            .for_each(|(name, member)| scalars(member, format!("{pointer}/{name}"), found)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| scalars(item, format!("{pointer}/{index}"), found)),
        _ => found.push(pointer),
    }
}

#[test]
fn an_edit_to_any_one_input_of_a_noisy_plan_is_reported() {
    const INPUT_IDS: [&str; 4] = [
        "subnet_id",
        "public_ip_address_id",
        "firewall_policy_id",
        "key_vault_secret_id",
    ];
    let (mut rng, mut edits) = (Rng::with_seed(2), 0);
    for name in ["status-code-order", "no-edit-azurerm3"] {
        let plan = slim(name);
        assert_eq!(first(&plan).verdict, Verdict::Spurious);
        let mut pointers = Vec::new();
        scalars(
            &plan["resource_changes"][0]["change"]["after"],
            "/resource_changes/0/change/after".to_owned(),
            &mut pointers,
        );
        // Each attribute once, in a random one of its blocks.
        rng.shuffle(&mut pointers);
        let attribute = |pointer: &String| pointer.replace(|it: char| it.is_ascii_digit(), "");
        pointers.sort_by_key(attribute);
        pointers.dedup_by_key(|pointer| attribute(pointer));
        for pointer in pointers {
            let last = pointer.rsplit('/').next().unwrap();
            // `sent.rs` has the edits to a TLS policy that the provider never sends.
            if pointer.contains("/ssl_policy/")
                || last == "id"
                || (last.ends_with("_id") && !INPUT_IDS.contains(&last))
            {
                continue;
            }
            let mut plan = plan.clone();
            let value = plan.pointer_mut(&pointer).unwrap();
            *value = match &*value {
                Value::Bool(flag) => json!(!flag),
                Value::Number(number) => json!(number.as_i64().unwrap() + rng.i64(1..100)),
                other => json!(format!(
                    "{}{}",
                    other.as_str().unwrap_or_default(),
                    rng.alphabetic()
                )),
            };
            let top = pointer.split('/').nth(5).unwrap();
            let resource = first(&plan);
            assert!(
                resource
                    .diff
                    .iter()
                    .any(|node| node.name == top && node.any(&|part: &Node| part.status.is_real())),
                "{name}: {pointer}"
            );
            assert_eq!(resource.verdict, Verdict::Real);
            edits += 1;
        }
    }
    assert!(edits > 200, "{edits}");
}

const HOSTS: [&str; 11] = [
    "",
    "a.x.com",
    "b.x.com",
    "a.y.com",
    "*.x.com",
    "*.com",
    "a.*",
    "?.x.com",
    "*.a.x.com",
    "*.x.*",
    "a*.y.com",
];
const PATHS: [&str; 7] = ["/*", "/a", "/a/*", "/a*", "/a/b/*", "/A/b", "/b/*"];

fn random_gateway(rng: &mut Rng) -> Value {
    let (mut hosts, mut priorities) = (HOSTS, [1, 2, 3, 4, 5]);
    rng.shuffle(&mut hosts);
    rng.shuffle(&mut priorities);
    let names = &["p", "q", "r", "s", "t"][..rng.usize(1..=5)];
    let mut gateway = gateway(&Vec::from_iter(
        names
            .iter()
            .zip(hosts)
            .zip(priorities)
            .map(|((name, host), priority)| (*name, host, priority)),
    ));
    for site in 0..names.len() {
        let mut paths = PATHS;
        rng.shuffle(&mut paths);
        let paths: Vec<_> = paths[..rng.usize(..4)]
            .iter()
            .map(|path| (*path, names[rng.usize(..names.len())]))
            .collect();
        if !paths.is_empty() {
            add_paths(&mut gateway, site, &paths);
        }
    }
    gateway
}

fn mutate(gateway: &mut Value, rng: &mut Rng) {
    let site = rng.usize(..gateway["http_listener"].as_array().unwrap().len());
    match rng.u8(..6) {
        0 => gateway["request_routing_rule"][site]["priority"] = json!(rng.i64(1..9)),
        1 => add_site(
            gateway,
            &format!("new{}", rng.u32(..)),
            HOSTS[rng.usize(..HOSTS.len())],
            rng.i64(1..9),
        ),
        2 => gateway["backend_address_pool"][site]["fqdns"] = json!(["moved"]),
        3 => gateway["url_path_map"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(|map| rng.shuffle(map["path_rule"].as_array_mut().unwrap())),
        4 => {
            gateway["http_listener"][site] = with(
                gateway["http_listener"][site].clone(),
                json!({"host_name": null, "host_names": [HOSTS[rng.usize(1..HOSTS.len())]]}),
            )
        }
        _ => *gateway = random_gateway(rng),
    }
}

fn matches(pattern: &[u8], text: &[u8]) -> bool {
    match (pattern, text) {
        ([b'*', rest @ ..], _) => (0..=text.len()).any(|skipped| matches(rest, &text[skipped..])),
        ([wanted, pattern @ ..], [byte, text @ ..]) => {
            (*wanted == b'?' || wanted.eq_ignore_ascii_case(byte)) && matches(pattern, text)
        }
        _ => pattern.is_empty() && text.is_empty(),
    }
}

#[test]
fn every_request_that_traces_differently_falls_under_a_row() {
    let (mut rng, mut differing) = (Rng::with_seed(3), 0);
    for round in 0..250 {
        let before = random_gateway(&mut rng);
        let review = open(&update(
            GATEWAY,
            &before,
            &edited(before.clone(), |it| mutate(it, &mut rng)),
        ));
        let rows = review.resource(0).unwrap().routes.unwrap().changes;
        for _ in 0..30 {
            let mut pick = |words: &[&'static str], most| {
                Vec::from_iter((0..rng.usize(1..=most)).map(|_| words[rng.usize(..words.len())]))
            };
            let host = [
                pick(&["a", "b", "ab", "x", "y"], 2),
                pick(&["x", "y", "a"], 1),
                pick(&["com", "com", "org"], 1),
            ]
            .concat()
            .join(".");
            let path = format!("/{}", pick(&["a", "b", "ab", "A", ""], 3).join("/"));
            let trace = review
                .trace(Some(0), &format!("http://{host}{path}"))
                .unwrap()
                .remove(0);
            let Some(fate) = trace.fate else { continue };
            let covers = |row: &RouteChange| {
                matches(row.host.as_bytes(), host.as_bytes())
                    && matches(row.path.as_bytes(), path.as_bytes())
            };
            let agrees = |row: &RouteChange| {
                row.fate == fate
                    && (fate.status() != Status::Changed
                        || (&row.before, &row.after) == (&trace.before.end, &trace.after.end))
            };
            assert!(
                rows.iter().any(|row| covers(row) && agrees(row)),
                "round {round}: {trace:#?} is under none of {rows:#?}"
            );
            differing += 1;
        }
        for (row, example) in rows
            .iter()
            .filter_map(|row| Some((row, row.example.as_ref()?)))
        {
            assert_eq!(
                review.trace(Some(0), example).unwrap()[0].fate,
                Some(row.fate),
                "round {round}: {example}"
            );
        }
    }
    assert!(differing > 1000, "{differing}");
}

#[test]
fn noise_alone_changes_no_route() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100 {
        let gateway = edited(random_gateway(&mut rng), |it| mutate(it, &mut rng));
        let mut sides = [gateway.clone(), gateway];
        let noise = [
            json!({"id": "old", "firewall_policy_id": "", "require_sni": false}),
            json!({"id": UNKNOWN}),
        ];
        for (side, noise) in sides.iter_mut().zip(noise) {
            side["http_listener"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|listener| *listener = with(listener.clone(), noise.clone()));
            SETS.iter().for_each(|set| {
                side[set]
                    .as_array_mut()
                    .into_iter()
                    .for_each(|blocks| rng.shuffle(blocks))
            });
        }
        let [before, after] = sides;
        let resource = sift(GATEWAY, before, after);
        assert_eq!(
            (resource.verdict, resource.routes.unwrap().changes),
            (Verdict::Spurious, vec![])
        );
    }
}
