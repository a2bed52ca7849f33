//! One version of a gateway, as something that takes requests.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::branch::Branch;
use super::hosts::is_wildcard;
use super::paths::PathIndex;
use super::patterns::Patterns;
use super::request::SCHEMES;
use crate::analyses::gateway::*;
use crate::model::Sides;
use crate::model::value::hash;

/// Where a connection arrives.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Socket {
    pub frontend: String,
    pub scheme: &'static str,
    pub port: u16,
}

/// A listener with its rule. A listener without one takes nothing.
#[derive(Clone, Copy)]
pub(crate) struct Entrance<'g> {
    pub listener: &'g Block<'g>,
    pub rule: &'g Block<'g>,
}

impl Entrance<'_> {
    pub fn priority(&self) -> Option<i64> {
        self.rule
            .get("priority")
            .integer()
            .filter(|priority| *priority > 0)
    }
}

#[derive(Default)]
pub(crate) struct Listeners<'g> {
    pub exact: HashMap<String, Vec<Entrance<'g>>>,
    /// A listener without a host stands here as `*`.
    pub wildcards: Patterns,
    /// The entrance of each of those.
    pub wildcard_entrances: Vec<Entrance<'g>>,
    /// Those with a host that is unknown or masked.
    pub unsure: Vec<Entrance<'g>>,
}

impl<'g> Listeners<'g> {
    fn add_wildcard(&mut self, pattern: String, entrance: Entrance<'g>) {
        self.wildcards.push(pattern);
        self.wildcard_entrances.push(entrance);
    }
}

pub(crate) enum Taker<'g> {
    Nobody,
    One(Entrance<'g>),
    /// It is one of these, or nobody.
    Unsure(Vec<Entrance<'g>>, &'static str),
}

impl<'g> Taker<'g> {
    pub fn entrances(&self) -> &[Entrance<'g>] {
        match self {
            Self::Nobody => &[],
            Self::One(entrance) => std::slice::from_ref(entrance),
            Self::Unsure(entrances, _) => entrances,
        }
    }
}

pub(crate) struct Router<'g> {
    pub gateway: &'g Gateway<'g>,
    pub sockets: BTreeMap<Socket, Listeners<'g>>,
    /// A listener cannot be placed, so no request can be followed.
    pub is_blind: bool,
    paths: OnceCell<HashMap<u64, PathIndex>>,
}

pub(super) const BLIND: &str =
    "a listener's rule, port, frontend or protocol is unknown, masked or missing";

fn is_public(frontend: &Block) -> bool {
    !frontend.get("public_ip_address_id").is_blank()
}

impl<'g> Router<'g> {
    /// Frontends are told apart as public and private, so that renaming one moves nothing.
    pub fn pair(gateways: &'g Sides<Gateway<'g>>) -> Sides<Self> {
        let has_twins = |gateway: &Gateway| {
            let public = gateway
                .blocks(FRONTEND)
                .iter()
                .filter(|frontend| is_public(frontend))
                .count();
            public > 1 || gateway.blocks(FRONTEND).len() - public > 1
        };
        let by_name = gateways.iter().any(has_twins);
        gateways.as_ref().map(|gateway| Self::new(gateway, by_name))
    }

    pub fn new(gateway: &'g Gateway<'g>, frontends_by_name: bool) -> Self {
        let is_blind =
            gateway.value.is_unknown() || RULES.iter().any(|rules| gateway.is_open_ended(rules));
        let mut router = Self {
            gateway,
            sockets: BTreeMap::new(),
            is_blind,
            paths: OnceCell::new(),
        };
        for rule in gateway.blocks_of(&RULES) {
            router.is_blind |= router.place(rule, frontends_by_name).is_none();
        }
        router
    }

