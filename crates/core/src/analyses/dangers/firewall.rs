//! An inbound rule that newly admits any address.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::OPENED;
use super::directive::{Directive, Scope, is_like, said};
use crate::model::value::Value;
use crate::model::words::{code, some_of};
use crate::model::{BlockRef, Finding, Order, Severity, Sides, distinct};

type Ports = RangeInclusive<u16>;

const EVERY_PORT: Ports = 0..=u16::MAX;
const ANY_PROTOCOL: &str = "any";
const WEB_PORTS: [Ports; 2] = [80..=80, 443..=443];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    V4,
    V6,
}

struct Rule<'r> {
    scope: Scope<'r>,
    protocol: String,
    /// None if they are unknown or masked.
    ports: Option<Vec<Ports>>,
    /// Each source, with the families of which it is any address.
    sources: Vec<(String, &'static [Family])>,
}

impl<'r> Rule<'r> {
    fn all(directive: &Directive, scope: Scope<'r>) -> Vec<Self> {
        scope
            .blocks(directive.subject.paths)
            .filter(|block| directive.applies(*block))
            .map(|block| Self::read(directive, block))
            .collect()
    }

    fn read(directive: &Directive, scope: Scope<'r>) -> Self {
        let values = |option| {
            directive
                .option(option)
                .map(|paths| scope.values(paths))
                .unwrap_or_default()
        };
        let protocol = match values("protocol")
            .first()
            .and_then(|it| it.text())
            .map(str::to_ascii_lowercase)
            .as_deref()
        {
            None | Some("*" | "-1" | "all") => ANY_PROTOCOL.to_owned(),
            Some("6") => "tcp".to_owned(),
            Some("17") => "udp".to_owned(),
            Some(other) => other.to_owned(),
        };
        let number = |option| {
            values(option)
                .first()
                .and_then(|port| u16::try_from(port.integer()?).ok())
        };
        let ports = match (&*protocol, directive.option("from")) {
            ("tcp" | "udp", Some(_)) => number("from")
                .zip(number("to"))
                .map(|(from, to)| vec![from..=to]),
            ("tcp" | "udp" | ANY_PROTOCOL, None) => port_ranges(&values("ports")),
            _ => Some(vec![EVERY_PORT]),
        };
        let mut sources: Vec<_> = values("sources")
            .into_iter()
            .filter(|it| it.is_set())
            .map(|it| (said(it), families(it)))
            .collect();
        if let (Some(start), Some(end)) = (values("start").first(), values("end").first()) {
            let is_any = is_like(start, "0.0.0.?") && is_like(end, "255.255.255.25?");
            sources.push((
                format!("{} to {}", said(start), said(end)),
                if is_any { &[Family::V4] } else { &[] },
            ));
        }
        Self {
            scope,
            protocol,
            ports,
            sources,
        }
    }
}

/// Ports as `"22"`, `"8000-8080"` or `"*"`. None at all means every port.
pub(crate) fn port_ranges(values: &[&Value]) -> Option<Vec<Ports>> {
    let range = |value: &&Value| match value.text()? {
        "*" => Some(EVERY_PORT),
        text => {
            let (from, to) = text.split_once('-').unwrap_or((text, text));
            Some(from.trim().parse().ok()?..=to.trim().parse().ok()?)
        }
    };
    let ranges: Vec<Ports> = values
        .iter()
        .filter(|value| !value.is_blank())
        .map(range)
        .collect::<Option<_>>()?;
    Some(if ranges.is_empty() {
        vec![EVERY_PORT]
    } else {
        ranges
    })
}

fn families(source: &Value) -> &'static [Family] {
    let is_any = |patterns: &[&str]| patterns.iter().any(|pattern| is_like(source, pattern));
    if is_any(&["*", "internet", "any"]) {
        &[Family::V4, Family::V6]
    } else if is_any(&["*:*/0", "*:*/1", "2000::/3"]) {
        &[Family::V6]
    } else if is_any(&["*.*/0", "*.*/1"]) {
        &[Family::V4]
    } else {
        &[]
    }
}

/// For each family and protocol, the ports that admit any address: sorted, with neighbours joined.
fn open_ports<'r>(rules: &'r [Rule]) -> HashMap<(Family, &'r str), Vec<Ports>> {
    let mut open: HashMap<_, Vec<Ports>> = HashMap::default();
    for rule in rules {
        for family in rule.sources.iter().flat_map(|(_, families)| *families) {
            open.entry((*family, &*rule.protocol))
                .or_default()
                .extend(rule.ports.clone().unwrap_or_else(|| vec![EVERY_PORT]));
        }
    }
    for ports in open.values_mut() {
        ports.order_by_key(|range| *range.start());
        ports.dedup_by(|next, last| {
            let touches = *next.start() <= last.end().saturating_add(1);
            if touches {
                *last = *last.start()..=*next.end().max(last.end());
            }
            touches
        });
    }
    open
}

