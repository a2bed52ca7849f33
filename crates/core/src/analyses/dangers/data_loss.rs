//! Deleting or replacing what holds data or keys.

use super::DATA_LOSS;
use super::directive::{Directive, Scope, said};
use crate::analyses::conclusions::reason_in_words;
use crate::analyses::subject::Subject;
use crate::model::words::{code, some_of};
use crate::model::{Action, BlockRef, Finding, Severity};

pub(super) fn find(subject: &Subject, directives: &[&Directive]) -> Option<Finding> {
    let before = Scope::of(subject.values.before);
    let mut applying = directives.iter().filter(|it| it.applies(before));
    let holds = applying.clone().find(|it| it.kind == "holds");
    let is_kept = applying.any(|it| it.kind == "kept-if" && it.subject.holds(before) == Some(true));
    if is_kept
        || !matches!(
            subject.action,
            Action::Delete | Action::Replace | Action::ReplaceCreateFirst
        )
    {
        return None;
    }
    let what = match holds {
        Some(holds) => match holds.subject.matching(before).first() {
            Some(name) => format!("{} {}", holds.words, said(name)),
            None => holds.words.clone(),
        },
        None if subject.schema.is_stateful => "stateful resource".to_owned(),
        None => return None,
    };
    let because = match subject.change.reason.as_deref().and_then(reason_in_words) {
        _ if !subject.forced_by.is_empty() => format!(
            " because of {}",
            some_of(&Vec::from_iter(subject.forced_by.iter().map(code)), 3)
        ),
        Some(reason) => format!(", because {reason}"),
        None => String::new(),
    };
    let (fate, cure) = if subject.action == Action::Delete {
        (
            "is deleted",
            "To keep it, put it back, or give it a `moved` or `removed` block. Otherwise back it up first.",
        )
    } else {
        (
            "is replaced",
            "Undo what forces the replacement, or back it up first and plan to restore it.",
        )
    };
    let mut message = format!("The {what} {fate}{because}. What it holds is lost.");
    for softener in directives
        .iter()
        .filter(|it| it.kind.starts_with("softened") && it.applies(before))
    {
        // A plan that leaves an attribute out does not say that it is unset.
        let is_listed =
            softener.subject.paths == "." || !before.values(softener.subject.paths).is_empty();
        if is_listed && softener.subject.holds(before) == Some(true) {
            let value = softener
                .subject
                .matching(before)
                .first()
                .map(|value| said(value))
                .unwrap_or_default();
            message += &format!(" {}", softener.words.replace("{}", &value));
        }
    }
    let blocks = subject
        .forced_by
        .iter()
        .take(3)
        .map(|path| BlockRef::new(path.root(), ""))
        .collect();
    Some(Finding {
        blocks,
        ..Finding::new(DATA_LOSS, Severity::Warning, message, cure)
    })
}
