//! Gives a changed multi-line string a child for each line, so that it folds like any other tree.

use plansift_core::report::{Node, Shape, Shown, Status};
use plansift_core::{Sides, compare_lines};
use similar::DiffTag;

pub fn split(node: &mut Node) {
    for child in &mut node.children {
        split(child);
    }
    if node.children.is_empty()
        && node.status.is_real()
        && let Some(lines) = lines(node)
    {
        (node.shape, node.children) = (Shape::Values, lines);
    }
}

fn lines(node: &Node) -> Option<Vec<Node>> {
    let texts = Sides::from(node.values()).map(|value| match value {
        Some(Shown::Text(text)) => Some(&**text),
        None => Some(""),
        Some(_) => None,
    });
    let texts = texts
        .zipped()
        .filter(|texts| texts.iter().any(|text| text.matches('\n').count() > 1))?;
    let compared = compare_lines(texts)?;
    let mut rows = Vec::new();
    for (tag, before, after) in compared.edits.iter().map(|edit| edit.as_tag_tuple()) {
        let runs = Sides::new(&compared.lines.before[before], &compared.lines.after[after]);
        for offset in 0..runs.before.len().max(runs.after.len()) {
            let shown = runs.map(|run| {
                Some(Shown::Literal(
                    run.get(offset)?.trim_end_matches('\n').to_owned(),
                ))
            });
            let mut row = Node::default();
            row.name = format!("#{}", rows.len() + 1);
            row.status = match (&shown.before, &shown.after) {
                _ if tag == DiffTag::Equal => Status::Unchanged,
                (None, _) => Status::Added,
                (_, None) => Status::Removed,
                _ => Status::Changed,
            };
            if row.status == Status::Changed && shown.before == shown.after {
                row.note = Some("only the line break at its end differs".to_owned());
            }
            (row.before, row.after) = (shown.before, shown.after);
            rows.push(row);
        }
    }
    Some(rows)
}
