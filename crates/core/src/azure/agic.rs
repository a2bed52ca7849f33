//! The Application Gateway Ingress Controller: which blocks it built, and how to keep them.

use std::collections::BTreeSet;

use super::gateway::*;
use super::{Proposal, references};
use crate::diff::Differ;
use crate::order::distinct;
use crate::plan::Path;
use crate::report::{Action, Finding, Severity};
use crate::value::Value;
use crate::words::{code, count, listed, some_of, verb};

const TAGS: [&str; 3] = ["managed-by-k8s-ingress", "ingress-for-aks-cluster-id", "last-updated-by-k8s-ingress"];
const TYPES: [&str; 10] = [POOL, SETTINGS, PORT, LISTENER, PROBE, REDIRECT, RULE, REWRITE, CERTIFICATE, PATH_MAP];
/// Longer names are cut to this length, and end in a hash.
const LONGEST_NAME: usize = 80;
/// Each controller has one, and each name is held against all.
const MOST_PREFIXES: usize = 100;

pub(super) struct Agic {
    /// What `APPGW_CONFIG_NAME_PREFIX` puts before its names.
    prefixes: Vec<String>,
}

fn without_hash(name: &str) -> Option<&str> {
    let (stem, hash) = name.split_at_checked(name.len().checked_sub(32)?)?;
    hash.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(stem)
}

/// The prefix of a name that nobody but AGIC would choose.
fn telltale_prefix<'n>(block_type: &str, name: &'n str) -> Option<&'n str> {
    match block_type {
        LISTENER => without_hash(name)?.strip_suffix("fl-"),
        RULE => without_hash(name)?.strip_suffix("rr-"),
        PATH_MAP => without_hash(name)?.strip_suffix("url-"),
        PROBE => name.strip_suffix("defaultprobe-Http").or(name.strip_suffix("defaultprobe-Https")),
        _ => None,
    }
}

impl Agic {
    pub fn find(gateway: &Gateway) -> Option<Self> {
        let named = gateway.blocks_of(&TYPES).filter_map(|block| telltale_prefix(block.block_type, block.name()));
        let mut prefixes = distinct(named.map(str::to_owned));
        prefixes.truncate(MOST_PREFIXES);
        if prefixes.is_empty() && TAGS.iter().any(|tag| gateway.value.get("tags").member(tag).is_some()) {
            prefixes.push(String::new());
        }
        (!prefixes.is_empty()).then_some(Self { prefixes })
    }

    pub fn owns(&self, block_type: &str, name: &str) -> bool {
        let is_number = |text: &str| text.parse::<u16>().is_ok();
        let is_cut = name.len() == LONGEST_NAME && without_hash(name).is_some();
        let fits = |own: &str| match block_type {
            POOL => {
                own == "defaultaddresspool"
                    || (own.starts_with("pool-")
                        && (is_cut || own.rsplit_once("-bp-").is_some_and(|(_, port)| is_number(port))))
            }
            SETTINGS => {
                own == "defaulthttpsetting"
                    || (own.starts_with("bp-") && (is_cut || own.split('-').skip(3).any(is_number)))
            }
            PROBE => own.starts_with("pb-") && (is_cut || own.split('-').count() >= 5),
            PORT => own.strip_prefix("fp-").is_some_and(is_number),
            REDIRECT => own.starts_with("sslr-") && without_hash(own).is_some(),
            CERTIFICATE => own.starts_with("cert-") && own.split('-').count() >= 3,
            _ => false,
        };
        match block_type {
            "tags" => TAGS.contains(&name),
            REWRITE => name.starts_with("crd-"),
            _ => {
                telltale_prefix(block_type, name).is_some()
                    || self.prefixes.iter().filter_map(|it| name.strip_prefix(&**it)).any(fits)
            }
        }
    }

    fn blocks<'g>(&self, gateway: &'g Gateway) -> impl Iterator<Item = &'g Block<'g>> {
        gateway.blocks_of(&TYPES).filter(|block| self.owns(block.block_type, block.name()))
    }

    fn lost_blocks<'g>(&self, [before, after]: &'g [Gateway; 2]) -> Vec<&'g Block<'g>> {
        self.blocks(before).filter(|block| matches!(after.counterpart(block), Link::Missing)).collect()
    }
}

fn lost_tags([before, after]: &[Gateway; 2]) -> Vec<&'static str> {
    let (old, new) = (before.value.get("tags"), after.value.get("tags"));
    TAGS.into_iter().filter(|tag| old.member(tag).is_some() && new.member(tag).is_none() && !new.is_unknown()).collect()
}

