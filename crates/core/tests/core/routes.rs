//! The table of changed routes, the trace and the picture.

use plansift_core::report::{Fate, Routes, Status};

use crate::gateways::*;
use crate::support::*;

fn routes(before: Value, after: Value) -> Routes {
    sift(GATEWAY, before, after).routes.unwrap()
}

#[track_caller]
fn check(before: Value, edit: impl FnOnce(&mut Value), expected: &[&str]) {
    let rows = routes(before.clone(), edited(before, edit)).changes;
    assert_eq!(
        Vec::from_iter(
            rows.iter()
                .map(|row| format!("{}: {}", row.request, row.fate.label()))
        ),
        expected
    );
    assert!(rows.iter().all(|row| !row.causes.is_empty()));
}

#[test]
fn a_changed_host_takes_one_site_offline_and_opens_another() {
    let expected = [
        "http://shop.example.com/*: goes offline",
        "http://store.example.com/*: new",
    ];
    check(
        shop(),
        |it| it["http_listener"][0]["host_name"] = json!("store.example.com"),
        &expected,
    );
}

#[test]
fn a_new_wildcard_takes_the_traffic_of_later_rules() {
    check(
        shop(),
        |it| add_site(it, "all", "*.example.com", 15),
        &[
            "http://blog.example.com/*: moves",
            "http://*.example.com/*: new",
        ],
    );
}

#[test]
fn swapped_priorities_move_only_what_both_wildcards_match() {
    let before = gateway(&[("eu", "*.eu.example.com", 1), ("api", "api.*", 2)]);
    let expected = [
        "http://api.*.eu.example.com/*: moves",
        "http://api.eu.example.com/*: moves",
    ];
    check(
        before,
        |it| it["request_routing_rule"][0]["priority"] = json!(3),
        &expected,
    );
}

#[test]
fn reordered_path_rules_move_the_narrower_path() {
    let before = edited(shop(), |it| {
        add_paths(it, 0, &[("/api/admin/*", "blog"), ("/api/*", "shop")])
    });
    check(
        before,
        |it| {
            it["url_path_map"][0]["path_rule"]
                .as_array_mut()
                .unwrap()
                .reverse()
        },
        &["http://shop.example.com/api/admin/*: moves"],
    );
}

#[test]
fn shared_parts_reach_every_site() {
    let both = [
        "http://blog.example.com/*: handled differently",
        "http://shop.example.com/*: handled differently",
    ];
    check(
        shop(),
        |it| it["backend_http_settings"][0]["port"] = json!(8080),
        &both,
    );
    check(
        shop(),
        |it| it["probe"][0]["path"] = json!("/health"),
        &both,
    );
    check(
        shop(),
        |it| it["firewall_policy_id"] = json!("policy"),
        &both,
    );
    check(
        shop(),
        |it| it["http_listener"][1]["firewall_policy_id"] = json!("policy"),
        &both[..1],
    );
}

#[test]
fn a_renamed_pool_is_a_rename_and_other_targets_are_a_move() {
    let rename = |it: &mut Value| {
        (
            it["backend_address_pool"][0]["name"],
            it["request_routing_rule"][0]["backend_address_pool_name"],
        ) = (json!("new"), json!("new"))
    };
    check(shop(), rename, &["http://shop.example.com/*: renamed"]);
    check(
        shop(),
        |it| it["backend_address_pool"][0]["fqdns"] = json!(["elsewhere"]),
        &["http://shop.example.com/*: moves"],
    );
}

#[test]
fn unknown_and_masked_values_are_not_guessed() {
    check(
        shop(),
        |it| it["backend_address_pool"][0]["fqdns"] = json!(UNKNOWN),
        &["http://shop.example.com/*: cannot tell"],
    );
    let both = [
        "http://*/* (other hosts): cannot tell",
        "http://shop.example.com/*: cannot tell",
    ];
    check(
        shop(),
        |it| it["http_listener"][0]["host_name"] = json!(UNKNOWN),
        &both,
    );
    check(
        shop(),
        |it| it["http_listener"][0]["host_name"] = marked("hidden.example.com"),
        &both[..1],
    );
    check(
        shop(),
        |it| it["http_listener"] = json!(UNKNOWN),
        &["any request: cannot tell"],
    );
}

