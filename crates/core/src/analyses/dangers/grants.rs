//! A new owner, administrator or wildcard grant.

use foldhash::HashSet;

use super::WIDENED;
use super::directive::{Directive, Scope, said};
use crate::model::value::{NULL, Value};
use crate::model::words::{code, some_of};
use crate::model::{Finding, Severity, Sides, distinct};

/// Long lists of both holders and targets would make this quadratic.
const MOST_TARGETS: usize = 50;

/// What is granted, to whom, and on what. The last two are null where the type has none.
type Grant<'g> = [&'g Value<'g>; 3];

fn grants<'g>(directive: &Directive, scope: Scope<'g>) -> Vec<Grant<'g>> {
    let mut grants = Vec::new();
    for block in scope.blocks(directive.option("each").unwrap_or(".")) {
        let values = |option| {
            directive
                .option(option)
                .map_or_else(|| vec![&NULL], |paths| block.values(paths))
        };
        let mut targets = values("on");
        targets.truncate(MOST_TARGETS);
        if targets.is_empty() {
            targets.push(&NULL);
        }
        for role in directive.subject.matching(block) {
            for holder in values("to") {
                grants.extend(targets.iter().map(|target| [role, holder, *target]));
            }
        }
    }
    grants
}

pub(super) fn widened(directive: &Directive, scopes: Sides<Scope>) -> Option<Finding> {
    let Sides { before, after } = scopes.map(|scope| grants(directive, scope));
    let earlier: HashSet<[u64; 3]> = before
        .iter()
        .map(|grant| grant.map(Value::scalar_hash))
        .collect();
    let earlier_roles: HashSet<u64> = earlier.iter().map(|grant| grant[0]).collect();
    // A holder that is replaced gets a new id, and nothing more.
    let is_new = |grant: &&Grant| {
        let is_renewed = grant.iter().any(|part| part.is_unknown())
            && earlier_roles.contains(&grant[0].scalar_hash());
        !is_renewed && !earlier.contains(&grant.map(Value::scalar_hash))
    };
    let describe = |[role, holder, target]: &Grant| {
        let mut text = said(role);
        if role.text() == Some("*") {
            text += &format!(" as {}", code(directive.subject.paths));
        }
        for (word, part) in [("to", holder), ("on", target)]
            .into_iter()
            .filter(|(_, part)| !part.is_blank())
        {
            text += &format!(" {word} {}", said(part));
        }
        text
    };
    let new = distinct(after.iter().filter(is_new).map(describe));
    if new.is_empty() {
        return None;
    }
    let cure = "Grant a narrower role, or only the actions that are needed.";
    let finding = Finding::new(
        WIDENED,
        Severity::Warning,
        format!("It now grants {}.", some_of(&new, 3)),
        cure,
    );
    Some(
        finding.about_path(
            directive
                .document
                .or(directive.option("each"))
                .unwrap_or(directive.subject.paths),
        ),
    )
}
