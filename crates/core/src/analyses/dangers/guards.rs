//! Protection that is turned off, removed or lowered.

use super::GUARD_REMOVED;
use super::directive::{self, Directive, Scope, is_like, said};
use crate::model::value::{NULL, Value};
use crate::model::words::code;
use crate::model::{Finding, Severity, Sides};

fn finding(directive: &Directive, message: String) -> Finding {
    let cure = "Put it back, unless this is meant and something else gives the same protection.";
    Finding::new(GUARD_REMOVED, Severity::Warning, message, cure)
        .about_path(directive.subject.paths)
}

/// Such as "`mode` goes from `Prevention` to `Detection`", for the first of the paths that differs.
pub(super) fn edit(directive: &Directive, scopes: Sides<Scope>) -> String {
    let values =
        |path: &str| scopes.map(|scope| scope.values(path).first().copied().unwrap_or(&NULL));
    let mut paths = directive.subject.paths.split(',');
    let path = paths
        .clone()
        .find(|path| values(path).before != values(path).after)
        .or(paths.next())
        .unwrap_or_default();
    format!(
        "{} goes from {} to {}",
        code(path),
        said(values(path).before),
        said(values(path).after)
    )
}

pub(super) fn deleted(directive: &Directive, before: Scope) -> Option<Finding> {
    if directive.subject.holds(before) != Some(true) {
        return None;
    }
    let name = before
        .values("name,bucket")
        .first()
        .map(|name| format!(" ({})", said(name)))
        .unwrap_or_default();
    let mut finding = finding(directive, format!("{}{name} is removed.", directive.words));
    finding.blocks.clear();
    Some(finding)
}

/// A `guard` protects while its test holds, and a `lapse` while it does not.
pub(super) fn turned_off(directive: &Directive, scopes: Sides<Scope>) -> Option<Finding> {
    let protects =
        scopes.map(|scope| Some(directive.subject.holds(scope)? == (directive.kind == "guard")));
    if !protects.zipped()?.only_before() {
        return None;
    }
    Some(finding(
        directive,
        format!(
            "{} is turned off: {}.",
            directive.words,
            edit(directive, scopes)
        ),
    ))
}

pub(super) fn shortened(directive: &Directive, scopes: Sides<Scope>) -> Option<Finding> {
    let zero_is_for_ever = directive.kind == "retention-or-ever";
    let length = |scope: Scope| match scope
        .values(directive.subject.paths)
        .first()
        .map_or(Some(0), |value| number(value))?
    {
        ..=0 if zero_is_for_ever => Some(i64::MAX),
        length => Some(length),
    };
    let Sides { before, after } = scopes.map(length).zipped()?;
    // An argument that is left out gets a default, which the plan does not show. A block that is left out is off.
    let is_default = !zero_is_for_ever
        && !directive.subject.paths.contains('.')
        && scopes.after.values(directive.subject.paths).is_empty();
    if after >= before || is_default {
        return None;
    }
    let how = match (before, after) {
        (i64::MAX, _) => "no longer for ever",
        (_, 0) => "no longer",
        _ => "for a shorter time",
    };
    Some(finding(
        directive,
        format!(
            "It keeps {} {how}: {}.",
            directive.words,
            edit(directive, scopes)
        ),
    ))
}

/// A number, or seconds such as `"600s"`.
fn number(value: &Value) -> Option<i64> {
    value
        .integer()
        .or_else(|| value.text()?.trim_end_matches('s').parse().ok())
}

pub(super) fn older_tls(directive: &Directive, scopes: Sides<Scope>) -> Option<Finding> {
    let versions = directive::of("");
    let minor = |value: &Value| {
        let is_named = |version: &&&Directive| {
            version
                .words
                .split(' ')
                .any(|pattern| is_like(value, pattern))
        };
        Some(versions.iter().find(is_named)?.subject.paths)
    };
    let Sides { before, after } = scopes
        .map(|scope| {
            scope
                .values(directive.subject.paths)
                .into_iter()
                .find_map(minor)
        })
        .zipped()?;
    (after < before).then(|| {
        finding(
            directive,
            format!(
                "The least TLS version drops from 1.{before} to 1.{after}: {}.",
                edit(directive, scopes)
            ),
        )
    })
}