#[test]
fn tcp_listeners_route_too() {
    let add = |it: &mut Value| {
        push(it, "frontend_port", json!({"name": "sql", "port": 1433}));
        push(
            it,
            "listener",
            json!({"name": "db", "protocol": "Tcp", "frontend_ip_configuration_name": "public", "frontend_port_name": "sql"}),
        );
        push(
            it,
            "backend",
            json!({"name": "db", "protocol": "Tcp", "port": 1433}),
        );
        push(
            it,
            "routing_rule",
            json!({"name": "db", "priority": 1, "listener_name": "db", "backend_name": "db", "backend_address_pool_name": "shop"}),
        );
    };
    check(shop(), add, &["tcp://*:1433 (other hosts): new"]);
    let traces = open(&update(GATEWAY, &shop(), &edited(shop(), add)))
        .trace(None, "tcp://db.example.com:1433")
        .unwrap();
    assert_eq!(
        (&*traces[0].before.end, &*traces[0].after.end),
        ("no listener", "shop (shop.internal)")
    );
}

#[test]
fn real_plans_give_the_expected_fates() {
    let cases = [
        ("rename-pool", Fate::Renamed),
        ("certificate-rotated", Fate::Altered),
        ("change-settings", Fate::Altered),
        ("change-rule", Fate::Moved),
        ("remove-site", Fate::Offline),
        ("create", Fate::New),
    ];
    for (name, fate) in cases {
        let rows = case(name).resource(0).unwrap().routes.unwrap().changes;
        assert!(
            !rows.is_empty() && rows.iter().all(|row| row.fate == fate),
            "{name}"
        );
    }
}

#[test]
fn a_trace_shows_each_step_and_follows_the_what_if() {
    let after = edited(shop(), |it| add_paths(it, 0, &[("/news/*", "blog")]));
    let mut review = open(&update(GATEWAY, &shop(), &after));
    let trace = review
        .trace(Some(0), "HTTP://me:pw@Shop.example.com/NEWS/today?token=x")
        .unwrap()
        .remove(0);
    assert_eq!(
        (&*trace.url, trace.fate),
        ("http://shop.example.com/NEWS/today", Some(Fate::Moved))
    );
    let hops: Vec<_> = trace
        .after
        .hops
        .iter()
        .map(|hop| (&*hop.stage, hop.differs))
        .collect();
    assert_eq!(
        hops,
        [
            ("frontend", false),
            ("listener", false),
            ("rule", false),
            ("path", true),
            ("settings", false),
            ("probe", false),
            ("pool", true)
        ]
    );
    review.set_rules(0, Some("[request_routing_rule]")).unwrap();
    assert_eq!(
        review
            .trace(None, "http://shop.example.com/news/today")
            .unwrap()[0]
            .fate,
        None
    );
    assert_eq!(review.resource(0).unwrap().routes.unwrap().changes, []);
    for url in ["ftp://a", "tcp://a", "https://", "https://a:99999"] {
        assert!(
            review
                .trace(None, url)
                .unwrap_err()
                .to_string()
                .contains("Write it like"),
            "{url}"
        );
    }
}

#[test]
fn the_picture_puts_changed_sites_first_and_blocks_say_whom_they_serve() {
    let resource = sift(
        GATEWAY,
        shop(),
        edited(shop(), |it| {
            it["request_routing_rule"][0]["backend_address_pool_name"] = json!("blog")
        }),
    );
    let sites = resource.routes.unwrap().sites;
    assert_eq!(
        Vec::from_iter(
            sites
                .iter()
                .map(|site| (&*site.stops[0].label, site.changed))
        ),
        [
            ("http://shop.example.com", true),
            ("http://blog.example.com", false)
        ]
    );
    let into_pools = sites[0]
        .links
        .iter()
        .filter(|link| sites[0].stops[link.1].column == 4);
    assert_eq!(
        Vec::from_iter(into_pools.map(|link| (&*sites[0].stops[link.1].label, link.2))),
        [("blog", Status::Added), ("shop", Status::Removed)]
    );
    assert_eq!(
        resource
            .diff
            .iter()
            .find(|node| node.name == "probe")
            .unwrap()
            .children[0]
            .serves,
        ["blog.example.com", "shop.example.com"]
    );
}

#[test]
fn sites_whose_names_are_masked_come_in_one_order() {
    let mut plan = fixture_json("add-site/plan.json");
    plan["resource_changes"][0]["change"]["before_sensitive"] = json!(true);
    let sites = || first(&plan).routes.unwrap().sites;
    let expected = sites();
    assert!(expected.len() > 2 && (0..10).all(|_| sites() == expected));
}
