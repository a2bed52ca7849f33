//! A row of the tree as a search sees it: `name = value`, in lower case and without quotes.

use super::{Node, Shown};

/// The row with each of its values. What is masked is not in it.
pub(crate) fn spellings(node: &Node) -> Vec<String> {
    let mut rows = Vec::new();
    for value in [&node.before, &node.after].into_iter().flatten() {
        if let Shown::Text(text) | Shown::Literal(text) = value {
            rows.push([&node.name, " = ", text].concat().to_lowercase());
        }
    }
    // Terraform lists every argument that a resource could have, so an unset one is no match.
    let is_unset = node.children.is_empty()
        && [&node.before, &node.after]
            .into_iter()
            .flatten()
            .all(|value| *value == Shown::Null);
    if node.label.is_some() || (rows.is_empty() && !is_unset) {
        rows.push(node.title().to_lowercase());
    }
    rows
}

/// What was typed, and the row that it may stand for: `port=80`, `host = "a.example"`, `"a.example"`.
pub(crate) fn readings(typed: &str) -> Vec<String> {
    let bare = |text: &str| text.trim().trim_matches('"').to_owned();
    let row = match typed.split_once('=') {
        Some((name, value)) => format!("{} = {}", bare(name), bare(value)),
        None => bare(typed),
    };
    if row == typed || row.is_empty() {
        vec![typed.to_owned()]
    } else {
        vec![typed.to_owned(), row]
    }
}