fn covers(joined: &[Ports], ports: &Ports) -> bool {
    let after = joined.partition_point(|range| range.start() <= ports.start());
    joined[..after]
        .last()
        .is_some_and(|range| range.end() >= ports.end())
}

/// A warning, and a note for what opens only ports 80 and 443.
pub(super) fn opened(directive: &Directive, scopes: Sides<Scope>) -> Vec<Finding> {
    let rules = scopes.map(|scope| Rule::all(directive, scope));
    let was_open = open_ports(&rules.before);
    let (mut web, mut others) = (Vec::new(), Vec::new());
    for rule in &rules.after {
        for (source, families) in &rule.sources {
            let was_open = |family: &Family, ports: &Ports| {
                let mut earlier = [&*rule.protocol, ANY_PROTOCOL]
                    .into_iter()
                    .filter_map(|protocol| was_open.get(&(*family, protocol)));
                earlier.any(|joined| rule.ports.is_none() || covers(joined, ports))
            };
            let mut ports = rule.ports.clone().unwrap_or_else(|| vec![EVERY_PORT]);
            // IPv4 decides for a source of both families: `*` opens nothing that `0.0.0.0/0` had not, for most readers.
            ports.retain(|ports| {
                families
                    .first()
                    .is_some_and(|family| !was_open(family, ports))
            });
            if !ports.is_empty() {
                let is_web = ports.iter().all(|ports| WEB_PORTS.contains(ports));
                let text = format!("{} from {source}", traffic(directive, rule, &ports));
                if is_web { &mut web } else { &mut others }.push((rule, text));
            }
        }
    }
    let mut findings = Vec::new();
    if !others.is_empty() {
        let cure = "Admit only the addresses that need it, or reach it through a VPN or a bastion.";
        findings.push(finding(
            directive,
            &others,
            &rules.before,
            Severity::Warning,
            cure,
        ));
    }
    if !web.is_empty() && others.is_empty() {
        findings.push(finding(
            directive,
            &web,
            &rules.before,
            Severity::Info,
            "That is usual for a public site.",
        ));
    }
    findings
}

fn traffic(directive: &Directive, rule: &Rule, ports: &[Ports]) -> String {
    let range = |range: &Ports| {
        if range.start() == range.end() {
            range.start().to_string()
        } else {
            format!("{}-{}", range.start(), range.end())
        }
    };
    let protocol = match &*rule.protocol {
        "tcp" | ANY_PROTOCOL => String::new(),
        other => format!("{} ", code(other)),
    };
    match ports {
        _ if directive.option("protocol").is_none() => "connections".to_owned(),
        _ if rule.ports.is_none() => format!("{protocol}ports that the plan does not show"),
        [only]
            if *only == EVERY_PORT && matches!(&*rule.protocol, "tcp" | "udp" | ANY_PROTOCOL) =>
        {
            format!("every {protocol}port")
        }
        [only] if *only == EVERY_PORT => format!("{protocol}traffic"),
        [only] if only.start() == only.end() => format!("{protocol}port {}", only.start()),
        _ => format!(
            "{protocol}ports {}",
            some_of(&Vec::from_iter(ports.iter().map(range)), 4)
        ),
    }
}

fn finding(
    directive: &Directive,
    opened: &[(&Rule, String)],
    earlier: &[Rule],
    severity: Severity,
    cure: &str,
) -> Finding {
    let texts = distinct(opened.iter().map(|(_, text)| &**text));
    let mut message = format!("It now admits {}.", some_of(&texts, 4));
    let (first, _) = opened[0];
    let alike = earlier
        .iter()
        .filter(|rule| rule.ports == first.ports && rule.protocol == first.protocol);
    let sources = distinct(
        alike
            .flat_map(|rule| &rule.sources)
            .map(|(source, _)| &**source),
    );
    if !sources.is_empty() && texts.len() == 1 {
        message += &format!(" Before, only {}.", some_of(&sources, 3));
    }
    let top = match directive.subject.paths {
        "." => directive
            .option("sources")
            .or(directive.option("start"))
            .unwrap_or_default(),
        blocks => blocks,
    };
    let mut finding = Finding::new(OPENED, severity, message, cure).about_path(top);
    if let Some(name) = first
        .scope
        .block
        .get("name")
        .text()
        .filter(|_| directive.subject.paths == top && !top.contains('.'))
    {
        finding.blocks = vec![BlockRef::new(top, name)];
    }
    finding
}
