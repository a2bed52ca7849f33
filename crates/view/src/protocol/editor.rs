//! What the page draws of the `ignore_changes` editor.

use plansift_core::report::Refusal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Editor {
    /// Grows when the text changes other than by typing.
    pub revision: usize,
    /// The text that the rest of the screen follows from.
    pub text: String,
    pub refusal: Option<Refusal>,
    pub placeholders: bool,
    pub remark: Option<String>,
    /// The `lifecycle` block for the text. None while that is refused.
    pub block: Option<String>,
    /// For each suggestion, whether the list being tried has all its rules.
    pub tries_suggestion: Vec<bool>,
    pub files: Files,
    /// Why no list can be tried.
    pub obstacle: Option<String>,
}

/// What the `.tf` files say about the rules in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Files {
    #[default]
    NotGiven,
    NoneMatches,
    One(String),
    /// Each declares a resource that could be this one.
    Choice {
        candidates: Vec<String>,
        chosen: Option<String>,
    },
}
