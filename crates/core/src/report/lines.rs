//! A diff tree as the lines that text and Markdown share.

use std::collections::{BTreeMap, BTreeSet};

use similar::{DiffOp, DiffTag};

use super::{Node, Origin, Reason, Resource, Shape, Shown, Status, clip, printable};
use crate::model::edits::{LineDiff, compare_lines};
use crate::model::words::{clipped, count, some_of};
use crate::model::{Side, Sides};

/// Characters of a name.
const WIDTH: usize = 160;

pub(super) struct Line {
    pub status: Status,
    /// Indented, and safe to print.
    pub text: String,
    pub remark: String,
}

struct Lines {
    lines: Vec<Line>,
    /// Own edits are worth marking only beside changes that are not.
    marks_own: bool,
}

/// The lines for all that is real, unknown or ignored.
pub(super) fn of(nodes: &[Node], resource: &Resource) -> Vec<Line> {
    let mut lines = Lines {
        lines: Vec::new(),
        marks_own: resource.drift.iter().any(|node| node.status.is_real()),
    };
    // A replace leads with what forces it.
    let forces = |node: &&Node| node.any(&|part| part.forces_replace);
    if resource.action.is_replace() {
        let (forcing, rest): (Vec<&Node>, Vec<&Node>) = nodes.iter().partition(forces);
        let ordered: Vec<Node> = forcing.into_iter().chain(rest).cloned().collect();
        lines.nodes(&ordered, 0, "", None);
    } else {
        lines.nodes(nodes, 0, "", None);
    }
    lines.lines
}

impl Lines {
    fn push(&mut self, status: Status, depth: usize, text: &str, remark: &str) {
        self.lines.push(Line {
            status,
            text: "  ".repeat(depth) + &printable(text),
            remark: printable(&clipped(remark, 2 * WIDTH)).into_owned(),
        });
    }

    fn nodes(&mut self, nodes: &[Node], depth: usize, block_type: &str, parent: Option<&Node>) {
        let is_pending = |node: &Node| {
            node.status == Status::Added
                && node.after == Some(Shown::Unknown)
                && !node.forces_replace
        };
        for node in nodes.iter().filter(|node| {
            (node.status <= Status::Ignored || node.moved) && !is_pending(node) && !node.renewed
        }) {
            self.node(node, depth, block_type, parent);
        }
        let renewed: Vec<String> = nodes
            .iter()
            .filter(|node| node.renewed && !is_pending(node))
            .map(|node| clipped(&node.name, WIDTH))
            .collect();
        if !renewed.is_empty() {
            self.push(
                Status::Unknown,
                depth,
                &renewed.join(", "),
                "new after any replace",
            );
        }
        let pending: Vec<String> = nodes
            .iter()
            .filter(|node| is_pending(node))
            .map(|node| clipped(&node.name, WIDTH))
            .collect();
        if !pending.is_empty() {
            self.push(
                Status::Added,
                depth,
                &format!("{} = {}", pending.join(", "), Shown::Unknown),
                "",
            );
        }
    }

    fn node(&mut self, node: &Node, depth: usize, block_type: &str, parent: Option<&Node>) {
        let mut remarks = node.remarks();
        if self.marks_own && node.origin == Some(Origin::Own) {
            remarks.push(Origin::Own.explanation().to_owned());
        }
        if let Some(parent) = parent {
            let said = parent.remarks();
            remarks.retain(|remark| {
                !said.contains(remark)
                    && (parent.origin != Some(Origin::Own) || remark != Origin::Own.explanation())
            });
        }
        let (remark, status) = (
            remarks.join("; "),
            if node.moved {
                node.status.min(Status::Changed)
            } else {
                node.status
            },
        );
        let name = match parent.map(|parent| parent.shape) {
            Some(Shape::Values | Shape::Lines) if node.children.is_empty() => String::new(),
            _ if !block_type.is_empty() => {
                format!("{block_type} {}", clipped(&node.title(), WIDTH))
            }
            _ => clipped(&node.title(), WIDTH),
        };
        if node.children.is_empty() {
            return self.value(node, status, depth, &name, &remark);
        }
        let has_changed_blocks = node
            .children
            .iter()
            .any(|block| block.status <= Status::Ignored || block.moved);
        if node.shape.is_block_type()
            && has_changed_blocks
            && !node.forces_replace
            && node.origin.is_none()
        {
            return self.nodes(&node.children, depth, &name, None);
        }
        self.push(status, depth, &name, &remark);
        // That a whole block is ignored says enough.
        if !(node.status == Status::Ignored && node.shape == Shape::Block) {
            self.nodes(&node.children, depth + 1, "", Some(node));
        }
    }

