//! Azure's service limits.

use foldhash::HashSet;

use super::faults::{Faults, checks};
use crate::analyses::gateway::*;
use crate::analyses::routes::Branch;
use crate::model::BlockRef;
use crate::model::value::Value;

checks! {
    LIMIT: "service-limit", Azure,
        "the gateway is over a limit of the service",
        "Remove or share some of these, or split the sites over several gateways.";
}

/// The block type, its limit, and whether an old WAF rule set lowers that.
const PER_GATEWAY: [(&str, usize, bool); 12] = [
    (LISTENER, 200, true),
    (RULE, 400, true),
    (PORT, 100, true),
    (SETTINGS, 100, true),
    (CERTIFICATE, 100, true),
    (REDIRECT, 100, true),
    (POOL, 100, false),
    (REWRITE, 400, false),
    (ROOT_CERTIFICATE, 100, false),
    (AUTHENTICATION_CERTIFICATE, 100, false),
    (FRONTEND, 4, false),
    (PRIVATE_LINK, 2, false),
];
const WITH_OLD_WAF: usize = 40;
const ACTIVE_LISTENERS: usize = 100;

fn has_old_waf(gateway: &Gateway) -> bool {
    let waf = gateway.value.block("waf_configuration");
    waf.get("enabled").is_set()
        && matches!(
            waf.get("rule_set_version").text(),
            Some("2.2.9" | "3.0" | "3.1")
        )
}

pub(super) fn find(gateway: &Gateway, faults: &mut Faults) {
    let mut hold = |block: BlockRef, what: String, number: usize, limit: usize| {
        if number > limit {
            faults.add(
                &LIMIT,
                &what,
                vec![block],
                format!("{number} {what}, of at most {limit}"),
            );
        }
    };
    for (block_type, limit, is_lowered) in PER_GATEWAY {
        let (limit, why) = if is_lowered && has_old_waf(gateway) {
            (WITH_OLD_WAF, " with a WAF on CRS 3.1 or older")
        } else {
            (limit, "")
        };
        hold(
            BlockRef::new(block_type, ""),
            format!("{block_type} blocks{why}"),
            gateway.blocks(block_type).len(),
            limit,
        );
    }
    // A listener that only redirects is not active.
    let active = gateway.blocks(RULE).iter().filter(|rule| {
        Branch::owner_for(gateway, rule)
            .block()
            .is_some_and(|owner| {
                Branch::within(owner)
                    .take(101)
                    .any(|it| it.name_of(POOL).is_set())
            })
    });
    let active: HashSet<u64> = active
        .filter_map(|rule| name_hash(rule.get("http_listener_name")))
        .collect();
    hold(
        BlockRef::new(LISTENER, ""),
        "active listeners".to_owned(),
        active.len(),
        ACTIVE_LISTENERS,
    );

    let total = |holder: &Value, names: &[&str]| {
        names
            .iter()
            .map(|name| holder.get(name).items().len())
            .sum::<usize>()
    };
    let in_rules = |set: &Block, names: &[&str]| {
        set.get("rewrite_rule")
            .items()
            .iter()
            .map(|rule| total(rule, names))
            .sum()
    };
    for block in gateway.blocks_of(&[POOL, PATH_MAP, LISTENER, REWRITE]) {
        let counts: &[(&str, usize, usize)] = match block.block_type {
            POOL => &[(
                "targets",
                total(block.value, &["fqdns", "ip_addresses"]),
                1200,
            )],
            PATH_MAP => &[("path rules", total(block.value, &["path_rule"]), 100)],
            LISTENER => &[("hosts", total(block.value, &["host_names"]), 5)],
            _ => &[
                ("conditions", in_rules(block, &["condition"]), 40),
                (
                    "actions",
                    in_rules(
                        block,
                        &[
                            "request_header_configuration",
                            "response_header_configuration",
                            "url",
                        ],
                    ),
                    40,
                ),
            ],
        };
        for (what, number, limit) in counts.iter().filter(|(_, number, limit)| number > limit) {
            hold(
                block.reference(),
                format!("{what} in {}", block.mention()),
                *number,
                *limit,
            );
        }
    }
}
