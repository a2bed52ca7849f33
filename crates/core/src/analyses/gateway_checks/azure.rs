//! What passes the plan and the provider, and Azure refuses.

use super::faults::{Faults, checks, sharing};
use crate::analyses::gateway::*;
use crate::model::BlockRef;
use crate::model::value::Value;
use crate::model::words::code;

checks! {
    DANGLING: "dangling-reference", Azure,
        "a block names another that will not exist, which Azure refuses with InvalidResourceReference",
        "Add the missing block, or correct the name. With `ignore_changes`, ignore both block types or neither.";
    DUPLICATE_PRIORITY: "duplicate-priority", Azure,
        "routing rules share a priority",
        "Give each rule its own `priority`.";
    MISSING_PRIORITY: "missing-priority", Azure,
        "rules on a v2 gateway have no priority",
        "Give every rule a `priority` from 1 to 20000.";
    LISTENER_REUSED: "listener-reused", Azure,
        "several rules use one listener",
        "Keep one rule for each listener; a path map can send its paths to several backends.";
    LISTENER_CONFLICT: "listener-conflict", Azure,
        "listeners share a frontend, a port and a host",
        "Give each its own host or port, or remove one.";
    PROBE_PROTOCOL: "probe-protocol", Azure,
        "settings and their probe use different protocols",
        "Give the probe the protocol of the settings.";
    NO_CERTIFICATE: "https-without-certificate", Azure,
        "an HTTPS listener has no certificate",
        "Set `ssl_certificate_name`.";
    WAF_TIER: "waf-tier", Azure,
        "a WAF is set up on a tier that has none",
        "Use the WAF_v2 tier, or remove the WAF.";
    TLS_MIX: "tls-policy-mix", Azure,
        "a TLS policy from before 2022 is mixed with a 2022 or CustomV2 one",
        "Use policies of one generation for the gateway and all its SSL profiles.";
    DUPLICATE_NAME: "duplicate-name", Unconfirmed,
        "blocks of one type share a name",
        "Rename or remove one.";
    DUPLICATE_PATH: "duplicate-path", Unconfirmed,
        "a path map lists one path twice",
        "Keep each path in one rule.";
    DUPLICATE_PORT: "duplicate-port", Unconfirmed,
        "frontend ports share a number",
        "Keep one `frontend_port` for each number.";
    MIXED_PROTOCOLS: "mixed-protocols", Unconfirmed,
        "listeners on one port use different protocols",
        "Give each protocol its own port.";
}

pub(super) fn find(gateway: &Gateway, faults: &mut Faults) {
    for (block, reference) in gateway.dangling() {
        let blocks = vec![
            block.reference(),
            BlockRef::new(reference.target, reference.name.text().unwrap_or_default()),
        ];
        let instance = format!(
            "{} names {} {}",
            block.mention(),
            reference.target,
            code(shown(reference.name))
        );
        faults.add(
            &DANGLING,
            (
                block.identity(),
                reference.target,
                name_hash(reference.name),
            ),
            blocks,
            instance,
        );
    }
    rules(gateway, faults);
    listeners(gateway, faults);
    duplicates(gateway, faults);
    for settings in gateway.blocks(SETTINGS) {
        let Some(probe) = gateway.named(settings, PROBE).block() else {
            continue;
        };
        if name_hash(settings.get("protocol"))
            .zip(name_hash(probe.get("protocol")))
            .is_some_and(|(one, other)| one != other)
        {
            faults.at(&PROBE_PROTOCOL, &[settings, probe]);
        }
    }
    let has_waf = gateway
        .value
        .block("waf_configuration")
        .get("enabled")
        .is_set()
        || gateway.value.get("firewall_policy_id").is_set();
    if has_waf && ["Basic", "Standard", "Standard_v2"].contains(&gateway.tier()) {
        faults.in_attributes(
            &WAF_TIER,
            &["sku", "waf_configuration", "firewall_policy_id"],
            format!("tier {}", code(gateway.tier())),
        );
    }
    let holders = [gateway.value]
        .into_iter()
        .chain(gateway.blocks(PROFILE).iter().map(|profile| profile.value));
    let mut generations: Vec<(bool, &str)> = holders
        .filter_map(|holder| tls_generation(holder.block("ssl_policy")))
        .collect();
    generations.sort();
    if let [(false, old), .., (true, new)] = generations[..] {
        faults.in_attributes(
            &TLS_MIX,
            &["ssl_policy", PROFILE],
            format!("{} and {}", code(old), code(new)),
        );
    }
}

