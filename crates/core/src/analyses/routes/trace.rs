//! One request's way, step by step.

use super::fate::{Outcome, Passage, compare, targets};
use super::request::{Request, url};
use super::router::{Router, Socket};
use crate::analyses::gateway::*;
use crate::analyses::subject::Subject;
use crate::model::{Hop, Sides, Trace, Way, distinct};

/// One trace for each frontend that listens on the request's port.
pub(crate) fn trace(subject: &Subject, request: &Request) -> Vec<Trace> {
    let Some(gateways) = &subject.gateways else {
        return Vec::new();
    };
    let routers = Router::pair(&gateways.sides);
    let fits = |socket: &&Socket| (socket.scheme, socket.port) == (request.scheme, request.port);
    let mut sockets = distinct(
        routers
            .iter()
            .flat_map(|router| router.sockets.keys())
            .filter(fits)
            .cloned(),
    );
    if sockets.is_empty() {
        sockets.push(Socket {
            frontend: "any".to_owned(),
            scheme: request.scheme,
            port: request.port,
        });
    }
    let through = |socket: Socket| {
        let outcomes = routers.as_ref().map(|router| {
            Outcome::of(
                router,
                &router.taker(&socket, &request.host),
                &request.path_for(router.gateway.tier()),
            )
        });
        let steps = outcomes.as_ref().map(|outcome| {
            if let Outcome::Served(passage) = outcome {
                steps(passage)
            } else {
                Vec::new()
            }
        });
        let Sides { before, after } = Sides::from_fn(|side| {
            let hop = |step: &Step| Hop {
                differs: !steps[side.other()].contains(step),
                ..step.0.clone()
            };
            Way {
                end: outcomes[side].end(),
                hops: steps[side].iter().map(hop).collect(),
            }
        });
        let fate = compare(&outcomes.before, &outcomes.after).map(|(fate, _)| fate);
        let url = url(request.scheme, &request.host, request.port, &request.path);
        Trace {
            address: subject
                .context
                .secrets
                .safe_address(&subject.change.address),
            url,
            frontend: socket.frontend,
            fate,
            before,
            after,
        }
    };
    sockets.into_iter().map(through).collect()
}

/// A hop, with a fingerprint of what its text does not show.
type Step = (Hop, Option<u64>);

fn steps(passage: &Passage) -> Vec<Step> {
    let Passage {
        gateway,
        entrance,
        branch,
    } = *passage;
    let step = |stage: &str, text: String, block: Option<&Block>, fingerprint| {
        (
            Hop {
                stage: stage.to_owned(),
                text,
                block: block.map(Block::reference),
                differs: false,
            },
            fingerprint,
        )
    };
    let priority = entrance
        .priority()
        .map(|priority| format!(", priority {priority}"))
        .unwrap_or_default();
    let mut steps = vec![
        step(
            "listener",
            format!(
                "{} ({})",
                entrance.listener.name(),
                hosts_of(entrance.listener, "any host")
            ),
            Some(entrance.listener),
            gateway.effect(entrance.listener),
        ),
        step(
            "rule",
            format!("{}{priority}", entrance.rule.name()),
            Some(entrance.rule),
            None,
        ),
    ];
    if branch.owner.block_type == PATH_MAP {
        let name = branch
            .path_rule
            .map_or("default", |rule| shown(rule.get("name")));
        steps.push(step(
            "path",
            format!("{name} of {} ({})", branch.owner.name(), branch.paths()),
            Some(branch.owner),
            None,
        ));
    }
    for aspect in passage.aspects() {
        match (aspect.label, aspect.block) {
            ("frontend address", Some(block)) => steps.insert(
                0,
                step(
                    "frontend",
                    block.name().to_owned(),
                    Some(block),
                    aspect.fingerprint,
                ),
            ),
            ("redirect options", _) => {}
            (label, Some(block)) => steps.push(step(
                label,
                format!("{}{}", block.name(), summary(block)),
                Some(block),
                aspect.fingerprint,
            )),
            (label @ "WAF policy", None) => {
                steps.extend(waf(passage).map(|text| step(label, text, None, aspect.fingerprint)))
            }
            _ => {}
        }
    }
    if let Some(end) = passage.destination() {
        let stage = if end.block_type == POOL {
            "pool"
        } else {
            "redirect"
        };
        steps.push(step(
            stage,
            format!("{}{} → {}", end.name(), summary(end), targets(gateway, end)),
            Some(end),
            gateway.effect(end),
        ));
    }
    steps
}

pub(super) fn hosts_of(listener: &Block, any: &str) -> String {
    let hosts: Vec<&str> = listener.hosts().map(shown).collect();
    if hosts.is_empty() {
        any.to_owned()
    } else {
        hosts.join(", ")
    }
}

/// The few attributes that tell most about a block.
pub(super) fn key_facts(block: &Block) -> String {
    let number = |name| {
        block
            .get(name)
            .integer()
            .map(|number| number.to_string())
            .unwrap_or_default()
    };
    match block.block_type {
        SETTINGS | TCP_SETTINGS => format!(
            "{}:{}",
            shown(block.get("protocol")).to_ascii_lowercase(),
            number("port")
        ),
        PROBE => block.get("path").text().unwrap_or_default().to_owned(),
        REDIRECT => shown(block.get("redirect_type")).to_owned(),
        _ => String::new(),
    }
}

fn summary(block: &Block) -> String {
    Some(key_facts(block))
        .filter(|facts| !facts.is_empty())
        .map(|facts| format!(" ({facts})"))
        .unwrap_or_default()
}

fn waf(passage: &Passage) -> Option<String> {
    let inline = passage.gateway.value.block("waf_configuration");
    let inline = inline.get("enabled").is_set().then(|| {
        format!(
            "the gateway's own, in {} mode",
            shown(inline.get("firewall_mode"))
        )
    });
    let policy = Some(passage.waf_policy()).filter(|id| !id.is_blank());
    policy
        .and_then(|id| shown(id).rsplit('/').next())
        .map(str::to_owned)
        .or(inline)
}
