//! What Terraform will do to a resource, and what that comes to.

use serde::{Deserialize, Serialize};

/// What a resource's change comes to. Earlier variants need more attention.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    #[serde(other)]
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
        matches!(
            self,
            Self::Replace | Self::ReplaceCreateFirst | Self::ReplaceAndForget
        )
    }

    /// Whether an object ceases to exist, or to be managed.
    pub fn is_destructive(self) -> bool {
        self.is_replace() || matches!(self, Self::Delete | Self::Forget)
    }
}
