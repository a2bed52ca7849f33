//! What a diff comes to, and how to say so.

use crate::report::{Action, Counts, Node, Printed, Reason, Resource, Shape, Status, Verdict};
use crate::words::{count, listed, verb};

pub(super) fn verdict(action: Action, diff: &[Node]) -> Verdict {
    let by_diff = match diff.iter().map(|node| node.status).min().unwrap_or_default() {
        status if status.is_real() => Verdict::Real,
        Status::Unknown => Verdict::Unknown,
        Status::Ignored => Verdict::Ignored,
        Status::Spurious => Verdict::Spurious,
        _ => Verdict::None,
    };
    match (action, by_diff) {
        (Action::Read, _) => Verdict::None,
        (Action::Update, Verdict::None) => Verdict::Unknown,
        (Action::Update, _) => by_diff,
        // Terraform will do nothing, yet the two sides differ.
        (Action::NoOp | Action::Move | Action::Import, Verdict::Real) => Verdict::Unknown,
        (Action::NoOp | Action::Move | Action::Import, Verdict::Ignored) => Verdict::Ignored,
        (Action::NoOp | Action::Move | Action::Import, _) => Verdict::None,
        (Action::Unknown, _) => by_diff.min(Verdict::Unknown),
        _ => Verdict::Real,
    }
}

/// Whether nothing differs but what the provider fills in again.
pub(super) fn is_only_recomputed(diff: &[Node]) -> bool {
    let explains = |node: &Node| {
        node.status != Status::Unchanged && !matches!(node.reason, Some(Reason::Recomputed | Reason::SpuriousParts))
    };
    !diff.iter().any(|node| node.any(&explains))
}

pub(super) fn headline(resource: &Resource) -> String {
    let Counts { unknown, ignored, spurious, .. } = resource.counts;
    let noise = if resource.printed.is_some_and(|printed| printed.removed > 0) {
        "spurious recreation"
    } else {
        "spurious difference"
    };
    let real = match resource.counts.real() {
        0 if unknown > 0 => None,
        0 => Some("No real changes".to_owned()),
        real => Some(count(real, "real change")),
    };
    let parts = [
        real,
        (unknown > 0).then(|| format!("{unknown} unknown until apply")),
        (ignored > 0).then(|| format!("{ignored} ignored")),
        (spurious > 0).then(|| count(spurious, noise)),
    ];
    let tally = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let plain = match resource.action {
        action if action.is_replace() => return format!("Will be replaced, with {}", tally.to_lowercase()),
        Action::Create => "Will be created",
        Action::Delete => "Will be deleted",
        Action::Forget => "Terraform stops managing it",
        Action::Read => "Will be read during the apply",
        Action::Invoke => "Will be run",
        _ if resource.counts != Counts::default() => return tally,
        Action::Move => "Only its address changes",
        Action::Import => "Will be imported as it is",
        Action::NoOp => "No changes",
        _ => "The plan does not show what changes",
    };
    plain.to_owned()
}

/// What the terminal showed, against what happens to the same blocks.
pub(super) fn reconciliation(printed: Printed, diff: &[Node]) -> Option<String> {
    let mut facts = Counts::of(diff.iter().filter(|node| node.shape.is_block_type()));
    let singles = diff.iter().filter(|node| matches!(node.shape, Shape::OnlyInList | Shape::OnlyInSet));
    singles.for_each(|block| facts.add(block.status));
    if printed.removed + printed.edited == 0 || (facts.spurious == 0 && printed.removed == facts.removed) {
        return None;
    }
    let at_least = if printed.at_least { "at least " } else { "" };
    let signs = [(printed.removed, "removed"), (printed.added, "added"), (printed.edited, "edited")]
        .into_iter()
        .filter(|(number, _)| *number > 0);
    let signs = signs.enumerate().map(|(at, (number, sign))| {
        format!("{} {sign}", if at == 0 { count(number, "block") } else { number.to_string() })
    });
    let noise = if printed.removed > 0 {
        verb(facts.spurious, "a spurious recreation", "spurious recreations")
    } else {
        "spurious"
    };
    let truths = [
        (facts.added, "added"),
        (facts.removed, "removed"),
        (facts.changed, "edited"),
        (facts.unknown, "unknown until apply"),
        (facts.spurious, noise),
    ];
    let truths = truths
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| format!("{number} {} {what}", verb(number, "is", "are")));
    let truths: Vec<String> = truths.collect();
    (!truths.is_empty())
        .then(|| format!("Terraform prints {at_least}{}. In fact {}.", listed(&Vec::from_iter(signs)), listed(&truths)))
}
