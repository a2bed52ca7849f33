//! A resource's change in a sentence.

use super::counts::Counts;
use super::node::Node;
use super::resource::Resource;
use crate::model::words::{count, listed, verb};
use crate::model::{Action, Printed, Shape};

pub(super) fn headline(resource: &Resource) -> String {
    let plain = match resource.action {
        action if action.is_replace() => {
            return format!("Will be replaced, with {}", tally(resource).to_lowercase());
        }
        Action::Create => "Will be created",
        Action::Delete => "Will be deleted",
        Action::Forget => "Terraform stops managing it",
        Action::Read => "Will be read during the apply",
        Action::Invoke => "Will be run",
        _ if resource.counts != Counts::default() => return tally(resource),
        Action::Move => "Only its address changes",
        Action::Import => "Will be imported as it is",
        Action::NoOp => "No changes",
        _ => "The plan does not show what changes",
    };
    plain.to_owned()
}

fn tally(resource: &Resource) -> String {
    let Counts {
        unknown,
        ignored,
        spurious,
        ..
    } = resource.counts;
    let mut parts = Vec::new();
    match resource.counts.real() {
        0 if unknown > 0 => {}
        0 => parts.push("No real changes".to_owned()),
        real => parts.push(count(real, "real change")),
    }
    if unknown > 0 {
        parts.push(format!("{unknown} unknown until apply"));
    }
    if ignored > 0 {
        parts.push(format!("{ignored} ignored"));
    }
    if spurious > 0 {
        let prints_removals = resource.printed.is_some_and(|printed| printed.removed > 0);
        parts.push(count(
            spurious,
            if prints_removals {
                "spurious recreation"
            } else {
                "spurious difference"
            },
        ));
    }
    parts.join(", ")
}

/// What the terminal showed, against what happens to the same blocks.
pub(super) fn reconciliation(printed: Printed, diff: &[Node]) -> Option<String> {
    let mut facts = Counts::of(diff.iter().filter(|node| node.shape.is_block_type()));
    for single in diff
        .iter()
        .filter(|node| matches!(node.shape, Shape::OnlyInList | Shape::OnlyInSet))
    {
        facts.add(single.status);
    }
    if printed.removed + printed.edited == 0
        || (facts.spurious == 0 && printed.removed == facts.removed)
    {
        return None;
    }
    let mut signs = Vec::new();
    for (number, sign) in [
        (printed.removed, "removed"),
        (printed.added, "added"),
        (printed.edited, "edited"),
    ] {
        if number > 0 {
            let subject = if signs.is_empty() {
                count(number, "block")
            } else {
                number.to_string()
            };
            signs.push(format!("{subject} {sign}"));
        }
    }
    let noise = if printed.removed > 0 {
        verb(
            facts.spurious,
            "a spurious recreation",
            "spurious recreations",
        )
    } else {
        "spurious"
    };
    let mut truths = Vec::new();
    for (number, what) in [
        (facts.added, "added"),
        (facts.removed, "removed"),
        (facts.changed, "edited"),
        (facts.unknown, "unknown until apply"),
        (facts.spurious, noise),
    ] {
        if number > 0 {
            truths.push(format!("{number} {} {what}", verb(number, "is", "are")));
        }
    }
    if truths.is_empty() {
        return None;
    }
    let at_least = if printed.at_least { "at least " } else { "" };
    Some(format!(
        "Terraform prints {at_least}{}. In fact {}.",
        listed(&signs),
        listed(&truths)
    ))
}
