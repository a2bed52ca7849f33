//! The rules that mask a value by its schema, its name, its looks or its being a copy.

use super::copies::{Harvest, Secrets};
use super::names::{self, Says};
use super::shapes;
use crate::model::value::{Secrecy, Value};
use crate::schema::Field;

/// JSON inside a string is searched, and so is JSON inside that.
const DOCUMENT_LEVELS: u8 = 2;
/// A block with one of these names its sibling `value`, as an environment variable or a header does.
const LABELS: [&str; 3] = ["name", "key", "header_name"];

/// Whether a sibling, one of the labels, can make this member a secret.
pub(crate) fn is_labelled(name: &str) -> bool {
    matches!(name, "value" | "header_value")
}

pub(super) struct Rules<'r> {
    copies: Option<&'r Secrets>,
    harvest: Option<&'r mut Harvest>,
    documents_entered: u8,
}

impl<'r> Rules<'r> {
    pub fn masking(secrets: &'r Secrets) -> Self {
        Self {
            copies: Some(secrets),
            harvest: None,
            documents_entered: 0,
        }
    }

    pub fn harvesting(harvest: &'r mut Harvest) -> Self {
        Self {
            copies: None,
            harvest: Some(harvest),
            documents_entered: 0,
        }
    }

    pub fn apply(&mut self, value: &mut Value, field: &Field) {
        self.walk(value, field, Secrecy::Open);
    }

    /// `by_name` is how the names above this value want its strings hidden.
    fn walk(&mut self, value: &mut Value, field: &Field, by_name: Secrecy) {
        if field.sensitive {
            value.hide(Secrecy::Secret);
        }
        if !value.is_collection() {
            return self.scalar(value, by_name);
        }
        if let Some(harvest) = self
            .harvest
            .as_mut()
            .filter(|_| value.secrecy() == Secrecy::Secret)
        {
            harvest.add_members(value);
        }
        for item in value.items_mut().iter_mut() {
            self.walk(item, field, by_name);
        }
        if value.is_object() {
            self.members(value, field, by_name);
        }
    }

    fn members(&mut self, object: &mut Value, field: &Field, by_name: Secrecy) {
        let by_label = object
            .members()
            .iter()
            .find(|(name, _)| is_labelled(name))
            .and_then(|_| {
                let says = |label: &str, wanted| {
                    object
                        .get(label)
                        .sealed()
                        .is_some_and(|it| it.satisfies(|it| names::says(it) == wanted))
                };
                [Says::Secret, Says::MaybeSecret]
                    .into_iter()
                    .find(|wanted| LABELS.iter().any(|label| says(label, *wanted)))
            });
        let element = field.map_element();
        for (name, member) in object.members_mut() {
            let inner = element.as_ref().unwrap_or_else(|| field.field(name));
            if !member.is_set() && !inner.sensitive {
                continue;
            }
            let says = by_label
                .filter(|_| is_labelled(name))
                .unwrap_or_else(|| names::says(name));
            let by_name = match says {
                Says::Pointer if !member.is_object() => Secrecy::Open,
                Says::Secret if !member.is_collection() => Secrecy::Secret,
                Says::Secret | Says::MaybeSecret => Secrecy::Covered,
                Says::Nothing | Says::Pointer => by_name.min(Secrecy::Covered),
            };
            if names::is_settings_map(name) {
                let settings = member
                    .members_mut()
                    .filter(|(key, _)| !names::is_harmless_setting(key));
                for (_, setting) in settings {
                    setting.hide(Secrecy::Covered);
                }
            }
            self.walk(member, inner, by_name);
        }
    }

    fn scalar(&mut self, value: &mut Value, by_name: Secrecy) {
        let is_text = value.sealed().is_some();
        let inside = self.document(value);
        let Some(revealed) = value.reveal() else {
            return;
        };
        let text = revealed.as_str();
        let mut secrecy = if is_text { by_name } else { Secrecy::Open };
        if let Some(harvest) = &mut self.harvest {
            if secrecy.max(value.secrecy()) == Secrecy::Secret {
                harvest.add(text);
            }
            for part in shapes::secret_parts(text) {
                harvest.add(part);
            }
        }
        if inside == Some(Secrecy::Partial) {
            secrecy = secrecy.max(Secrecy::Partial);
        } else if self.copies.is_some_and(|copies| copies.taint(text)) {
            secrecy = Secrecy::Secret;
        }
        value.hide(secrecy);
    }

    /// For a string that holds JSON, whether any part of that is masked.
    fn document(&mut self, value: &Value) -> Option<Secrecy> {
        let mut document = value
            .document()
            .filter(|_| self.documents_entered < DOCUMENT_LEVELS)?;
        if value.secrecy() == Secrecy::Secret {
            document.hide(Secrecy::Secret);
        }
        self.documents_entered += 1;
        self.apply(&mut document, Field::plain());
        self.documents_entered -= 1;
        Some(if document.any(&|part| !part.is_open()) {
            Secrecy::Partial
        } else {
            Secrecy::Open
        })
    }
}