    fn value(&mut self, node: &Node, status: Status, depth: usize, name: &str, remark: &str) {
        let lead = if name.is_empty() {
            String::new()
        } else {
            format!("{name} = ")
        };
        let text = |value: Option<&'_ Shown>| match value {
            Some(Shown::Text(text)) => Some(text.clone()),
            None => Some(String::new()),
            Some(_) => None,
        };
        let [before, after] = node.values();
        let is_multiline = |text: &String| text.trim_end().contains('\n');
        if let Some((old, new)) = text(before)
            .zip(text(after))
            .filter(|(old, new)| is_multiline(old) || is_multiline(new))
        {
            self.push(
                status,
                depth,
                if name.is_empty() { &node.name } else { name },
                remark,
            );
            return self.text_lines(&old, &new, depth + 1);
        }
        let values = match (before, after) {
            (Some(before), Some(after)) if !node.moved || node.status != Status::Unchanged => {
                let Sides { before, after } =
                    clip::around_edits(Sides::new(&before.to_string(), &after.to_string()));
                format!("{before} → {after}")
            }
            (before, after) => after
                .or(before)
                .map(|value| clip::alone(&value.to_string()))
                .unwrap_or_default(),
        };
        self.push(
            status,
            depth,
            if values.is_empty() {
                name.to_owned()
            } else {
                lead + &values
            }
            .as_str(),
            remark,
        );
    }

    fn text_lines(&mut self, old: &str, new: &str, depth: usize) {
        let Some(LineDiff { lines, edits, .. }) = compare_lines(Sides::new(old, new)) else {
            let summary = format!(
                "{} → {}",
                count(old.lines().count(), "line"),
                count(new.lines().count(), "line")
            );
            return self.push(
                Status::Changed,
                depth,
                &summary,
                "too long to compare here; the JSON report has both",
            );
        };
        let ends_differ =
            !old.is_empty() && !new.is_empty() && old.ends_with('\n') != new.ends_with('\n');
        let (old, new) = (lines.before, lines.after);
        for (position, hunk) in similar::group_diff_ops(edits, 1).iter().enumerate() {
            if position > 0 {
                self.push(Status::Unchanged, depth, "…", "");
            }
            for (tag, before, after) in hunk.iter().map(DiffOp::as_tag_tuple) {
                let runs = Sides::new(&old[before], &new[after]);
                if tag == DiffTag::Equal {
                    for line in runs.after {
                        self.push(
                            Status::Unchanged,
                            depth,
                            &clipped(line.trim_end_matches(['\r', '\n']), WIDTH),
                            "",
                        );
                    }
                    continue;
                }
                for (side, status) in [
                    (Side::Before, Status::Removed),
                    (Side::After, Status::Added),
                ] {
                    for (offset, line) in runs[side].iter().enumerate() {
                        let pair = runs.map(|run| Some(run.get(offset)?.trim_end_matches('\n')));
                        let text = match pair.zipped() {
                            Some(pair) => std::mem::take(&mut clip::around_edits(pair)[side]),
                            None => clip::alone(line.trim_end_matches('\n')),
                        };
                        let is_unended = ends_differ && !line.ends_with('\n');
                        self.push(
                            status,
                            depth,
                            &text,
                            if is_unended {
                                "no line break at the end"
                            } else {
                                ""
                            },
                        );
                    }
                }
            }
        }
    }
}

/// For each attribute or block type with spurious parts: its name, how many, and why.
pub(super) fn noise(nodes: &[Node]) -> Vec<(&str, usize, String)> {
    fn gather<'n>(node: &'n Node, reasons: &mut BTreeMap<Reason, BTreeSet<&'n str>>) {
        if let Some(reason) = node
            .reason
            .filter(|reason| *reason != Reason::SpuriousParts && node.status == Status::Spurious)
        {
            reasons.entry(reason).or_default().insert(&node.name);
        }
        for part in &node.children {
            gather(part, reasons);
        }
    }
    let describe = |top: &Node| {
        let mut reasons = BTreeMap::new();
        gather(top, &mut reasons);
        let reasons = reasons.iter().map(|(reason, names)| {
            let names: Vec<String> = names
                .iter()
                .filter(|name| **name != top.name)
                .map(crate::model::words::code)
                .collect();
            format!(
                "{}{}",
                reason.explanation(),
                if names.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", some_of(&names, 2))
                }
            )
        });
        reasons.collect::<Vec<_>>().join("; ")
    };
    let counted = nodes
        .iter()
        .map(|top| (top, super::Counts::of([top]).spurious));
    counted
        .filter(|(_, number)| *number > 0)
        .map(|(top, number)| (&*top.name, number, describe(top)))
        .collect()
}

/// The outside changes that the plan keeps. Those that it undoes are among its own changes.
pub(super) fn kept(drift: &[Node]) -> Vec<Node> {
    let holds_kept = |node: &&Node| node.any(&|part| part.origin == Some(Origin::Kept));
    let narrowed = |node: &Node| {
        if node.origin.is_some() {
            node.clone()
        } else {
            Node {
                children: kept(&node.children),
                ..node.clone()
            }
        }
    };
    drift.iter().filter(holds_kept).map(narrowed).collect()
}
