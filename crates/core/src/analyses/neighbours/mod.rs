//! What other resources of the plan do to a gateway: its WAF policy, its public address, its subnet's security group.

mod security_groups;

use foldhash::HashMap;

use super::conclusions::{Amendment, PlanConclusions};
use super::dangers::GUARD_REMOVED;
use super::gateway::*;
use super::gateway_waf::{guarded, sites};
use super::interface::Analysis;
use super::subject::WholePlan;
use crate::diff::{Detail, Differ};
use crate::model::value::Value;
use crate::model::words::code;
use crate::model::{Action, Finding, Severity};
use security_groups::SecurityGroups;

const WAF_POLICY: &str = "azurerm_web_application_firewall_policy";
const PUBLIC_IP: &str = "azurerm_public_ip";

pub(super) struct Neighbours;

impl Analysis for Neighbours {
    fn plan(&self, plan: &WholePlan, out: &mut PlanConclusions) {
        if plan.context.plan.has_partial_values() {
            return;
        }
        let gateways =
            Vec::from_iter(plan.of_type(GATEWAY).filter(|&index| {
                !matches!(plan.facts[index].action, Action::Create | Action::Delete)
            }));
        if gateways.is_empty() {
            return;
        }
        let policies = by_id(
            plan,
            plan.of_type(WAF_POLICY)
                .filter(|&index| plan.facts[index].has_guard_removed),
        );
        let addresses = by_id(
            plan,
            plan.of_type(PUBLIC_IP)
                .filter(|&index| plan.facts[index].action.is_replace()),
        );
        let groups = SecurityGroups::read(plan);
        if policies.is_empty() && addresses.is_empty() && groups.is_empty() {
            return;
        }
        let schema = plan.context.schemas.of(GATEWAY);
        for index in gateways {
            let Some(versions) = plan.read(index) else {
                continue;
            };
            let differ = Differ::new(
                &schema,
                plan.context.secrets,
                &versions.before,
                versions.planned(),
                Detail::Statuses,
            );
            let (before, after) = (
                Gateway::new(&versions.before, differ),
                Gateway::new(versions.planned(), differ),
            );
            let name = code(
                plan.context
                    .secrets
                    .safe_address(&plan.context.plan.changes[index].address),
            );

            let mut by_policy: HashMap<usize, Vec<&Block>> = HashMap::default();
            for site in guarded(&after) {
                if let Some(&policy) = policies.get(&id(site.policy)) {
                    by_policy.entry(policy).or_default().push(site.listener);
                }
            }
            for (policy, listeners) in by_policy {
                let sentence = format!("It guards {} on {name}.", sites(listeners));
                out.amend(
                    policy,
                    Amendment::Explain {
                        code: GUARD_REMOVED,
                        sentence,
                    },
                );
            }

            for frontend in before.blocks(FRONTEND) {
                let Some(&address) = addresses.get(&id(frontend.get("public_ip_address_id")))
                else {
                    continue;
                };
                let is_on_it = |listener: &&Block| {
                    before
                        .named(listener, FRONTEND)
                        .block()
                        .is_some_and(|it| std::ptr::eq(it, frontend))
                };
                let mut message =
                    format!("The public address of {name} is replaced, so it changes.");
                let listeners: Vec<&Block> =
                    before.blocks_of(&LISTENERS).filter(is_on_it).collect();
                if !listeners.is_empty() {
                    message += &format!(
                        " Requests for {} go to the old one until their DNS records follow.",
                        sites(listeners)
                    );
                }
                let cure = "Undo what forces the replacement, or plan to change the DNS records and any allow lists.";
                out.amend(
                    address,
                    Amendment::Add(Finding::new(
                        "gateway-address-replaced",
                        Severity::Warning,
                        message,
                        cure,
                    )),
                );
            }
            groups.check(&after, &name, out);
        }
    }
}

/// Equal for ids that differ only in letter case; 0 for none.
fn id(value: &Value) -> u64 {
    Gateway::id_fingerprint(value).unwrap_or_default()
}

fn by_id(plan: &WholePlan, indexes: impl Iterator<Item = usize>) -> HashMap<u64, usize> {
    indexes
        .filter_map(|index| Some((id(plan.read(index)?.before.get("id")), index)))
        .filter(|(id, _)| *id != 0)
        .collect()
}
