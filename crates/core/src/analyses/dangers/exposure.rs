//! A public endpoint or anonymous access that is turned on.

use super::directive::{Directive, Scope, said};
use super::{OPENED, guards};
use crate::model::words::code;
use crate::model::{Finding, Severity, Sides};

/// A `private` test holds while it is closed, and the others while it is open.
pub(super) fn made_public(directive: &Directive, scopes: Sides<Scope>) -> Option<Finding> {
    let is_open = scopes.map(|scope| {
        Some(
            directive.subject.holds(scope)? != (directive.kind == "private")
                && directive.applies(scope),
        )
    });
    // Where it is the default, a state that does not list it was open already.
    let was_closed =
        directive.kind == "public" || !scopes.before.values(directive.subject.paths).is_empty();
    if !is_open.zipped()?.only_after() || !was_closed {
        return None;
    }
    let how = match directive.subject.matching(scopes.after).first() {
        Some(value) if directive.kind == "public" => {
            let path = directive.subject.paths;
            let verb = if scopes.after.values(path).len() > 1 {
                "has"
            } else {
                "is"
            };
            let role = scopes
                .after
                .values("role")
                .first()
                .map(|role| format!(", with {}", said(role)))
                .unwrap_or_default();
            format!("{} {verb} {}{role}", code(path), said(value))
        }
        _ => guards::edit(directive, scopes),
    };
    let message = format!("{} is opened to the internet: {how}.", directive.words);
    let cure = "Keep it private, unless it is meant for everyone.";
    Some(Finding::new(OPENED, Severity::Warning, message, cure).about_path(directive.subject.paths))
}
