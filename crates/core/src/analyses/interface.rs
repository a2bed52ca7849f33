//! What an analysis is.

use super::conclusions::{Conclusions, PlanConclusions};
use super::subject::{Subject, WholePlan};
use crate::model::Trees;

/// An analysis reads typed values and typed trees. It parses no display text, and knows no renderer.
pub(super) trait Analysis {
    /// Writes into the trees what comparing alone cannot know. All marks come before any conclusion.
    fn mark(&self, _subject: &Subject, _trees: &mut Trees) {}

    /// Draws conclusions about one resource or output.
    fn resource(&self, _subject: &Subject, _trees: &Trees, _out: &mut Conclusions) {}

    /// Draws conclusions about a plan as a whole, once each of its resources has been through `resource`.
    fn plan(&self, _plan: &WholePlan, _out: &mut PlanConclusions) {}
}
