//! Blocks that each stand for several rules, such as one for each address.
//!
//! ```text
//! { port = 443, from = [a, b] }   means the same as   { port = 443, from = [a] }, { port = 443, from = [b] }
//! ```

use foldhash::HashMap;

use super::{Differ, Place};
use crate::model::Sides;
use crate::model::value::Value;

/// One value of one expanded attribute, with the position of its block.
type Rule<'v> = (&'static str, &'v Value<'v>, usize);

impl Differ<'_> {
    pub(super) fn expand_alike<'v>(&self, blocks: Sides<&'v [Value<'v>]>, place: Place) -> bool {
        let attributes = &place.field.expands;
        if attributes.is_empty()
            || blocks
                .into_iter()
                .flatten()
                .any(|block| block.any(&|part| part.is_unknown()))
        {
            return false;
        }
        let rests =
            blocks.map(|side| Vec::from_iter(side.iter().map(|block| without(block, attributes))));
        let rules = Sides::from_fn(|side| {
            let mut rules: HashMap<(u64, &str, u64), Rule> = HashMap::default();
            for (position, block) in blocks[side].iter().enumerate() {
                let rest = self.fingerprint(&rests[side][position], place.element());
                for attribute in attributes
                    .iter()
                    .filter(|attribute| block.get(attribute).is_set())
                {
                    let value = block.get(attribute);
                    for item in if value.is_list() {
                        value.items()
                    } else {
                        std::slice::from_ref(value)
                    } {
                        rules.insert(
                            (rest, attribute, item.scalar_hash()),
                            (attribute, item, position),
                        );
                    }
                }
            }
            rules
        });
        let is_kept = |(key, (_, item, position)): (_, &Rule)| {
            rules.after.get(key).is_some_and(|(_, other, partner)| {
                let rest = self.compare(
                    Some(&rests.before[*position]),
                    Some(&rests.after[*partner]),
                    place.element(),
                );
                item == other && !rest.status.matters()
            })
        };
        let has_rules = |block: &Value| {
            attributes
                .iter()
                .any(|attribute| block.get(attribute).is_set())
        };
        blocks.into_iter().flatten().all(has_rules)
            && rules.before.len() == rules.after.len()
            && rules.before.iter().all(is_kept)
    }
}

fn without<'v>(block: &Value<'v>, attributes: &[&str]) -> Value<'v> {
    let mut rest = block.clone();
    for attribute in attributes {
        rest.set_member(attribute, None);
    }
    rest
}
