//! The first few edits of a resource, short enough for one line of the overview.

use super::{Node, Shown, Status, clip};
use crate::model::Sides;
use crate::model::words::clipped;

const MOST_EDITS: usize = 3;
const WIDTH: usize = 48;

pub(super) fn of(diff: &[Node]) -> Vec<String> {
    let mut edits = Vec::new();
    gather(diff, "", &mut edits);
    if edits.len() > MOST_EDITS {
        edits.truncate(MOST_EDITS);
        edits.push("…".to_owned());
    }
    edits
}

fn gather(nodes: &[Node], parent: &str, edits: &mut Vec<String>) {
    for node in nodes
        .iter()
        .filter(|node| node.status.is_real() && !node.renewed)
    {
        if edits.len() > MOST_EDITS {
            return;
        }
        let path = format!("{parent}{}", clipped(&node.name, WIDTH));
        let has_real_parts = node.children.iter().any(|part| part.status.is_real());
        if has_real_parts && (node.status == Status::Changed || node.shape.is_block_type()) {
            gather(&node.children, &format!("{path}."), edits);
        } else {
            edits.push(edit(node, &path));
        }
    }
}

fn edit(node: &Node, path: &str) -> String {
    let short = |value: Option<&Shown>| {
        value
            .map(Shown::to_string)
            .filter(|text| text.len() <= WIDTH)
    };
    match (node.status, node.values().map(short)) {
        (Status::Changed, [Some(before), Some(after)]) => {
            let Sides { before, after } = clip::around_edits(Sides::new(&before, &after));
            format!("{path}: {before} → {after}")
        }
        (Status::Added, [_, Some(after)]) => format!("+ {path} = {after}"),
        (Status::Changed, _) => path.to_owned(),
        (status, _) => format!("{} {path}", status.sign()),
    }
}
