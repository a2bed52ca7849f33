//! From a row of the tree to the narrowest rule that covers it.

use super::node::Node;
use crate::model::words::code;
use crate::model::{Path, Shape, Sides, Step};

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
pub fn narrowest_rule(trail: &[&Node]) -> Option<Offer> {
    let mut path = Path::attribute(&trail.first().filter(|top| !top.name_masked)?.name);
    for pair in trail.windows(2) {
        let (parent, node) = (pair[0], pair[1]);
        let attribute = Step::Attribute(node.name.clone());
        let steps = match (parent.shape, node.index) {
            (Shape::Set | Shape::OnlyInSet, _) => Err("is a set"),
            _ if node.name_masked => Err("has masked names"),
            (Shape::Map, _) => Ok(vec![Step::Key(node.name.clone())]),
            _ if !Sides::from(parent.sides()).both() => Err("is on one side only"),
            (Shape::Block, _) => Ok(vec![attribute]),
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
