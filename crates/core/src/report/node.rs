//! The diff tree.

use serde::{Deserialize, Serialize};

use super::{Origin, Reason, Status};

/// A value as it may be shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shown {
    /// Unset.
    Null,
    /// Known only after apply.
    Unknown,
    /// Withheld.
    Masked,
    /// A string, without quotes.
    Text(String),
    /// A number, a boolean or a short collection, in HCL.
    Literal(String),
}

/// In HCL, with Terraform's words for what has no value yet or is withheld.
impl std::fmt::Display for Shown {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Unknown => out.write_str("(known after apply)"),
            Self::Masked => out.write_str(crate::mask::MASKED),
            Self::Text(text) => out.write_str(&serde_json::to_string(text).map_err(|_| std::fmt::Error)?),
            Self::Literal(text) => out.write_str(text),
        }
    }
}

/// What a node's children are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shape {
    /// None: it is one value.
    #[default]
    Value,
    /// Attributes.
    Block,
    /// The attributes of the one block that a list allows.
    OnlyInList,
    /// The attributes of the one block that a set allows.
    OnlyInSet,
    /// Blocks, in a list.
    List,
    /// Blocks, in a set.
    Set,
    /// The elements of a list or set of plain values.
    Values,
    /// A map's keys.
    Map,
    /// The parts of the JSON in a string.
    Document,
}

impl Shape {
    /// Whether the node is a block type with any number of blocks.
    pub fn is_block_type(self) -> bool {
        matches!(self, Self::List | Self::Set)
    }
}

/// A top-level block, such as the `probe` named `probe-api`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockRef {
    /// The block type, or attribute.
    pub block_type: String,
    /// The block's name; empty where the whole type is meant.
    pub name: String,
}

impl BlockRef {
    /// The block of that type and name.
    pub fn new(block_type: &str, name: &str) -> Self {
        Self { block_type: block_type.to_owned(), name: name.to_owned() }
    }
}

impl std::fmt::Display for BlockRef {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}{}{}", self.block_type, if self.name.is_empty() { "" } else { " " }, self.name)
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One attribute, block, block type or key, before and after.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Node {
    /// Unique among its siblings. `#2` stands for a block that has no name, or a masked one.
    pub name: String,
    /// What happens to it.
    pub status: Status,
    /// What its children are.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    /// The value before, if it is one value and was there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Shown>,
    /// The value after. Left out where the node is unchanged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Shown>,
    /// Why it is spurious.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Anything else that a reader should know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What Terraform's plan has here, where that is not `status`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<Status>,
    /// The what-if rule that ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Whose change it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Its index in a list, before and after.
    #[serde(skip_serializing_if = "is_default")]
    pub index: [Option<u32>; 2],
    /// It really changes its place among the others.
    #[serde(skip_serializing_if = "is_default")]
    pub moved: bool,
    /// Its name is a number that stands in for a masked one.
    #[serde(skip_serializing_if = "is_default")]
    pub name_masked: bool,
    /// Terraform replaces the resource because of it.
    #[serde(skip_serializing_if = "is_default")]
    pub forces_replace: bool,
    /// The block type in which its value names a block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refers_to: Option<String>,
    /// The hosts whose requests pass through this block.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub serves: Vec<String>,
    /// Its parts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Node>,
}

impl Node {
    /// Whether it is there before, and whether it is there after, in Terraform's plan.
    pub fn sides(&self) -> [bool; 2] {
        let status = self.planned.unwrap_or(self.status);
        [status != Status::Added, status != Status::Removed]
    }

    /// The value before and the value after, where it is one value.
    pub fn values(&self) -> [Option<&Shown>; 2] {
        let [before, after] = self.sides();
        let is_same = self.planned.unwrap_or(self.status) == Status::Unchanged;
        [
            self.before.as_ref().filter(|_| before),
            self.after.as_ref().or(self.before.as_ref().filter(|_| is_same)).filter(|_| after),
        ]
    }

    /// What there is to say about it, most important first.
    pub fn remarks(&self) -> Vec<String> {
        let forces = self.forces_replace.then(|| "forces replacement".to_owned());
        let rule = self.rule.as_ref().map(|rule| format!("ignored by {rule}"));
        let moved = match self.index {
            [Some(from), Some(to)] if self.moved => Some(format!("moves from place {} to {}", from + 1, to + 1)),
            _ => None,
        };
        let reason =
            self.reason.filter(|_| self.rule.is_none() && !self.moved).map(|reason| reason.explanation().to_owned());
        let origin = self.origin.filter(|origin| *origin != Origin::Own).map(|origin| origin.explanation().to_owned());
        let serves = (!self.serves.is_empty()).then(|| format!("serves {}", crate::words::some_of(&self.serves, 1)));
        [forces, rule, moved, self.note.clone(), reason, origin, serves].into_iter().flatten().collect()
    }

    /// Whether its own name or values hold that lower-case text, in any letter case.
    pub fn mentions(&self, text: &str) -> bool {
        let values = [&self.before, &self.after].into_iter().flatten().filter_map(|value| match value {
            Shown::Text(text) | Shown::Literal(text) => Some(text),
            _ => None,
        });
        [&self.name].into_iter().chain(values).any(|own| own.to_lowercase().contains(text))
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.name == name)
    }

    /// Whether this node, or any inside it, passes the test.
    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.any(test))
    }

    pub(crate) fn each_mut(&mut self, edit: &mut impl FnMut(&mut Node)) {
        edit(self);
        self.children.iter_mut().for_each(|child| child.each_mut(edit));
    }

    /// Whether changes are counted by its children, as blocks, keys and attributes are.
    pub fn is_group(&self) -> bool {
        let is_whole_block = self.sides() != [true; 2] && !self.shape.is_block_type() && self.shape != Shape::Map;
        !self.children.is_empty() && !is_whole_block && !matches!(self.shape, Shape::Values | Shape::Document)
    }

    /// Takes its status from its children, as a node that is on both sides does.
    pub(crate) fn settle(&mut self) {
        let status = |child: &Node| if child.moved || child.status.is_real() { Status::Changed } else { child.status };
        self.status = self.children.iter().map(status).min().unwrap_or_default();
        self.reason = (self.status == Status::Spurious).then_some(Reason::SpuriousParts);
    }
}