    fn place(&mut self, rule: &'g Block<'g>, frontends_by_name: bool) -> Option<()> {
        let listener = self.gateway.listener_of(rule).block()?;
        let frontend = self.gateway.named(listener, FRONTEND).block()?;
        let frontend = match frontends_by_name {
            true => frontend.get("name").text()?,
            false if is_public(frontend) => "public",
            false => "private",
        };
        let protocol = listener.get("protocol").text()?;
        let scheme = SCHEMES
            .into_iter()
            .find(|scheme| scheme.eq_ignore_ascii_case(protocol))?;
        let socket = Socket {
            frontend: frontend.to_owned(),
            scheme,
            port: self.gateway.port_of(listener)?,
        };
        let (listeners, entrance) = (
            self.sockets.entry(socket).or_default(),
            Entrance { listener, rule },
        );
        if listener.hosts().next().is_none() {
            listeners.add_wildcard("*".to_owned(), entrance);
        }
        for host in listener.hosts() {
            match host.text().map(str::to_ascii_lowercase) {
                Some(pattern) if is_wildcard(&pattern) => listeners.add_wildcard(pattern, entrance),
                Some(host) => listeners.exact.entry(host).or_default().push(entrance),
                None => listeners.unsure.push(entrance),
            }
        }
        Some(())
    }

    pub fn taker(&self, socket: &Socket, host: &str) -> Taker<'g> {
        if self.is_blind {
            return Taker::Unsure(Vec::new(), BLIND);
        }
        let Some(listeners) = self.sockets.get(socket) else {
            return Taker::Nobody;
        };
        let exact = listeners.exact.get(host).map_or(&[][..], Vec::as_slice);
        let wildcards = listeners
            .wildcards
            .matching(host)
            .map(|position| &listeners.wildcard_entrances[position]);
        let mut known: Vec<Entrance> = exact.iter().chain(wildcards).copied().collect();
        known.sort_by_key(|entrance| (entrance.priority(), entrance.rule.identity()));
        known.dedup_by_key(|entrance| std::ptr::from_ref(entrance.rule));
        let first = known.first().and_then(Entrance::priority);
        let may_precede = |entrance: &Entrance| {
            first
                .zip(entrance.priority())
                .is_none_or(|(first, priority)| priority <= first)
        };
        known.retain(may_precede);
        // Azure refuses a second listener for an exact host, and `host_name` takes no wildcard.
        let may_match = |entrance: &&Entrance| {
            exact.is_empty() || !entrance.listener.get("host_names").is_blank()
        };
        let is_other = |entrance: &&Entrance| !matches!(known[..], [only] if std::ptr::eq(only.rule, entrance.rule));
        let rivals: Vec<Entrance> = listeners
            .unsure
            .iter()
            .filter(may_match)
            .filter(is_other)
            .copied()
            .filter(may_precede)
            .collect();
        match known[..] {
            _ if !rivals.is_empty() => Taker::Unsure(
                [known, rivals].concat(),
                "a listener's host is unknown or masked",
            ),
            [] => Taker::Nobody,
            [only] => Taker::One(only),
            _ => Taker::Unsure(
                known,
                "several listeners match, and no priority decides between them",
            ),
        }
    }

    pub fn path_index(&self, rule: &'g Block<'g>) -> Option<&PathIndex> {
        let maps = self.gateway.blocks(PATH_MAP).iter().rev();
        let paths = self.paths.get_or_init(|| {
            maps.map(|map| (map.identity(), PathIndex::new(map)))
                .collect()
        });
        paths.get(&Branch::owner_for(self.gateway, rule).block()?.identity())
    }

    pub fn branch(&self, rule: &'g Block<'g>, path: &str) -> Option<Branch<'g>> {
        let owner = Branch::owner_for(self.gateway, rule)
            .block()
            .filter(|_| !rule.get("rule_type").is_unknown())?;
        let position = self
            .path_index(rule)
            .map_or(Some(None), |index| index.find(path))?;
        Some(Branch::new(owner, position))
    }

    /// Equal where these rules, with all that they refer to, mean the same. All rules, if the router is blind.
    pub fn signature(&self, entrances: &[Entrance]) -> Option<u64> {
        let every = self.gateway.blocks_of(&RULES).filter(|_| self.is_blind);
        let rules = every
            .chain(entrances.iter().map(|entrance| entrance.rule))
            .map(|rule| self.gateway.deep_fingerprint(rule));
        let wide = GATEWAY_WIDE.iter().chain(&RULES).map(|name| {
            if RULES.contains(name) {
                (!self.gateway.is_open_ended(name)).then_some(0)
            } else {
                self.gateway
                    .own_fingerprint(name)
                    .map(|fingerprint| hash((name, fingerprint)))
            }
        });
        rules
            .chain(wide)
            .try_fold(0_u64, |sum, part| Some(sum.wrapping_add(part?)))
    }
}
