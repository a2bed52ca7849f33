//! Everything that is said about one resource.

use serde::{Deserialize, Serialize};

use super::node::is_default;
use super::{BlockRef, Counts, Node, Routes};

/// What a resource's change comes to. Earlier variants need more attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Something really changes.
    Real,
    /// It cannot be told before apply.
    #[default]
    Unknown,
    /// With the what-if, nothing would change.
    Ignored,
    /// Every difference is spurious.
    Spurious,
    /// Terraform plans no change to the object.
    None,
}

/// What Terraform will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`description` says it")]
pub enum Action {
    NoOp,
    Create,
    Update,
    Delete,
    Replace,
    ReplaceCreateFirst,
    ReplaceAndForget,
    Read,
    Move,
    Import,
    Forget,
    Invoke,
    #[default]
    Unknown,
}

impl Action {
    /// In a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::NoOp => "no change",
            Self::Create => "create",
            Self::Update => "update in place",
            Self::Delete => "delete",
            Self::Replace => "replace (delete, then create)",
            Self::ReplaceCreateFirst => "replace (create, then delete)",
            Self::ReplaceAndForget => "replace (the old object is left running)",
            Self::Read => "read during apply",
            Self::Move => "move in the state",
            Self::Import => "import",
            Self::Forget => "forget (left running)",
            Self::Invoke => "run a provider action",
            Self::Unknown => "unrecognised action",
        }
    }

    /// Whether a new object takes the place of the old one.
    pub fn is_replace(self) -> bool {
        matches!(self, Self::Replace | Self::ReplaceCreateFirst | Self::ReplaceAndForget)
    }

    /// Whether an object ceases to exist, or to be managed.
    pub fn is_destructive(self) -> bool {
        self.is_replace() || matches!(self, Self::Delete | Self::Forget)
    }
}

/// How much a finding weighs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The apply will fail, or take sites down.
    Error,
    /// It may go wrong, or not do what was meant.
    Warning,
    /// Good to know.
    #[default]
    Info,
}

impl Severity {
    /// As a label.
    pub fn label(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Warning => "Warning",
            Self::Info => "Note",
        }
    }
}

/// Something to know before applying.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Finding {
    /// Stable. `docs/checks.md` lists them.
    pub code: String,
    /// How much it weighs.
    pub severity: Severity,
    /// What is the matter.
    pub message: String,
    /// What to do.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cure: String,
    /// The blocks concerned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<BlockRef>,
    /// It was already so before this plan.
    #[serde(skip_serializing_if = "is_default")]
    pub preexisting: bool,
}

impl Finding {
    pub(crate) fn new(code: &str, severity: Severity, message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { code: code.to_owned(), severity, message: message.into(), cure: cure.into(), ..Self::default() }
    }
}

/// An `ignore_changes` list that was checked by the what-if.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Suggestion {
    /// What it achieves.
    pub title: String,
    /// The whole list, with the rules in force.
    pub list: String,
    /// The list as a `lifecycle` block.
    pub lifecycle: String,
    /// What it costs.
    pub cost: String,
    /// It works only with the placeholder keys that `lifecycle` names.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_placeholders: bool,
}

/// The `ignore_changes` of a resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Ignoring {
    /// The list that its `.tf` file has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_force: Option<String>,
    /// The file that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The list being tried. The saved plan would still make the changes that it ignores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub what_if: Option<String>,
    /// The list being tried, or else the one in force, as a `lifecycle` block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifecycle: Option<String>,
    /// The plan's Terraform ignores a map key only if the configuration has it, and one is absent.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_placeholders: bool,
}

/// Why Terraform would refuse an `ignore_changes` list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refusal {
    /// From 1.
    pub line: usize,
    /// From 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
    /// What to write.
    pub cure: String,
    /// The list with that place mended, where the mend is evident.
    pub mended: Option<String>,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Line {}, column {}: {} {}", self.line, self.column, self.cause, self.cure)
    }
}

/// How many top-level blocks Terraform prints with each sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Printed {
    /// `-`
    pub removed: usize,
    /// `+`
    pub added: usize,
    /// `~`
    pub edited: usize,
    /// Block types are left out whose counts depend on the provider's version.
    #[serde(skip_serializing_if = "is_default")]
    pub at_least: bool,
}

/// One resource or output. `plan`, `address` and `deposed` together identify it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Resource {
    /// The name of its plan.
    pub plan: String,
    /// Its address; `output.NAME` for an output.
    pub address: String,
    /// The key of a leftover object.
    pub deposed: Option<String>,
    /// What Terraform will do, or would do with the what-if.
    pub action: Action,
    /// What the change comes to.
    pub verdict: Verdict,
    /// The change in one line.
    pub headline: String,
    /// More about the action: a move, an import, what forces a replace.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    /// The address that it moves from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_address: Option<String>,
    /// The paths that force a replace.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forced_by: Vec<String>,
    /// How many things have each status.
    pub counts: Counts,
    /// What Terraform prints, where the schema tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<Printed>,
    /// `printed` against what really happens, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reconciliation: Option<String>,
    /// Most severe first.
    pub findings: Vec<Finding>,
    /// Lists worth trying.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    /// Rules in force and tried.
    #[serde(skip_serializing_if = "is_default")]
    pub ignoring: Ignoring,
    /// For a gateway, where requests go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routes: Option<Routes>,
    /// Its attributes and block types, before and after.
    pub diff: Vec<Node>,
    /// What changed outside Terraform: the last saved state against the refreshed one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drift: Vec<Node>,
}

impl Resource {
    /// What every view says of a resource whose rules are only being tried.
    pub const WHAT_IF: &str =
        "What-if: the next plan would look like this. The saved plan would still make the ignored changes.";
}
