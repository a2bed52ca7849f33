//! A rule in the security group of a gateway's subnet that cuts off its management ports or a listener's.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::id;
use crate::analyses::conclusions::{Amendment, PlanConclusions};
use crate::analyses::dangers::port_ranges;
use crate::analyses::gateway::*;
use crate::analyses::gateway_waf::sites;
use crate::analyses::subject::WholePlan;
use crate::model::value::{Value, hash};
use crate::model::{Action, Finding, Order, Severity, Side, Sides, distinct};

const GROUP: &str = "azurerm_network_security_group";
const RULE_RESOURCE: &str = "azurerm_network_security_rule";
const ASSOCIATION: &str = "azurerm_subnet_network_security_group_association";
const ANYONE: [&str; 3] = ["*", "internet", "0.0.0.0/0"];

/// An inbound rule that bears on TCP.
#[derive(Clone)]
struct Rule {
    priority: i64,
    allows: bool,
    sources: Vec<String>,
    ports: Vec<RangeInclusive<u16>>,
    /// It is for some addresses only, which may not be the gateway's.
    is_narrow: bool,
}

/// A group's rules by name. `None` stands for one that cannot be read yet.
#[derive(Default)]
struct Group {
    rules: Sides<HashMap<u64, Option<Rule>>>,
    /// The first resource that changes it.
    changed_by: Option<usize>,
}

#[derive(Default)]
pub(super) struct SecurityGroups {
    /// By resource group and name.
    groups: HashMap<u64, Group>,
    /// For each subnet, its group on each side, and the association if that changes.
    subnets: HashMap<u64, (Sides<Option<u64>>, Option<usize>)>,
}

fn set_rule(rules: &mut HashMap<u64, Option<Rule>>, value: &Value) {
    let texts = |one: &str, several: &str| {
        Vec::from_iter(
            [value.get(one)]
                .into_iter()
                .chain(value.get(several).items())
                .filter(|it| !it.is_blank()),
        )
    };
    let read = || {
        let sources = texts("source_address_prefix", "source_address_prefixes");
        Some(Rule {
            priority: value.get("priority").integer()?,
            allows: value.get("access").text()?.eq_ignore_ascii_case("allow"),
            sources: sources
                .iter()
                .map(|it| Some(it.text()?.to_ascii_lowercase()))
                .collect::<Option<_>>()?,
            ports: port_ranges(&texts("destination_port_range", "destination_port_ranges"))?,
            is_narrow: !["*", "VirtualNetwork"]
                .iter()
                .any(|all| says(value.get("destination_address_prefix"), all)),
        })
    };
    let is_tcp = ["*", "Tcp"]
        .iter()
        .any(|protocol| says(value.get("protocol"), protocol));
    if value.is_unknown() || (is_tcp && says(value.get("direction"), "Inbound")) {
        rules.insert(id(value.get("name")), read());
    } else {
        rules.remove(&id(value.get("name")));
    }
}

impl SecurityGroups {
    pub fn read(plan: &WholePlan) -> Self {
        let mut all = Self::default();
        let changes = |index: usize| plan.facts[index].action != Action::NoOp;
        if ![GROUP, RULE_RESOURCE, ASSOCIATION]
            .iter()
            .any(|kind| plan.of_type(kind).any(changes))
            || plan.of_type(ASSOCIATION).next().is_none()
        {
            return all;
        }
        let mut keys_by_id = HashMap::default();
        for (kind, name) in [
            (GROUP, "name"),
            (RULE_RESOURCE, "network_security_group_name"),
            (ASSOCIATION, ""),
        ] {
            for (index, versions) in plan
                .of_type(kind)
                .filter_map(|index| Some((index, plan.read(index)?)))
            {
                let values = Sides::new(&versions.before, versions.planned());
                let known = if values.after.is_object() {
                    values.after
                } else {
                    values.before
                };
                let key = hash((id(known.get("resource_group_name")), id(known.get(name))));
                if kind == ASSOCIATION {
                    let groups = values.map(|side| {
                        keys_by_id
                            .get(&id(side.get("network_security_group_id")))
                            .copied()
                    });
                    let subnet = all.subnets.entry(id(known.get("subnet_id"))).or_default();
                    subnet.0 = Sides::from_fn(|side| groups[side].or(subnet.0[side]));
                    subnet.1 = subnet.1.or(changes(index).then_some(index));
                    continue;
                }
                // The other rules of a group that the plan does not list are not known.
                if kind == GROUP {
                    keys_by_id.extend(
                        Some((id(values.before.get("id")), key)).filter(|(id, _)| *id != 0),
                    );
                    all.groups.entry(key).or_default().add_group(values);
                }
                let Some(group) = all.groups.get_mut(&key) else {
                    continue;
                };
                if kind == RULE_RESOURCE {
                    group.add_rule(values);
                }
                if changes(index)
                    && (kind == RULE_RESOURCE
                        || values.before.get("security_rule") != values.after.get("security_rule"))
                {
                    group.changed_by.get_or_insert(index);
                }
            }
        }
        all.subnets.remove(&0);
        all
    }

