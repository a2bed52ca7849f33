//! What becomes of one request in one version of a gateway, and how two such outcomes compare.

use super::branch::Branch;
use super::request::url;
use super::router::{Entrance, Router, Taker};
use crate::analyses::gateway::*;
use crate::model::value::{NULL, Value, hash};
use crate::model::words::some_of;
use crate::model::{BlockRef, Fate};

/// Blocks of one kind that are looked at as causes of one row.
const MOST_CAUSES: usize = 20;

pub(super) enum Outcome<'g> {
    Refused,
    /// The signature is equal where nothing that could take the request changes.
    Unsure {
        why: &'static str,
        signature: Option<u64>,
        entrances: Vec<Entrance<'g>>,
    },
    Served(Passage<'g>),
}

#[derive(Clone, Copy)]
pub(super) struct Passage<'g> {
    pub gateway: &'g Gateway<'g>,
    pub entrance: Entrance<'g>,
    pub branch: Branch<'g>,
}

/// One thing that is done to a request on its way. The fingerprint is None while it is unknown.
pub(super) struct Aspect<'g> {
    pub label: &'static str,
    pub block: Option<&'g Block<'g>>,
    pub fingerprint: Option<u64>,
}

impl Aspect<'_> {
    fn name(&self) -> &str {
        self.block.map_or(
            if self.fingerprint == Some(MISSING) {
                "a block that does not exist"
            } else {
                "none"
            },
            Block::name,
        )
    }
}

impl<'g> Outcome<'g> {
    pub fn of(router: &Router<'g>, taker: &Taker<'g>, path: &str) -> Self {
        let unsure = |why| Self::Unsure {
            why,
            signature: router.signature(taker.entrances()),
            entrances: taker.entrances().to_vec(),
        };
        let entrance = match taker {
            Taker::Nobody => return Self::Refused,
            Taker::Unsure(_, why) => return unsure(why),
            Taker::One(entrance) => *entrance,
        };
        let Some(branch) = router.branch(entrance.rule, path) else {
            return unsure("its path map is unknown, masked or missing");
        };
        let passage = Passage {
            gateway: router.gateway,
            entrance,
            branch,
        };
        let links = [POOL, REDIRECT, branch.settings_type()]
            .map(|block_type| branch.link(router.gateway, block_type));
        match passage.destination() {
            _ if links.iter().any(|link| matches!(link, Link::Missing)) => {
                unsure("it leads to a block that does not exist")
            }
            Some(_) if !links.iter().any(|link| matches!(link, Link::Unsure)) => {
                Self::Served(passage)
            }
            _ => unsure("its backend is unknown or not given"),
        }
    }

    pub fn end(&self) -> String {
        match self {
            Self::Refused => "no listener".to_owned(),
            Self::Unsure { why, .. } => format!("cannot tell: {why}"),
            Self::Served(passage) => passage.end(),
        }
    }

    /// The blocks on the way, and the gateway's attributes that bear on it.
    pub fn blocks(&self, only_entrance: bool) -> Vec<BlockRef> {
        let mut blocks = Vec::new();
        match self {
            Self::Refused => {}
            Self::Unsure { entrances, .. } => blocks.extend(
                entrances
                    .iter()
                    .take(MOST_CAUSES)
                    .flat_map(|it| [it.listener, it.rule])
                    .map(Block::reference),
            ),
            Self::Served(passage) => {
                let Entrance { listener, rule } = passage.entrance;
                let socket = [PORT, FRONTEND]
                    .map(|block_type| passage.gateway.named(listener, block_type).block());
                blocks.extend(
                    [listener, rule]
                        .into_iter()
                        .chain(socket.into_iter().flatten())
                        .map(Block::reference),
                );
                if !only_entrance {
                    let further = passage
                        .aspects()
                        .into_iter()
                        .filter_map(|aspect| aspect.block);
                    let further = [passage.branch.owner]
                        .into_iter()
                        .chain(passage.destination())
                        .chain(further);
                    for block in further.filter(|block| !block.is_listener()) {
                        blocks.push(block.reference());
                        if matches!(
                            block.block_type,
                            SETTINGS | TCP_SETTINGS | PROFILE | REDIRECT
                        ) {
                            let parts = passage
                                .gateway
                                .live_references(block)
                                .filter_map(|(_, link)| link.block());
                            blocks.extend(parts.take(MOST_CAUSES).map(Block::reference));
                        }
                    }
                    blocks.extend(GATEWAY_WIDE.map(|name| BlockRef::new(name, "")));
                }
            }
        }
        blocks
    }
}

