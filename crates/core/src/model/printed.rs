//! What Terraform's own output shows of a change.

use serde::{Deserialize, Serialize};

use super::is_default;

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
