//! What a file, an archive or a folder holds.

use std::sync::Arc;

use super::decoded::Decoded;
use super::plan::{Plan, Span};

/// A JSON document that is no plan, and that a later stage reads.
pub(crate) struct Excerpt {
    pub file: String,
    pub(super) text: Arc<Decoded>,
    pub(super) span: Span,
}

impl Excerpt {
    pub fn json(&self) -> &str {
        &self.text[self.span.clone()]
    }
}

#[derive(Default)]
pub(crate) struct Contents {
    pub plans: Vec<Plan>,
    pub schemas: Vec<Excerpt>,
    /// Each with its version.
    pub reports: Vec<(u64, Excerpt)>,
    /// The names and texts of `.tf` files.
    pub configuration: Vec<(String, String)>,
    /// The same of `plansift.toml` files.
    pub settings: Vec<(String, String)>,
    /// What was not read, as items of a sentence.
    pub skipped: Vec<String>,
}

impl Contents {
    pub fn is_empty(&self) -> bool {
        self.plans.is_empty()
            && self.schemas.is_empty()
            && self.reports.is_empty()
            && self.configuration.is_empty()
            && self.settings.is_empty()
    }

    pub(super) fn append(&mut self, other: Self) {
        self.plans.extend(other.plans);
        self.schemas.extend(other.schemas);
        self.reports.extend(other.reports);
        self.configuration.extend(other.configuration);
        self.settings.extend(other.settings);
        self.skipped.extend(other.skipped);
    }
}