/// Whether the policy is of the 2022 generation, and what it is called.
fn tls_generation<'v>(policy: &'v Value) -> Option<(bool, &'v str)> {
    match policy.get("policy_type").text()? {
        kind @ ("Custom" | "CustomV2") => Some((kind == "CustomV2", kind)),
        _ => policy
            .get("policy_name")
            .text()
            .and_then(|name| Some((name.strip_prefix("AppGwSslPolicy")? >= "2022", name))),
    }
}

fn rules(gateway: &Gateway, faults: &mut Faults) {
    let rules = gateway.blocks_of(&RULES);
    let priorities = rules.clone().filter(|rule| rule.get("priority").is_set());
    for group in sharing(
        priorities.map(|rule| ((rule.block_type, rule.get("priority").scalar_hash()), rule)),
    ) {
        faults.at(&DUPLICATE_PRIORITY, &group);
    }
    for group in sharing(
        rules.filter_map(|rule| Some((gateway.listener_of(rule).block()?.identity(), rule))),
    ) {
        faults.at(&LISTENER_REUSED, &group);
    }
    let is_unprioritised = gateway
        .blocks(RULE)
        .iter()
        .all(|rule| rule.get("priority").is_blank());
    if is_unprioritised && gateway.is_recent() && gateway.tier().ends_with("_v2") {
        for rule in gateway.blocks(RULE) {
            faults.at(&MISSING_PRIORITY, &[rule]);
        }
    }
}

fn listeners(gateway: &Gateway, faults: &mut Faults) {
    let socket = |listener: &Block| {
        let port = gateway.named(listener, PORT).block()?.get("port");
        Some((
            name_hash(listener.get("frontend_ip_configuration_name"))?,
            port.is_set().then(|| port.scalar_hash())?,
        ))
    };
    let placed = gateway
        .blocks_of(&LISTENERS)
        .filter_map(|listener| Some((socket(listener)?, listener)));
    for group in sharing(placed) {
        let mut claims = Vec::new();
        for listener in &group {
            let mut hosts: Vec<u64> = listener
                .hosts()
                .filter_map(name_hash)
                .chain(listener.hosts().next().is_none().then_some(0))
                .collect();
            hosts.sort();
            hosts.dedup();
            claims.extend(hosts.into_iter().map(|host| (host, *listener)));
        }
        for rivals in &sharing(claims) {
            faults.at(&LISTENER_CONFLICT, rivals);
        }
        let mut protocols: Vec<(u64, &Block)> = group
            .iter()
            .filter_map(|it| Some((name_hash(it.get("protocol"))?, *it)))
            .collect();
        protocols.sort_by_key(|(protocol, listener)| (*protocol, listener.name()));
        protocols.dedup_by_key(|(protocol, _)| *protocol);
        if protocols.len() > 1 {
            faults.at(
                &MIXED_PROTOCOLS,
                &Vec::from_iter(protocols.into_iter().map(|(_, listener)| listener)),
            );
        }
    }
    for listener in gateway.blocks(LISTENER) {
        if says(listener.get("protocol"), "Https")
            && listener.get("ssl_certificate_name").is_blank()
        {
            faults.at(&NO_CERTIFICATE, &[listener]);
        }
    }
}

fn duplicates(gateway: &Gateway, faults: &mut Faults) {
    let named = gateway
        .blocks_of(&NAMED_TYPES)
        .filter(|block| name_hash(block.get("name")).is_some());
    for group in &sharing(named.map(|block| (block.identity(), block))) {
        faults.at(&DUPLICATE_NAME, &group[..1]);
    }
    let ports = gateway
        .blocks(PORT)
        .iter()
        .filter(|port| port.get("port").is_set());
    for group in &sharing(ports.map(|port| (port.get("port").scalar_hash(), port))) {
        faults.at(&DUPLICATE_PORT, group);
    }
    for map in gateway.blocks(PATH_MAP) {
        let paths = map
            .get("path_rule")
            .items()
            .iter()
            .flat_map(|rule| rule.get("paths").items());
        for group in sharing(paths.filter_map(|path| Some((name_hash(path)?, path)))) {
            let instance = format!("{} in {}", code(shown(group[0])), map.mention());
            faults.add(
                &DUPLICATE_PATH,
                (map.identity(), name_hash(group[0])),
                vec![map.reference()],
                instance,
            );
        }
    }
}
