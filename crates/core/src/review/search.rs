//! Finds resources by what may be shown of them, so a search never confirms a secret.

use aho_corasick::AhoCorasick;

use super::analysis::safe_address;
use super::plans::Plans;
use crate::diff::Detail;
use crate::report::{Node, Resource};

pub(super) struct Query {
    text: String,
    /// Rules out a resource without reading it. None where JSON could spell the text another way.
    prefilter: Option<AhoCorasick>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.:/@*".contains(&byte));
        let prefilter =
            is_plain.then(|| AhoCorasick::builder().ascii_case_insensitive(true).build([&text]).ok()).flatten();
        Self { text, prefilter }
    }

    fn finds_in_tree(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| node.any(&|part| part.mentions(&self.text)))
    }

    pub fn finds_in_resource(&self, resource: &Resource) -> bool {
        resource.address.to_lowercase().contains(&self.text) || self.finds_in_tree(&resource.diff)
    }

    pub fn finds_in_plan(&self, plans: &Plans, index: usize) -> bool {
        let (plan, change) = plans.change(index);
        let may_hold = |raw: &&str| self.prefilter.as_ref().is_none_or(|finder| finder.is_match(*raw));
        safe_address(&change.address, &plans.secrets).to_lowercase().contains(&self.text)
            || (plan.raw_values(change).iter().any(may_hold)
                && plans.analysis(index).is_ok_and(|it| self.finds_in_tree(&it.plain_diff(Detail::Full))))
    }
}