    pub fn is_empty(&self) -> bool {
        self.subnets.is_empty()
    }

    pub fn check(&self, gateway: &Gateway, name: &str, out: &mut PlanConclusions) {
        let subnet = id(gateway
            .value
            .block("gateway_ip_configuration")
            .get("subnet_id"));
        let Some((keys, association)) = self.subnets.get(&subnet) else {
            return;
        };
        let groups = keys.map(|key| self.groups.get(&key?));
        let Some(culprit) = groups
            .after
            .and_then(|group| association.or(group.changed_by))
        else {
            return;
        };
        let is_cut_off = |port: u16, source: Option<&str>| {
            let admits = Sides::from_fn(|side| {
                groups[side].map_or(Some(true), |group| group.admits(side, port, source))
            });
            admits.zipped().is_some_and(Sides::only_before)
        };
        let mut warn = |message: String, cure: &str| {
            let finding = Finding::new("gateway-cut-off", Severity::Warning, message, cure);
            out.amend(culprit, Amendment::Add(finding));
        };
        let management = if matches!(gateway.tier(), "Standard" | "WAF") {
            [65503, 65534]
        } else {
            [65200, 65535]
        };
        if (management[0]..=management[1]).any(|port| is_cut_off(port, Some("gatewaymanager"))) {
            let message = format!(
                "The subnet of {name} no longer admits `GatewayManager` on ports {}-{}. Azure needs them to run the gateway, unless it is deployed as a private one.",
                management[0], management[1]
            );
            let cure = "Keep an inbound rule that allows those TCP ports from `GatewayManager`, before any rule that denies them.";
            warn(message, cure);
        }
        let is_public = |listener: &&Block| {
            gateway
                .named(listener, FRONTEND)
                .block()
                .is_some_and(|it| !it.get("public_ip_address_id").is_blank())
        };
        let listeners: Vec<&Block> = gateway.blocks_of(&LISTENERS).filter(is_public).collect();
        for port in distinct(listeners.iter().filter_map(|it| gateway.port_of(it)))
            .into_iter()
            .filter(|port| is_cut_off(*port, None))
        {
            let affected = sites(
                listeners
                    .iter()
                    .copied()
                    .filter(|it| gateway.port_of(it) == Some(port)),
            );
            let message = format!(
                "The subnet of {name} no longer admits port {port} from the internet, which cuts off {affected}."
            );
            let cure =
                "Keep an inbound rule that allows that port, before any rule that denies it.";
            warn(message, cure);
        }
    }
}

impl Group {
    fn add_group(&mut self, values: Sides<&Value>) {
        for side in Side::BOTH {
            // Rules that are not written in the group stay as they are.
            let rules = Some(values[side].get("security_rule"))
                .filter(|it| !it.is_unknown())
                .unwrap_or(values.before.get("security_rule"));
            for rule in rules.items() {
                set_rule(&mut self.rules[side], rule);
            }
        }
    }

    fn add_rule(&mut self, values: Sides<&Value>) {
        if values.before.is_object() {
            self.rules.after.remove(&id(values.before.get("name")));
        }
        for side in Side::BOTH
            .into_iter()
            .filter(|side| values[*side].is_object())
        {
            set_rule(&mut self.rules[side], values[side]);
        }
    }

    /// Whether that service tag, or else anyone outside the network, reaches the port. None if it cannot be told.
    fn admits(&self, side: Side, port: u16, tag: Option<&str>) -> Option<bool> {
        let mut rules: Vec<&Rule> = self.rules[side]
            .values()
            .map(Option::as_ref)
            .collect::<Option<_>>()?;
        rules.retain(|rule| rule.ports.iter().any(|ports| ports.contains(&port)));
        rules.order_by_key(|rule| rule.priority);
        let is_inside = |source: &str| {
            ["virtualnetwork", "azureloadbalancer", "gatewaymanager"].contains(&source)
        };
        let decides = |rule: &&Rule| {
            let is_for_all = rule
                .sources
                .iter()
                .any(|source| ANYONE.contains(&&**source) || Some(&**source) == tag);
            if rule.allows {
                is_for_all || (tag.is_none() && !rule.sources.iter().all(|it| is_inside(it)))
            } else {
                is_for_all && !rule.is_narrow
            }
        };
        // The last default rule denies everything.
        Some(
            rules
                .into_iter()
                .find(decides)
                .is_some_and(|rule| rule.allows),
        )
    }
}
