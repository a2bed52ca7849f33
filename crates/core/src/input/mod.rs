//! Any file to plans. What wraps a plan, such as a log, comes off first; then a folder reads each form.

mod documents;
mod json;
mod plan;
mod timestamps;

pub(crate) use documents::{Contents, read};
pub(crate) use plan::{Change, LOG_MASK, Plan, UNDECODED, expressions_of, is_configured};
