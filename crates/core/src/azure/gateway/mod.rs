//! One version of a gateway, with its blocks found by name.

mod fingerprints;

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::references::{self, Reference};
use crate::diff::Differ;
use crate::mask::MASKED;
use crate::plan::LOG_MASK;
use crate::report::BlockRef;
use crate::value::{Value, hash};
use crate::words::code;

pub(super) const POOL: &str = "backend_address_pool";
pub(super) const SETTINGS: &str = "backend_http_settings";
pub(super) const LISTENER: &str = "http_listener";
pub(super) const RULE: &str = "request_routing_rule";
pub(super) const PATH_MAP: &str = "url_path_map";
pub(super) const REDIRECT: &str = "redirect_configuration";
pub(super) const REWRITE: &str = "rewrite_rule_set";
pub(super) const PROBE: &str = "probe";
pub(super) const PORT: &str = "frontend_port";
pub(super) const FRONTEND: &str = "frontend_ip_configuration";
pub(super) const CERTIFICATE: &str = "ssl_certificate";
pub(super) const PROFILE: &str = "ssl_profile";
pub(super) const ROOT_CERTIFICATE: &str = "trusted_root_certificate";
pub(super) const CLIENT_CERTIFICATE: &str = "trusted_client_certificate";
pub(super) const AUTHENTICATION_CERTIFICATE: &str = "authentication_certificate";
pub(super) const PRIVATE_LINK: &str = "private_link_configuration";
pub(super) const TCP_LISTENER: &str = "listener";
pub(super) const TCP_RULE: &str = "routing_rule";
pub(super) const TCP_SETTINGS: &str = "backend";

pub(super) const LISTENERS: [&str; 2] = [LISTENER, TCP_LISTENER];
pub(super) const RULES: [&str; 2] = [RULE, TCP_RULE];
pub(super) const NAMED_TYPES: [&str; 19] = [
    LISTENER,
    TCP_LISTENER,
    RULE,
    TCP_RULE,
    PATH_MAP,
    REDIRECT,
    REWRITE,
    SETTINGS,
    TCP_SETTINGS,
    PROBE,
    POOL,
    PORT,
    FRONTEND,
    CERTIFICATE,
    PROFILE,
    ROOT_CERTIFICATE,
    CLIENT_CERTIFICATE,
    AUTHENTICATION_CERTIFICATE,
    PRIVATE_LINK,
];

/// The essence of a name that leads nowhere.
pub(super) const MISSING: u64 = 1;

pub(super) struct Block<'v> {
    pub block_type: &'static str,
    pub value: &'v Value<'v>,
    pub references: Vec<Reference<'v>>,
    identity: u64,
    deep_fingerprint: OnceCell<Option<u64>>,
    essence: OnceCell<Option<u64>>,
}

impl<'v> Block<'v> {
    pub fn get(&self, attribute: &str) -> &'v Value<'v> {
        self.value.get(attribute)
    }

    pub fn name(&self) -> &'v str {
        shown(self.get("name"))
    }

    /// For a sentence: the type, and the name as code.
    pub fn mention(&self) -> String {
        format!("{} {}", self.block_type, code(self.name()))
    }

    pub fn reference(&self) -> BlockRef {
        BlockRef::new(self.block_type, self.get("name").text().unwrap_or_default())
    }

    /// The same for the block's other version, and for its name when masked.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    pub fn is_listener(&self) -> bool {
        LISTENERS.contains(&self.block_type)
    }

    /// A listener's hosts, as they are written. None at all means any host.
    pub fn hosts(&self) -> impl Iterator<Item = &'v Value<'v>> + Clone + use<'v> {
        let (one, several) = (self.get("host_name"), self.get("host_names"));
        [one]
            .into_iter()
            .chain(several.is_unknown().then_some(several))
            .chain(several.items())
            .filter(|host| !host.is_blank())
    }

    pub fn is_path_based(&self) -> bool {
        says(self.get("rule_type"), "PathBasedRouting")
    }
}

/// The text, or what stands for it.
pub(super) fn shown<'v>(value: &'v Value) -> &'v str {
    match value.text() {
        Some(text) => text,
        None if value.is_unknown() => "(known after apply)",
        None if value.is_open() => "(unset)",
        None => MASKED,
    }
}

/// Whether the value is that keyword, in any letter case.
pub(super) fn says(value: &Value, keyword: &str) -> bool {
    value.sealed().is_some_and(|text| text.satisfies(|text| text.eq_ignore_ascii_case(keyword)))
}

/// None for a name that is unset, unknown, or damaged by a log's mask.
pub(super) fn name_hash(name: &Value) -> Option<u64> {
    let is_unusable = |name: &str| name.is_empty() || (name.contains('*') && name.contains(LOG_MASK));
    Some(name.sealed().filter(|name| !name.satisfies(is_unusable))?.folded_hash())
}

