//! The `ignore_changes` lists that the user is writing, one for each resource.

use std::collections::HashMap;

use plansift_core::report::Refusal;
use plansift_core::{Error, Review};

use super::selection::Selection;
use crate::protocol::{Action, Editor};

#[derive(Default)]
struct Draft {
    text: String,
    placeholders: bool,
    refusal: Option<Refusal>,
    remark: Option<String>,
}

#[derive(Default)]
pub struct Drafts {
    by_resource: HashMap<usize, Draft>,
    revision: usize,
}

fn in_force(selection: &Selection) -> &str {
    selection.resource().ignoring.in_force.as_deref().filter(|list| *list != "[]").unwrap_or_default()
}

/// The list, which is in the core's one-line spelling, with one more rule.
fn with_rule(list: &str, rule: &str) -> String {
    match list.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        Some(rules) if rules.split(", ").any(|known| known == rule) => list.to_owned(),
        Some(rules) if !rules.is_empty() => format!("[{rules}, {rule}]"),
        _ if list == "all" => list.to_owned(),
        _ => format!("[{rule}]"),
    }
}

impl Drafts {
    /// Has the page take over the text.
    pub fn revise(&mut self) {
        self.revision += 1;
    }

    /// Returns whether the review changed. A refused list leaves the last accepted one in place.
    pub fn edit(&mut self, action: Action, selection: &mut Selection, review: &mut Review) -> bool {
        let index = selection.index();
        self.revision += usize::from(!matches!(action, Action::TypeRules(_)));
        let draft = self
            .by_resource
            .entry(index)
            .or_insert_with(|| Draft { text: in_force(selection).to_owned(), ..Draft::default() });
        draft.remark = None;
        match action {
            Action::TypeRules(text) => draft.text = text,
            Action::UseRules { list, placeholders } => (draft.text, draft.placeholders) = (list, placeholders),
            Action::AssumePlaceholders(on) => draft.placeholders = on,
            Action::IgnoreRow(row) => {
                let Some(offer) = selection.offer(row) else { return false };
                let list = selection.resource().ignoring.what_if.as_deref().unwrap_or(in_force(selection));
                (draft.text, draft.remark) = (with_rule(list, &offer.rule), offer.wider.map(|why| why + "."));
            }
            _ => *draft = Draft { text: in_force(selection).to_owned(), ..Draft::default() },
        }
        let list = draft.text.trim();
        let is_untouched = list.is_empty() || (list == in_force(selection) && !draft.placeholders);
        let result = selection.try_rules(review, (!is_untouched).then_some(&draft.text), draft.placeholders);
        draft.refusal = if let Err(Error::Rules(refusal)) = &result { Some(refusal.clone()) } else { None };
        if is_untouched {
            self.by_resource.remove(&index);
        }
        result.is_ok()
    }

    pub fn editor(&self, selection: &Selection) -> Editor {
        let editor = Editor { revision: self.revision, text: in_force(selection).to_owned(), ..Editor::default() };
        let Some(Draft { text, placeholders, refusal, remark }) = self.by_resource.get(&selection.index()) else {
            return editor;
        };
        Editor {
            text: text.clone(),
            placeholders: *placeholders,
            refusal: refusal.clone(),
            remark: remark.clone(),
            ..editor
        }
    }
}
