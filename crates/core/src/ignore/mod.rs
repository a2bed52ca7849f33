//! `ignore_changes`: reads a list as Terraform would, and works out the plan that it would give.
//!
//! A plan already has its own rules applied. So rules from `.tf` files hide nothing, and a list
//! that the user tries only says what the next plan would look like.

mod configuration;
mod lifecycle;
mod marks;
mod resolve;
mod syntax;
mod what_if;

pub(crate) use configuration::{Configuration, InForce, TfFile};
pub(crate) use lifecycle::lifecycle;
pub(crate) use marks::{mark_ignored, note_kept};
pub use syntax::join_lists;
pub(crate) use what_if::{Outcome, Trial};

use crate::model::{Finding, Path};

#[derive(Clone)]
pub(crate) struct Rule {
    /// In today's spelling.
    pub text: String,
    /// What it covers. None if Terraform accepts it and does nothing.
    pub path: Option<Path>,
}

/// A list that Terraform accepts for one resource.
#[derive(Clone, Default)]
pub(crate) struct Rules {
    pub all: bool,
    pub rules: Vec<Rule>,
    pub warnings: Vec<Finding>,
    /// Take it that the configuration gets a placeholder for each ignored key that it lacks.
    pub assume_placeholders: bool,
}

impl Rules {
    /// These rules and those paths, without any that another covers.
    pub fn with(&self, paths: impl IntoIterator<Item = Path>) -> Self {
        let mut merged = self.clone();
        for path in paths {
            if !merged.cover(&path) {
                merged.rules.retain(|rule| {
                    !rule
                        .path
                        .as_ref()
                        .is_some_and(|narrower| path.covers(narrower))
                });
                merged.rules.push(Rule {
                    text: path.to_string(),
                    path: Some(path),
                });
            }
        }
        merged
    }

    pub fn cover(&self, path: &Path) -> bool {
        self.all
            || self
                .rules
                .iter()
                .flat_map(|rule| &rule.path)
                .any(|rule| rule.covers(path))
    }

    /// What follows `ignore_changes =`, on one line.
    pub fn list(&self) -> String {
        let texts: Vec<&str> = self.rules.iter().map(|rule| &*rule.text).collect();
        if self.all {
            "all".to_owned()
        } else {
            format!("[{}]", texts.join(", "))
        }
    }
}
