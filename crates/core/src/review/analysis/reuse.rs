//! Most of a large gateway's tree is the same from one what-if to the next.

use super::Analysis;
use crate::ignore::Rules;
use crate::report::{Action, Node, Status};

impl Analysis<'_> {
    /// The block types of this analysis's full diff that the next rules would give again as they are.
    pub fn reusable(&self, mut diff: Vec<Node>, next: Option<&Rules>) -> Vec<Node> {
        let is_untouched = |name: &str| [self.tried, next].into_iter().flatten().all(|rules| !rules.reach(name));
        // A replace, a change of marks and the provider's version bear on every attribute.
        let is_separable = self.change.action == Action::Update
            && self.remarked.is_empty()
            && self.schema.root.witness.is_none_or(is_untouched)
            && diff.is_sorted_by(|a, b| a.name < b.name)
            && !diff.iter().any(|node| node.name_masked);
        // Whether a recomputed value is unknown depends on the others.
        diff.retain(|node| {
            is_separable && node.shape.is_block_type() && node.status != Status::Unknown && is_untouched(&node.name)
        });
        diff
    }
}