/// Says what a plan takes away from AGIC, if anything.
pub(super) fn wipe(agic: &Agic, gateways: &[Gateway; 2], action: Action) -> Option<Finding> {
    let [before, after] = Some(gateways).filter(|[_, after]| after.value.is_object())?;
    let (lost, tags) = (agic.lost_blocks(gateways), lost_tags(gateways));
    let cure = match action.is_replace() {
        true => "Avoid the replacement, or expect the sites to be down until the controller has rebuilt them.",
        false => "Add the suggested `ignore_changes` list, and plan again.",
    };
    if lost.is_empty() {
        let tags: Vec<String> = tags.iter().map(code).collect();
        let message = format!(
            "This plan removes the Kubernetes ingress controller's (AGIC) {} {}.",
            verb(tags.len(), "tag", "tags"),
            listed(&tags)
        );
        return (!tags.is_empty()).then(|| Finding::new("agic-wipe", Severity::Warning, message, cure));
    }
    let is_lost = |block: &Block| matches!(after.counterpart(block), Link::Missing);
    let kept: foldhash::HashSet<&str> = after
        .blocks(RULE)
        .iter()
        .filter_map(|rule| after.listener_of(rule).block())
        .flat_map(Block::hosts)
        .map(shown)
        .collect();
    let listeners = before.blocks(RULE).iter().filter_map(|rule| Some((rule, before.listener_of(rule).block()?)));
    let dark = listeners
        .filter(|(rule, listener)| agic.owns(LISTENER, listener.name()) && (is_lost(rule) || is_lost(listener)));
    let mut hosts = BTreeSet::new();
    for (_, listener) in dark {
        hosts.extend(listener.hosts().map(shown).filter(|host| !kept.contains(host)).map(code));
        hosts.extend(listener.hosts().next().is_none().then(|| "its catch-all listener".to_owned()));
    }
    let mut message = format!(
        "This plan deletes {} that the Kubernetes ingress controller (AGIC) built.",
        count(lost.len(), "block")
    );
    if !hosts.is_empty() {
        let goes = verb(hosts.len(), "goes", "go");
        message += &format!(" Until it builds them again, {} {goes} offline.", some_of(&Vec::from_iter(hosts), 8));
    }
    let blocks = lost.iter().map(|block| block.reference()).collect();
    Some(Finding { blocks, ..Finding::new("agic-wipe", Severity::Error, message, cure) })
}

/// The block types in which AGIC has blocks, and those without which a reference would dangle.
pub(super) fn proposal<'a>(
    agic: &Agic,
    gateways: &[Gateway; 2],
    differ: Differ,
    what_if: &dyn Fn(&[Path]) -> Value<'a>,
) -> Option<Proposal> {
    let [before, after] = Some(gateways).filter(|[_, after]| after.value.is_object())?;
    let mut types = BTreeSet::new();
    types.extend(agic.blocks(before).map(|block| block.block_type));
    let dangles =
        references::dangling(after).any(|(block, it)| types.contains(block.block_type) || types.contains(it.target));
    if agic.lost_blocks(gateways).is_empty() && lost_tags(gateways).is_empty() && !dangles {
        return None;
    }
    let tags = TAGS
        .into_iter()
        .filter(|tag| before.value.get("tags").member(tag).is_some())
        .map(|tag| Path::map_key("tags", tag));
    loop {
        let paths: Vec<Path> = types.iter().map(|block_type| Path::attribute(block_type)).chain(tags.clone()).collect();
        let tried = what_if(&paths);
        let tried = Gateway::new(&tried, differ);
        let ends = references::dangling(&tried).map(|(block, reference)| [block.block_type, reference.target]);
        let missing: Vec<&str> =
            ends.filter(|ends| types.contains(ends[0]) != types.contains(ends[1])).flatten().collect();
        if !missing.is_empty() {
            types.extend(missing);
            continue;
        }
        let own = after
            .blocks_of(&NAMED_TYPES)
            .filter(|it| types.contains(it.block_type) && !agic.owns(it.block_type, it.name()));
        let shared = own.filter(|block| block.is_listener() && before.counterpart(block).block().is_some()).count();
        let mut cost = format!(
            "Terraform stops managing {}: your own edits to them will no longer be applied.",
            listed(&Vec::from_iter(types.iter().map(code)))
        );
        if shared > 0 {
            cost += &format!(" That includes {} of your own on this shared gateway.", count(shared, "listener"));
        }
        if types.contains(CERTIFICATE) {
            cost += " It also stops rotating certificates.";
        }
        if types.is_empty() {
            cost = "Terraform stops managing those tags.".to_owned();
        }
        let is_kept = agic.blocks(before).all(|block| tried.counterpart(block).block().is_some());
        return is_kept.then(|| Proposal {
            title: "Keep all that the ingress controller built".to_owned(),
            cost,
            paths,
        });
    }
}
