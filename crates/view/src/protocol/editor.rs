//! What the page draws of the `ignore_changes` editor.

use plansift_core::report::Refusal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Editor {
    /// Grows when the text changes other than by typing.
    pub revision: usize,
    pub text: String,
    pub refusal: Option<Refusal>,
    pub placeholders: bool,
    pub remark: Option<String>,
}
