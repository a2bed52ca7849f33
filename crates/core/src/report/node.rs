//! The diff tree.

use serde::{Deserialize, Serialize};

/// What happens to one part of a resource. Earlier variants need more attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It differs, in a way that counts.
    Changed,
    /// Only before.
    Removed,
    /// Only after.
    Added,
    /// Known only after apply.
    Unknown,
    /// A what-if rule keeps it as it is.
    Ignored,
    /// It differs in a way that means nothing.
    Spurious,
    /// The same on both sides.
    #[default]
    Unchanged,
}

impl Status {
    /// Added, removed or changed.
    pub fn is_real(self) -> bool {
        self <= Self::Added
    }

    /// Real, or not known to be otherwise.
    pub fn matters(self) -> bool {
        self <= Self::Unknown
    }

    /// As the JSON report spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Removed => "removed",
            Self::Added => "added",
            Self::Unknown => "unknown",
            Self::Ignored => "ignored",
            Self::Spurious => "spurious",
            Self::Unchanged => "unchanged",
        }
    }

    /// The sign that goes with its colour.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Changed => "~",
            Self::Removed => "-",
            Self::Added => "+",
            Self::Unknown => "?",
            Self::Ignored => "⊘",
            Self::Spurious => "↻",
            Self::Unchanged => " ",
        }
    }
}

/// Why a difference is spurious. `docs/spurious.md` has an example of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`explanation` says it")]
pub enum Reason {
    EmptyIsUnset,
    ZeroIsUnset,
    Recomputed,
    StaysAtIndex,
    Order,
    ServerDefault,
    IdCase,
    JsonFormatting,
    MirroredSetting,
    SensitivityOnly,
    SpuriousParts,
}

impl Reason {
    /// In a few words.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::EmptyIsUnset => "empty and unset mean the same",
            Self::ZeroIsUnset => "the provider sends the same for unset",
            Self::Recomputed => "not an input; the provider fills it in again",
            Self::StaysAtIndex => "not an input; it stayed at its place in the list",
            Self::Order => "order means nothing here",
            Self::ServerDefault => "this is the server's default",
            Self::IdCase => "Azure ids ignore letter case",
            Self::JsonFormatting => "the same JSON, written another way",
            Self::MirroredSetting => "the provider already sets it from an argument",
            Self::SensitivityOnly => "only its sensitive mark changes",
            Self::SpuriousParts => "recreated only on paper",
        }
    }
}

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
            Self::Text(text) => write!(out, "{}", serde_json::Value::from(text.as_str())),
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

/// Whose change it is, going by the plan's record of what changed outside Terraform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// The plan records no outside change here.
    Own,
    /// It puts back what was changed outside.
    UndoesDrift,
    /// An edit on top of an outside change, which is lost.
    Both,
    /// In `drift`: an outside change that the plan keeps.
    Kept,
    /// In `drift`: an outside change that the plan overwrites.
    Undone,
}

impl Origin {
    /// In a few words.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Own => "your edit",
            Self::UndoesDrift => "undoes an outside change",
            Self::Both => "your edit, over an outside change",
            Self::Kept => "changed outside, and kept",
            Self::Undone => "changed outside; this plan overwrites it",
        }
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

/// How many things have each status. A top-level block, key or attribute counts as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[allow(missing_docs, reason = "one field for each status")]
pub struct Counts {
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
    pub unknown: usize,
    pub ignored: usize,
    pub spurious: usize,
}

impl Counts {
    /// Counts these top-level nodes.
    pub fn of<'n>(nodes: impl IntoIterator<Item = &'n Node>) -> Self {
        let mut counts = Self::default();
        for node in nodes {
            let before = counts;
            for child in node.children.iter().filter(|_| node.is_group()) {
                counts.add(if child.moved { Status::Changed } else { child.status });
            }
            if counts == before {
                counts.add(node.status);
            }
        }
        counts
    }

    pub(crate) fn add(&mut self, status: Status) {
        match status {
            Status::Added => self.added += 1,
            Status::Removed => self.removed += 1,
            Status::Changed => self.changed += 1,
            Status::Unknown => self.unknown += 1,
            Status::Ignored => self.ignored += 1,
            Status::Spurious => self.spurious += 1,
            Status::Unchanged => {}
        }
    }

    /// Added, removed and changed together.
    pub fn real(&self) -> usize {
        self.added + self.removed + self.changed
    }

    /// The counts that are not zero.
    pub fn by_status(&self) -> impl Iterator<Item = (Status, usize)> + use<> {
        use Status::{Added, Changed, Ignored, Removed, Spurious, Unknown};
        let counts = [self.changed, self.removed, self.added, self.unknown, self.ignored, self.spurious];
        [Changed, Removed, Added, Unknown, Ignored, Spurious].into_iter().zip(counts).filter(|(_, count)| *count > 0)
    }
}
