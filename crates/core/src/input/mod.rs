//! Any file to plans. What wraps a plan, such as an archive or a log, comes off first; then a folder reads each form.

mod binary;
mod containers;
mod contents;
mod decoded;
mod documents;
pub(crate) mod hcl;
mod json;
mod nesting;
mod plan;
mod text;
mod timestamps;
mod twins;

use std::sync::Arc;

pub(crate) use containers::{passed_over, read_file, read_folder};
pub(crate) use contents::Contents;
pub(crate) use decoded::Decoded;
pub(crate) use nesting::is_within_limits;
pub(crate) use plan::{Change, Form, LOG_MASK, Plan, UNDECODED, expressions_of, is_configured};
pub(crate) use twins::without_twins;

use crate::model::Error;

/// Also under the name that a browser gives a second download, such as `plansift (1).toml`.
fn is_settings(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.starts_with("plansift") && name.ends_with(".toml")
}

/// Configuration and settings are known by their names, and all else by its content.
pub(crate) fn read_text(name: &str, mut text: Decoded) -> Result<Contents, Error> {
    if hcl::is_configuration(name) {
        return Ok(Contents {
            configuration: vec![(name.to_owned(), text.to_owned())],
            ..Contents::default()
        });
    }
    if is_settings(name) {
        return Ok(Contents {
            settings: vec![(name.to_owned(), text.to_owned())],
            ..Contents::default()
        });
    }
    // Terraform's JSON is one long line, which need not be searched for a log's parts.
    let is_bare_json =
        text.starts_with('{') && memchr::memchr(b'\n', text.trim_end().as_bytes()).is_none();
    let printed = if is_bare_json {
        Vec::new()
    } else {
        text::read(name, &text)?
    };
    let mut contents = Contents::default();
    // The braces of a printed plan are no JSON, but a log may hold both.
    if printed.is_empty() || documents::has_plan_key(&text) {
        let mut is_log = false;
        if !is_bare_json && let Some(stripped) = timestamps::without_timestamps(&text) {
            (text, is_log) = (stripped.into(), true);
        }
        contents = documents::read(name, &Arc::new(text), is_log)?;
    }
    contents.plans.extend(printed);
    if contents.plans.len() > 1 {
        for (number, plan) in contents
            .plans
            .iter_mut()
            .enumerate()
            .filter(|(_, plan)| plan.name == name)
        {
            plan.name = format!("{name} #{}", number + 1);
        }
    }
    Ok(contents)
}