/// Where a name leads.
#[derive(Clone, Copy)]
pub(super) enum Link<'g> {
    Unset,
    Found(&'g Block<'g>),
    Missing,
    /// The name, or a name that it might match, is not known yet.
    Unsure,
}

impl<'g> Link<'g> {
    pub fn block(self) -> Option<&'g Block<'g>> {
        if let Self::Found(block) = self { Some(block) } else { None }
    }
}

#[derive(Default)]
struct Blocks<'v> {
    all: Vec<Block<'v>>,
    by_name: HashMap<u64, usize>,
    has_unknown_names: bool,
}

pub(super) struct Gateway<'v> {
    pub value: &'v Value<'v>,
    differ: Differ<'v>,
    types: HashMap<&'static str, Blocks<'v>>,
    own_fingerprints: RefCell<HashMap<&'static str, Option<u64>>>,
}

impl<'v> Gateway<'v> {
    pub fn new(value: &'v Value<'v>, differ: Differ<'v>) -> Self {
        let index = |block_type| {
            let collection = value.get(block_type);
            let mut blocks = Blocks { has_unknown_names: collection.is_unknown(), ..Blocks::default() };
            for value in collection.items() {
                let name = name_hash(value.get("name"));
                match name {
                    Some(name) => _ = blocks.by_name.entry(name).or_insert(blocks.all.len()),
                    None => blocks.has_unknown_names = true,
                }
                blocks.all.extend(value.is_object().then(|| Block {
                    block_type,
                    value,
                    references: references::of(block_type, value),
                    identity: hash((block_type, name)),
                    deep_fingerprint: OnceCell::new(),
                    essence: OnceCell::new(),
                }));
            }
            (block_type, blocks)
        };
        Self {
            value,
            differ,
            own_fingerprints: RefCell::default(),
            types: NAMED_TYPES.into_iter().map(index).collect(),
        }
    }

    pub fn blocks(&self, block_type: &str) -> &[Block<'v>] {
        self.types.get(block_type).map_or(&[], |blocks| &blocks.all)
    }

    pub fn blocks_of(&self, block_types: &'static [&str]) -> impl Iterator<Item = &Block<'v>> + Clone {
        block_types.iter().flat_map(|block_type| self.blocks(block_type))
    }

    /// Whether the block type has blocks that the plan does not list yet.
    pub fn is_open_ended(&self, block_type: &str) -> bool {
        let blocks = self.value.get(block_type);
        blocks.is_unknown() || blocks.items().iter().any(Value::is_unknown)
    }

    /// Names match in any letter case, and masked ones match too, so nothing is missed in error.
    pub fn follow(&self, name: &Value, block_type: &str) -> Link<'_> {
        let Some(blocks) = self.types.get(block_type).filter(|_| !name.is_blank()) else { return Link::Unset };
        match name_hash(name).map(|name| blocks.by_name.get(&name)) {
            Some(Some(&at)) => Link::Found(&blocks.all[at]),
            Some(None) if !blocks.has_unknown_names => Link::Missing,
            _ => Link::Unsure,
        }
    }

    /// The same block in this version.
    pub fn counterpart(&self, block: &Block) -> Link<'_> {
        self.follow(block.get("name"), block.block_type)
    }

    /// What a block's `TYPE_name` attribute leads to.
    pub fn named(&self, holder: &Block, block_type: &str) -> Link<'_> {
        let reference = holder.references.iter().find(|it| it.attribute.strip_suffix("_name") == Some(block_type));
        reference.map_or(Link::Unset, |reference| self.follow(reference.name, block_type))
    }

    /// The references that requests really follow from this block.
    pub fn live_references<'g>(&'g self, block: &'g Block<'g>) -> impl Iterator<Item = (Reference<'g>, Link<'g>)> {
        let is_path_based = block.is_path_based();
        let is_idle = move |reference: &Reference| is_path_based && ![LISTENER, PATH_MAP].contains(&reference.target);
        let live = block.references.iter().copied().filter(move |reference| !is_idle(reference));
        live.map(|reference| (reference, self.follow(reference.name, reference.target)))
    }

    pub fn listener_of(&self, rule: &Block) -> Link<'_> {
        self.named(rule, if rule.block_type == TCP_RULE { TCP_LISTENER } else { LISTENER })
    }

    pub fn port_of(&self, listener: &Block) -> Option<u16> {
        self.named(listener, PORT).block()?.get("port").integer()?.try_into().ok()
    }

    /// Whether the provider is one that sends an API version in which v2 rules need a priority.
    pub fn is_recent(&self) -> bool {
        self.differ.is_recent()
    }

    pub fn tier(&self) -> &str {
        self.value.block("sku").get("tier").text().unwrap_or_default()
    }
}
