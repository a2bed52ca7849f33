//! Finds resources by what may be shown of them, so a search never confirms a secret.

use aho_corasick::AhoCorasick;

use super::plans::Plans;
use crate::mask::{self, Secrets, Versions};
use crate::model::value::Value;
use crate::report::Resource;

pub(super) struct Query {
    text: String,
    /// Rules out a resource without reading it. None where JSON could spell the text another way.
    prefilter: Option<AhoCorasick>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let is_plain = text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-.:/@*".contains(&byte));
        let prefilter = is_plain
            .then(|| {
                AhoCorasick::builder()
                    .ascii_case_insensitive(true)
                    .build([&text])
                    .ok()
            })
            .flatten();
        Self { text, prefilter }
    }

    pub fn finds_in_resource(&self, resource: &Resource) -> bool {
        self.is_in(&resource.address)
            || resource
                .diff
                .iter()
                .any(|node| node.any(&|part| part.mentions(&self.text)))
    }

    fn is_in(&self, text: &str) -> bool {
        self.prefilter.as_ref().map_or_else(
            || text.to_lowercase().contains(&self.text),
            |finder| finder.is_match(text),
        )
    }

    fn finds_in_value(&self, value: &Value, secrets: &Secrets) -> bool {
        let is_shown = |name: &str, member: &Value| {
            !member.is_null() && mask::is_public_key(name, value, false, secrets)
        };
        value.text().is_some_and(|text| self.is_in(text))
            || value
                .integer()
                .is_some_and(|number| self.is_in(&number.to_string()))
            || value
                .members()
                .iter()
                .any(|(name, member)| self.is_in(name) && is_shown(name, member))
            || value
                .children()
                .any(|child| self.finds_in_value(child, secrets))
    }

    pub fn finds_in_plan(&self, plans: &Plans, index: usize) -> bool {
        let (plan, change) = plans.change(index);
        let may_hold = |raw: &&str| {
            self.prefilter
                .as_ref()
                .is_none_or(|finder| finder.is_match(*raw))
        };
        let holds = |it: &Versions| {
            [&it.before, &it.planned]
                .iter()
                .any(|object| self.finds_in_value(object, &plans.secrets))
        };
        self.is_in(&plans.secrets.safe_address(&change.address))
            || (plan.raw_values(change).iter().any(may_hold)
                && plans.with_versions(index, holds) == Ok(true))
    }
}
