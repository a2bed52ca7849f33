//! What is said about `ignore_changes` lists.

use serde::{Deserialize, Serialize};

use super::is_default;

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

/// How far a rule reaches into a node, where its shape does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reach {
    /// Its members take a dot, and a rule for one needs it on both sides.
    Object,
    /// No schema says how its parts are named, so only a rule for all of it is sure to work.
    Whole,
    /// No rule has any effect on it.
    Nothing,
    /// As its shape suggests.
    #[default]
    #[serde(other)]
    AsShaped,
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
        write!(
            out,
            "Line {}, column {}: {} {}",
            self.line, self.column, self.cause, self.cure
        )
    }
}
