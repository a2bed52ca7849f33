//! Something to know before applying.

use serde::{Deserialize, Serialize};

use super::is_default;

/// How much a finding weighs.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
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
    /// The reason for which the team's settings accept it. It then trips no gate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

impl Finding {
    /// The message, after the reason for which it is accepted.
    pub(crate) fn statement(&self) -> String {
        match &self.accepted {
            Some(reason) => format!(
                "Accepted ({}): {}",
                super::words::code(reason),
                self.message
            ),
            None => self.message.clone(),
        }
    }
    /// Whether it is an error or a warning about what this plan does, and not about what was already so.
    pub(crate) fn could_hurt(&self) -> bool {
        self.severity == Severity::Error
            || (self.severity == Severity::Warning && !self.preexisting)
    }
    /// Links it to the attribute that a dotted path starts with.
    pub(crate) fn about_path(self, path: &str) -> Self {
        let top = path
            .trim_start_matches('/')
            .split(['.', ','])
            .next()
            .unwrap_or_default();
        Self {
            blocks: vec![BlockRef::new(top, "")],
            ..self
        }
    }
    pub(crate) fn new(
        code: &str,
        severity: Severity,
        message: impl Into<String>,
        cure: impl Into<String>,
    ) -> Self {
        Self {
            code: code.to_owned(),
            severity,
            message: message.into(),
            cure: cure.into(),
            ..Self::default()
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
        Self {
            block_type: block_type.to_owned(),
            name: name.to_owned(),
        }
    }
}

impl std::fmt::Display for BlockRef {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{}{}{}",
            self.block_type,
            if self.name.is_empty() { "" } else { " " },
            self.name
        )
    }
}
