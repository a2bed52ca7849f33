//! From a row of the tree to the narrowest rule that covers it.

use super::node::Node;
use crate::model::words::code;
use crate::model::{Path, Reach, Shape, Sides, Step};

/// A rule that Terraform accepts for one row.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// In HCL.
    pub rule: String,
    /// Why it covers more than the row, if it does.
    pub wider: Option<String>,
}

/// The narrowest rule for the last of these nodes, which lead down from the top of a resource's diff.
/// None where no rule has any effect.
pub fn narrowest_rule(trail: &[&Node]) -> Option<Offer> {
    let top = trail
        .first()
        .filter(|top| !top.name_masked && top.reach != Reach::Nothing)?;
    let mut path = Path::attribute(&top.name);
    let is_on_both_sides = |node: &Node| Sides::from(node.sides()).both();
    for pair in trail.windows(2) {
        let (parent, node) = (pair[0], pair[1]);
        let attribute = Step::Attribute(node.name.clone());
        // An argument that is unset is still there. A key or an object's attribute is not.
        let is_argument = matches!(path.0.last(), Some(Step::Attribute(_)));
        let steps = match (parent.shape, node.index) {
            (Shape::Set | Shape::OnlyInSet, _) => Err("is a set"),
            _ if parent.reach == Reach::Whole => {
                let wider = format!(
                    "Without the provider's schema, only a rule for all of {} is sure to work",
                    code(&path)
                );
                return Some(Offer {
                    rule: path.to_string(),
                    wider: Some(wider),
                });
            }
            _ if node.name_masked => Err("has masked names"),
            (Shape::Map, _)
                if parent.reach != Reach::Object && (is_argument || is_on_both_sides(parent)) =>
            {
                Ok(vec![Step::Key(node.name.clone())])
            }
            _ if !is_on_both_sides(parent) => Err("is on one side only"),
            _ if parent.reach == Reach::Object && !is_on_both_sides(node) => {
                Err("is an object that gains or loses this attribute")
            }
            _ if parent.reach == Reach::Object
                && hcl_edit::Ident::try_new(&*node.name).is_err() =>
            {
                Err("is an object, and no dot can stand before this name")
            }
            (Shape::Block | Shape::Map, _) => Ok(vec![attribute]),
            (Shape::OnlyInList, _) => Ok(vec![Step::Index(0), attribute]),
            (Shape::List, [Some(before), Some(after)]) if before == after => {
                Ok(vec![Step::Index(before as usize)])
            }
            (Shape::List, _) => Err("is a list whose elements shift"),
            _ => Err("is one value"),
        };
        match steps {
            Ok(steps) => path.0.extend(steps),
            Err(why) => {
                let wider = format!(
                    "{} {why}, so Terraform can only ignore all of it",
                    code(&path)
                );
                return Some(Offer {
                    rule: path.to_string(),
                    wider: Some(wider),
                });
            }
        }
    }
    Some(Offer {
        rule: path.to_string(),
        wider: None,
    })
}