impl<'g> Passage<'g> {
    /// The redirect, or else the pool.
    pub fn destination(&self) -> Option<&'g Block<'g>> {
        self.branch
            .link(self.gateway, REDIRECT)
            .block()
            .or_else(|| self.branch.link(self.gateway, POOL).block())
    }

    /// Such a pool answers 502, unless network interfaces join it.
    pub fn has_empty_pool(&self) -> bool {
        let is_empty =
            |pool: &Block| pool.get("fqdns").is_blank() && pool.get("ip_addresses").is_blank();
        self.destination()
            .is_some_and(|block| block.block_type == POOL && is_empty(block))
    }

    fn destination_fingerprint(&self) -> Option<u64> {
        let block = self.destination()?;
        if block.block_type == POOL {
            return self.gateway.effect(block);
        }
        let Some(listener) = target_listener(self.gateway, block) else {
            let target = block.get("target_url");
            return (!target.is_unknown() && !block.get("target_listener_name").is_unknown())
                .then(|| hash((REDIRECT, target.scalar_hash())));
        };
        let mut parts = listener
            .hosts()
            .chain([listener.get("protocol")])
            .map(Gateway::id_fingerprint);
        let port = self.gateway.effect_at(self.gateway.named(listener, PORT))?;
        parts.try_fold(port, |sum, part| Some(sum.wrapping_add(part?)))
    }

    pub fn end(&self) -> String {
        self.destination()
            .map(|block| describe_destination(self.gateway, block))
            .unwrap_or_default()
    }

    pub fn aspects(&self) -> [Aspect<'g>; 10] {
        let (gateway, listener) = (self.gateway, self.entrance.listener);
        let aspect = |label, link: Link<'g>| Aspect {
            label,
            block: link.block(),
            fingerprint: gateway.effect_at(link),
        };
        let own = |names: &[&'static str]| {
            names.iter().try_fold(0, |so_far, name| {
                Some(hash((so_far, gateway.own_fingerprint(name)?)))
            })
        };
        let redirect = self.branch.link(gateway, REDIRECT);
        let settings = if redirect.block().is_some() {
            Link::Unset
        } else {
            self.branch.link(gateway, self.branch.settings_type())
        };
        let rewrite = self.branch.link(gateway, REWRITE);
        let is_secure = ["https", "tls"]
            .iter()
            .any(|scheme| says(listener.get("protocol"), scheme));
        let profile = aspect("TLS policy", gateway.named(listener, PROFILE));
        let has_own_policy = profile
            .block
            .is_some_and(|profile| profile.get("ssl_policy").is_set());
        let tls = profile
            .fingerprint
            .zip(if is_secure && !has_own_policy {
                own(&["ssl_policy"])
            } else {
                Some(0)
            })
            .map(hash);
        let policy = Gateway::id_fingerprint(self.waf_policy());
        let waf = policy
            .zip(own(&[
                "waf_configuration",
                "force_firewall_policy_association",
            ]))
            .map(hash);
        let options = gateway
            .effect(listener)
            .zip(own(&["custom_error_configuration", "global"]))
            .map(hash);
        let rerouted = if self.reroutes() {
            gateway.deep_fingerprint(self.branch.owner)
        } else {
            Some(0)
        };
        [
            aspect("frontend address", gateway.named(listener, FRONTEND)),
            aspect("certificate", gateway.named(listener, CERTIFICATE)),
            Aspect {
                fingerprint: tls,
                ..profile
            },
            Aspect {
                label: "listener options",
                block: None,
                fingerprint: options,
            },
            Aspect {
                label: "WAF policy",
                block: None,
                fingerprint: if listener.block_type == LISTENER {
                    waf
                } else {
                    Some(0)
                },
            },
            aspect("rewrite", rewrite),
            Aspect {
                label: "path map after the rewrite",
                block: None,
                fingerprint: rerouted,
            },
            aspect("redirect options", redirect),
            aspect("settings", settings),
            aspect(
                "probe",
                settings
                    .block()
                    .map_or(Link::Unset, |settings| gateway.named(settings, PROBE)),
            ),
        ]
    }

    /// The most specific policy is the one that applies.
    pub fn waf_policy(&self) -> &'g Value<'g> {
        let holders = [
            self.branch.path_rule.unwrap_or(&NULL),
            self.entrance.listener.value,
            self.gateway.value,
        ];
        holders
            .into_iter()
            .map(|holder| holder.get("firewall_policy_id"))
            .find(|id| !id.is_blank())
            .unwrap_or(&NULL)
    }

    /// Whether a rewrite may send the request through the path map again.
    pub fn reroutes(&self) -> bool {
        let rules = self
            .branch
            .link(self.gateway, REWRITE)
            .block()
            .map_or(&[][..], |set| set.get("rewrite_rule").items());
        self.branch.owner.block_type == PATH_MAP
            && rules
                .iter()
                .any(|rule| !rule.block("url").get("reroute").is_blank())
    }
}

