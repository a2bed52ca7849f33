//! The requests whose fate changes.
//!
//! The patterns of both versions divide all requests into finitely many kinds. One sample of
//! each kind is sent through both, so effects at a distance are found like any other.

use foldhash::HashSet;

use super::fate::{Outcome, compare};
use super::hosts;
use super::paths::PathIndex;
use super::patterns::Patterns;
use super::request::url;
use super::router::{BLIND, Router, Socket, Taker};
use crate::analyses::gateway::{Changes, GATEWAY_WIDE, NAMED_TYPES, RULES};
use crate::model::{BlockRef, Cause, Fate, RouteChange, Side, Sides, distinct};

/// Steps of work, far more than a gateway within Azure's limits needs.
const BUDGET: usize = 20_000_000;
/// What following one route costs, in those steps.
const ROUTE_COST: usize = 200;
const NEIGHBOUR_COST: usize = 10;

#[derive(Default)]
pub(super) struct Table {
    pub rows: Vec<RouteChange>,
    pub unchanged: usize,
    /// The identities of the listeners that take any of the rows' requests.
    pub affected: HashSet<u64>,
}

struct Builder<'b, 'g> {
    routers: &'b Sides<Router<'g>>,
    changes: &'b Changes<'b>,
    budget: usize,
    table: Table,
}

impl Table {
    pub fn new(routers: &Sides<Router>, changes: &Changes) -> Self {
        if routers.iter().any(|router| router.is_blind) {
            return Self::undecided(routers, changes, BLIND);
        }
        let mut builder = Builder {
            routers,
            changes,
            budget: BUDGET,
            table: Self::default(),
        };
        let sockets = distinct(routers.iter().flat_map(|router| router.sockets.keys()));
        if sockets
            .into_iter()
            .try_for_each(|socket| builder.socket(socket))
            .is_none()
        {
            return Self::undecided(
                routers,
                changes,
                "the gateway has too many hosts and paths to follow",
            );
        }
        builder
            .table
            .rows
            .sort_by(|a, b| (a.fate, &a.host).cmp(&(b.fate, &b.host)));
        builder.table
    }

    /// One row for every request, unless nothing that routes changes.
    fn undecided(routers: &Sides<Router>, changes: &Changes, why: &str) -> Self {
        let names = NAMED_TYPES.iter().chain(&GATEWAY_WIDE);
        let causes: Vec<Cause> = names
            .filter_map(|name| changes.cause(BlockRef::new(name, "")))
            .collect();
        if causes.is_empty() {
            return Self {
                unchanged: routers.after.gateway.blocks_of(&RULES).count(),
                ..Self::default()
            };
        }
        Self {
            rows: vec![any_request("any request", why, causes)],
            ..Self::default()
        }
    }

    /// One row in place of all that cannot be told.
    pub fn merge_undecided(&mut self, why: &str) {
        if let Some(first) = self
            .rows
            .iter()
            .position(|row| row.fate == Fate::CannotTell)
        {
            self.rows.retain(|row| row.fate != Fate::CannotTell);
            let requests = if self.rows.is_empty() && self.unchanged == 0 {
                "any request"
            } else {
                "any other request"
            };
            self.rows
                .insert(first, any_request(requests, why, Vec::new()));
        }
    }
}

fn any_request(requests: &str, why: &str, causes: Vec<Cause>) -> RouteChange {
    let [scheme, host, path] = ["*", "*", "/*"].map(str::to_owned);
    RouteChange {
        request: requests.to_owned(),
        scheme,
        host,
        path,
        after: format!("cannot tell: {why}"),
        causes,
        ..RouteChange::default()
    }
}

fn rules_of(takers: &Sides<Taker>) -> Sides<Vec<u64>> {
    takers.as_ref().map(|taker| {
        taker
            .entrances()
            .iter()
            .map(|entrance| entrance.rule.identity())
            .collect()
    })
}

