//! The `ignore_changes` lists that the user is writing, one for each resource.

use std::collections::HashMap;

use plansift_core::report::Refusal;
use plansift_core::{Error, Review, join_lists};

use crate::protocol::{Action, Editor};
use crate::selection::Selection;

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
    selection
        .resource()
        .ignoring
        .in_force
        .as_deref()
        .filter(|list| *list != "[]")
        .unwrap_or_default()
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
        let draft = self.by_resource.entry(index).or_insert_with(|| Draft {
            text: in_force(selection).to_owned(),
            ..Draft::default()
        });
        draft.remark = None;
        match action {
            Action::TypeRules(text) => draft.text = text,
            Action::UseRules { list, placeholders } => {
                (draft.text, draft.placeholders) = (list, placeholders)
            }
            Action::AssumePlaceholders(on) => draft.placeholders = on,
            Action::IgnoreRow(row) => {
                let Some(offer) = selection.offer(row) else {
                    return false;
                };
                let list = selection
                    .resource()
                    .ignoring
                    .what_if
                    .as_deref()
                    .unwrap_or(in_force(selection));
                let added = format!("[{}]", offer.rule);
                draft.text = join_lists(list, &added).unwrap_or(added);
                draft.remark = offer.wider.map(|why| why + ".");
            }
            _ => {
                *draft = Draft {
                    text: in_force(selection).to_owned(),
                    ..Draft::default()
                }
            }
        }
        let list = draft.text.trim();
        let is_untouched = list.is_empty() || (list == in_force(selection) && !draft.placeholders);
        let result = if is_untouched {
            review.set_rules(index, None)
        } else if draft.placeholders {
            review.set_rules_with_placeholders(index, &draft.text)
        } else {
            review.set_rules(index, Some(&draft.text))
        };
        draft.refusal = if let Err(Error::Rules(refusal)) = &result {
            Some(refusal.clone())
        } else {
            None
        };
        if is_untouched {
            self.by_resource.remove(&index);
        }
        result.is_ok()
    }

    pub fn editor(&self, selection: &Selection) -> Editor {
        let editor = Editor {
            revision: self.revision,
            text: in_force(selection).to_owned(),
            ..Editor::default()
        };
        let Some(Draft {
            text,
            placeholders,
            refusal,
            remark,
        }) = self.by_resource.get(&selection.index())
        else {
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