fn target_listener<'g>(gateway: &'g Gateway, redirect: &Block) -> Option<&'g Block<'g>> {
    gateway.named(redirect, LISTENER).block()
}

/// A pool's targets, or where a redirect points.
pub(super) fn targets(gateway: &Gateway, block: &Block) -> String {
    if block.block_type == REDIRECT {
        let Some(listener) = target_listener(gateway, block) else {
            return shown(block.get("target_url")).to_owned();
        };
        let host = listener.hosts().next().map_or("the same host", shown);
        let scheme = shown(listener.get("protocol")).to_ascii_lowercase();
        return gateway.port_of(listener).map_or_else(
            || listener.name().to_owned(),
            |port| url(&scheme, host, port, ""),
        );
    }
    let lists = [block.get("fqdns"), block.get("ip_addresses")];
    let targets = lists.into_iter().flat_map(|list| {
        list.is_unknown()
            .then_some(list)
            .into_iter()
            .chain(list.items())
    });
    let targets: Vec<&str> = targets.map(shown).collect();
    if targets.is_empty() {
        "no listed targets".to_owned()
    } else {
        some_of(&targets, 2)
    }
}

fn describe_destination(gateway: &Gateway, block: &Block) -> String {
    match block.block_type {
        REDIRECT => format!("redirect to {}", targets(gateway, block)),
        _ => format!("{} ({})", block.name(), targets(gateway, block)),
    }
}

/// The change of fate, if any, and what differs on the way.
pub(super) fn compare(before: &Outcome, after: &Outcome) -> Option<(Fate, Vec<String>)> {
    let (old, new) = match (before, after) {
        (Outcome::Refused, Outcome::Refused) => return None,
        (
            Outcome::Unsure {
                signature: old @ Some(_),
                ..
            },
            Outcome::Unsure { signature: new, .. },
        ) if old == new => {
            return None;
        }
        (Outcome::Unsure { .. }, _) | (_, Outcome::Unsure { .. }) => {
            return Some((Fate::CannotTell, Vec::new()));
        }
        (Outcome::Served(_), Outcome::Refused) => return Some((Fate::Offline, Vec::new())),
        (Outcome::Refused, Outcome::Served(_)) => return Some((Fate::New, Vec::new())),
        (Outcome::Served(old), Outcome::Served(new)) => (old, new),
    };
    let (mut differences, mut is_altered) = (Vec::new(), false);
    for (old, new) in old.aspects().iter().zip(new.aspects()) {
        let (old_name, new_name) = (old.name(), new.name());
        match old.fingerprint.zip(new.fingerprint) {
            Some((old, new)) if old == new => continue,
            Some(_) if old_name != new_name => {
                differences.push(format!("{}: {old_name} → {new_name}", new.label))
            }
            Some(_) => differences.push(format!("{}: changed", new.label)),
            None => differences.push(format!("{}: known only after apply", new.label)),
        }
        is_altered |= old.fingerprint.and(new.fingerprint).is_some();
    }
    // Between a redirect and a pool, everything differs.
    if old.destination().map(|block| block.block_type)
        != new.destination().map(|block| block.block_type)
    {
        return Some((Fate::Moved, Vec::new()));
    }
    let is_renamed = old
        .destination()
        .zip(new.destination())
        .is_some_and(|(old, new)| old.block_type == POOL && old.identity() != new.identity());
    let fate = match old
        .destination_fingerprint()
        .zip(new.destination_fingerprint())
    {
        None => Fate::CannotTell,
        _ if new.has_empty_pool() && !old.has_empty_pool() => Fate::Offline,
        Some((old, new)) if old != new => Fate::Moved,
        _ if is_altered => Fate::Altered,
        _ if !differences.is_empty() => Fate::CannotTell,
        _ if is_renamed => Fate::Renamed,
        _ => return None,
    };
    Some((fate, differences))
}
