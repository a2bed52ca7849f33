//! One row in full, with the string that it is a part of.

use plansift_core::report::{Node, Shape, Shown, printable};
use plansift_core::{Side, Sides, clipped};

use crate::protocol::{Comparison, Detail};
use crate::rows::{self, LONGEST_NAME};
use crate::spans;

pub fn of(trail: &[&Node], offers_rules: bool) -> Option<Detail> {
    let (node, above) = trail.split_last()?;
    let name = |node: &Node| clipped(&printable(&node.title()), LONGEST_NAME);
    let text = above.iter().rfind(|parent| rows::is_text(parent));
    let is_masked = |node: &&Node| node.values().contains(&Some(&Shown::Masked));
    Some(Detail {
        path: Vec::from_iter(trail.iter().map(|node| name(node))).join(" › "),
        status: node.status,
        remarks: rows::remarks(node),
        value: comparison(node),
        whole: text.and_then(|text| Some((name(text), comparison(text)?))),
        is_masked: is_masked(node) || text.is_some_and(is_masked),
        rule: rows::rule(trail).filter(|_| offers_rules),
    })
}

fn comparison(node: &Node) -> Option<Comparison> {
    let own = Sides::from(node.values());
    own.latest()?;
    let joined = Sides::from_fn(|side| {
        (node.shape == Shape::Lines && own[side] == Some(&Shown::Masked))
            .then(|| joined_lines(node, side))
    });
    let values = Sides::from_fn(|side| joined[side].as_ref().or(own[side]));
    let mut spans = spans::in_full(values);
    Some(Comparison {
        spans: Sides::from_fn(|side| values[side].map(|_| std::mem::take(&mut spans[side]))),
        to_copy: values.map(|value| {
            value
                .filter(|it| matches!(it, Shown::Text(_) | Shown::Literal(_)))
                .map(spans::unquoted)
        }),
    })
}

/// A text with a secret in it comes as lines, of which only the secret's are masked.
fn joined_lines(text: &Node, side: Side) -> Shown {
    let lines = text.children.iter();
    let lines = lines.filter_map(|line| match Sides::from(line.values())[side]? {
        Shown::Text(line) => Some(line.clone()),
        other => Some(other.to_string()),
    });
    Shown::Text(Vec::from_iter(lines).join("\n"))
}