impl<'g> Builder<'_, 'g> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(steps)?;
        Some(())
    }

    fn takers(&self, socket: &Socket, host: &str) -> Sides<Taker<'g>> {
        self.routers
            .as_ref()
            .map(|router| router.taker(socket, host))
    }

    fn socket(&mut self, socket: &Socket) -> Option<()> {
        let sides = self
            .routers
            .as_ref()
            .map(|router| router.sockets.get(socket));
        let wildcards = sides.map(|side| Some(&side?.wildcards));
        let mut patterns: Vec<String> = distinct(
            wildcards
                .into_iter()
                .flatten()
                .flat_map(Patterns::all)
                .cloned(),
        );
        patterns.sort_by_key(String::len);
        patterns.insert(0, "*".to_owned());
        if let Some(wildcards) = wildcards.zipped() {
            patterns.extend(self.overlaps(wildcards)?);
        }
        patterns.extend(
            distinct(sides.iter().flatten().flat_map(|side| side.exact.keys()))
                .into_iter()
                .cloned(),
        );
        let mut seen = HashSet::default();
        patterns.retain(|pattern| seen.insert(pattern.clone()));
        let unsure: usize = sides.iter().flatten().map(|side| side.unsure.len()).sum();
        // The patterns that have rows, each with the rules that take it.
        let (mut covered, mut their_rules) = (Patterns::default(), Vec::new());
        for pattern in patterns {
            let sample = hosts::sample(&pattern);
            let takers = self.takers(socket, &sample);
            let rules = rules_of(&takers);
            let matches: usize = wildcards
                .into_iter()
                .flatten()
                .map(|side| side.matching(&sample).count())
                .sum();
            self.spend((1 + unsure + matches) * (1 + pattern.len() / 64))?;
            if covered
                .matching(&sample)
                .any(|wider| their_rules[wider] == rules)
            {
                continue;
            }
            self.host(socket, &pattern, &takers)?;
            if hosts::is_wildcard(&pattern) {
                covered.push(pattern);
                their_rules.push(rules);
            }
        }
        Some(())
    }

    /// The hosts that a pattern before and another one after both match.
    fn overlaps(&mut self, wildcards: Sides<&Patterns>) -> Option<Vec<String>> {
        let mut pairs = Vec::new();
        for side in Side::BOTH {
            for pattern in wildcards[side]
                .all()
                .iter()
                .filter(|pattern| *pattern != "*")
            {
                for other in wildcards[side.other()].neighbours(pattern) {
                    self.spend(NEIGHBOUR_COST)?;
                    if other != "*" && other != pattern {
                        pairs.push(if side == Side::Before {
                            (&**pattern, other)
                        } else {
                            (other, &**pattern)
                        });
                    }
                }
            }
        }
        let mut overlaps = Vec::new();
        for (old, new) in distinct(pairs) {
            overlaps.extend(hosts::overlaps(old, new, &mut self.budget)?);
        }
        Some(overlaps)
    }

    fn host(&mut self, socket: &Socket, host: &str, takers: &Sides<Taker<'g>>) -> Option<()> {
        if takers.iter().all(|taker| matches!(taker, Taker::Nobody)) {
            return Some(());
        }
        let routers = self.routers;
        let mut paths = vec!["/*"];
        if let Sides {
            before: Taker::One(old),
            after: Taker::One(new),
        } = takers
        {
            let indexes = [
                routers.before.path_index(old.rule),
                routers.after.path_index(new.rule),
            ];
            paths = distinct(
                indexes
                    .into_iter()
                    .flatten()
                    .flat_map(PathIndex::patterns)
                    .chain(paths),
            );
        }
        self.spend(
            paths.len()
                * (ROUTE_COST
                    + takers
                        .iter()
                        .map(|taker| taker.entrances().len())
                        .sum::<usize>()),
        )?;
        let mut rows: Vec<RouteChange> = paths
            .iter()
            .filter_map(|path| self.row(socket, host, path, takers))
            .collect();
        self.table.unchanged += paths.len() - rows.len();
        let is_alike = |a: &RouteChange, b: &RouteChange| {
            (a.fate, &a.before, &a.after, &a.differences)
                == (b.fate, &b.before, &b.after, &b.differences)
        };
        let is_uniform =
            rows.len() == paths.len() && rows.iter().all(|row| is_alike(row, &rows[0]));
        rows.retain(|row| !is_uniform || row.path == "/*");
        for row in &mut rows {
            let others = [
                (host == "*", "other hosts"),
                (row.path == "/*" && !is_uniform, "other paths"),
            ];
            let frontend =
                (socket.frontend != "public").then(|| format!("{} frontend", socket.frontend));
            let remarks: Vec<&str> = others
                .iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, remark)| *remark)
                .chain(frontend.as_deref())
                .collect();
            if !remarks.is_empty() {
                row.request += &format!(" ({})", remarks.join(", "));
            }
        }
        if !rows.is_empty() {
            self.table.affected.extend(
                takers
                    .iter()
                    .flat_map(Taker::entrances)
                    .map(|entrance| entrance.listener.identity()),
            );
        }
        self.table.rows.append(&mut rows);
        Some(())
    }

    fn row(
        &self,
        socket: &Socket,
        host: &str,
        path: &str,
        takers: &Sides<Taker<'g>>,
    ) -> Option<RouteChange> {
        let outcomes = |takers: &Sides<Taker<'g>>, path: &str| {
            Sides::from_fn(|side| Outcome::of(&self.routers[side], &takers[side], path))
        };
        let Sides { before, after } = outcomes(takers, &PathIndex::sample(path));
        let (fate, differences) = compare(&before, &after)?;
        let mut seen = HashSet::default();
        let is_about_entrance = fate != Fate::CannotTell
            && [&before, &after]
                .iter()
                .any(|it| matches!(it, Outcome::Refused));
        let blocks = [&after, &before]
            .into_iter()
            .flat_map(|outcome| outcome.blocks(is_about_entrance));
        let causes = blocks
            .filter(|block| seen.insert(block.clone()))
            .filter_map(|block| self.changes.cause(block))
            .collect();
        let (example_host, example_path) = (hosts::example(host), path.trim_end_matches('*'));
        let ends = Sides::new(before.end(), after.end());
        let example_path = [example_path.to_owned(), format!("{example_path}any")]
            .into_iter()
            .find(|path| {
                outcomes(&self.takers(socket, &example_host), path).map(|outcome| outcome.end())
                    == ends
            });
        let caveat = if fate == Fate::Offline && !is_about_entrance {
            Some(
                "The pool lists no targets, so these requests get 502, unless network interfaces join it elsewhere.",
            )
        } else {
            self.caveat(socket, host, Sides::new(&before, &after))
        };
        let caveat = caveat.map(str::to_owned);
        let Sides { before, after } = ends;
        Some(RouteChange {
            fate,
            request: url(socket.scheme, host, socket.port, path),
            scheme: socket.scheme.to_owned(),
            host: host.to_owned(),
            port: Some(socket.port),
            path: path.to_owned(),
            example: example_path.map(|path| url(socket.scheme, &example_host, socket.port, &path)),
            before,
            after,
            differences,
            causes,
            caveat,
        })
    }

    fn caveat(
        &self,
        socket: &Socket,
        host: &str,
        outcomes: Sides<&Outcome>,
    ) -> Option<&'static str> {
        outcomes.into_iter().zip(self.routers.iter()).find_map(|(outcome, router)| {
            let Outcome::Served(passage) = outcome else { return None };
            let listeners = router.sockets.get(socket)?;
            let is_named = listeners.exact.contains_key(host) || (host != "*" && listeners.wildcards.matching(host).any(|position| listeners.wildcards.all()[position] == host));
            match passage.entrance.listener.hosts().next() {
                None if is_named => Some("A listener without a host comes first. Azure's documentation says that it then wins; that is not confirmed for v2."),
                _ => passage.reroutes().then_some("A rewrite may send these requests through the path map again."),
            }
        })
    }
}
