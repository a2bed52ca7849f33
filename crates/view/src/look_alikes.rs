//! A long value that has no other side to be compared with is shortened against a value near it,
//! so that the part in which they differ is not the part that is cut out.

use plansift_core::report::{Node, Shape, Shown, Status};

use crate::spans::{SHORT, id_ending};

/// The value to show this row's against, if shortening each by itself would hide how they differ.
pub fn rival<'t>(trail: &[&'t Node]) -> Option<&'t Shown> {
    let node = trail.last()?;
    let (_, own) = long_text(node)?;
    let near: Vec<&Node> = match trail {
        [.., list, _] if list.shape == Shape::Values => list.children.iter().collect(),
        [.., blocks, block, _] if blocks.shape.is_block_type() => {
            let others = blocks.children.iter().filter(|it| are_opposite(it, block));
            let attributes = others.flat_map(|block| &block.children);
            attributes.filter(|it| it.name == node.name).collect()
        }
        _ => return None,
    };
    let (kept, cut) = split(own);
    let rank = |other: &'t Node| {
        let (value, text) = long_text(other)?;
        let (other_kept, other_cut) = split(text);
        let looks_alike = other_kept == kept;
        let hides_difference =
            looks_alike || (are_opposite(node, other) && id_ending(own).is_some());
        let shared = || {
            own.bytes()
                .zip(text.bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        (other_cut != cut && hides_difference).then(|| ((looks_alike, shared()), value))
    };
    let best = near
        .into_iter()
        .filter_map(rank)
        .max_by_key(|(rank, _)| *rank);
    best.map(|(_, value)| value)
}

fn are_opposite(one: &Node, other: &Node) -> bool {
    matches!(
        (one.status, other.status),
        (Status::Added, Status::Removed) | (Status::Removed, Status::Added)
    )
}

/// Its one value, if that is a string too long for a cell.
fn long_text(node: &Node) -> Option<(&Shown, &str)> {
    let value = match node.values() {
        [Some(before), Some(after)] if before != after => return None,
        [before, after] => after.or(before)?,
    };
    match value {
        Shown::Text(text) if text.len() > SHORT && node.children.is_empty() => Some((value, text)),
        _ => None,
    }
}

/// What a narrow cell would show of it, and the rest.
fn split(text: &str) -> (&str, &str) {
    match id_ending(text) {
        Some(start) => (&text[start..], &text[..start]),
        None => {
            let end = text.char_indices().nth(SHORT / 2);
            text.split_at(end.map_or(text.len(), |(at, _)| at))
        }
    }
}
