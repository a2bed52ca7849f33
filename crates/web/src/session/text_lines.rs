//! Gives a changed multi-line string a child for each line, so that it folds like any other tree.

use plansift_core::report::{Node, Shape, Shown, Status};
use similar::DiffTag;

/// Comparing more lines than this could take long, so such a text stays one value.
const MOST_LINES: usize = 5_000;

pub fn split(node: &mut Node) {
    node.children.iter_mut().for_each(split);
    if !node.children.is_empty() || !node.status.is_real() {
        return;
    }
    let texts = node.values().map(|value| match value {
        Some(Shown::Text(text)) => Some(text.split('\n').collect()),
        None => Some(Vec::new()),
        Some(_) => None,
    });
    let [Some(old), Some(new)]: [Option<Vec<&str>>; 2] = texts else { return };
    if !(3..=MOST_LINES).contains(&old.len().max(new.len())) {
        return;
    }
    let mut lines = Vec::new();
    for (tag, before, after) in plansift_core::edits(&old, &new).iter().map(|operation| operation.as_tag_tuple()) {
        for offset in 0..before.len().max(after.len()) {
            let mut line = Node::default();
            line.name = format!("#{}", lines.len() + 1);
            line.before = old[before.clone()].get(offset).map(|text| Shown::Literal((*text).to_owned()));
            line.after = new[after.clone()].get(offset).map(|text| Shown::Literal((*text).to_owned()));
            line.status = match (&line.before, &line.after) {
                _ if tag == DiffTag::Equal => Status::Unchanged,
                (None, _) => Status::Added,
                (_, None) => Status::Removed,
                _ => Status::Changed,
            };
            lines.push(line);
        }
    }
    (node.shape, node.children) = (Shape::Values, lines);
}
