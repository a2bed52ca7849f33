//! What a resource's change comes to.

use super::conclusions::Conclusions;
use super::interface::Analysis;
use super::subject::Subject;
use crate::model::{Action, DiffNode, Status, Trees, Verdict};

pub(super) struct Verdicts;

impl Analysis for Verdicts {
    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        out.verdict = verdict(subject.action, &trees.diff);
        let is_update = subject.action == Action::Update;
        if subject.change.deferred.is_some() {
            out.verdict = Verdict::Unknown;
        } else if is_update
            && out.verdict > Verdict::Unknown
            && subject.context.plan.has_lost_text(subject.change)
        {
            out.verdict = Verdict::Unknown;
            out.details.push(
                "Some of its text was lost on the way, so a real change may be hidden.".to_owned(),
            );
        } else if is_update && !trees.diff.iter().any(DiffNode::differs) {
            let detail = "Terraform plans an update, but no value differs. A write-only attribute may change.";
            out.details.push(detail.to_owned());
        }
    }
}

fn verdict(action: Action, diff: &[DiffNode]) -> Verdict {
    let by_diff = match diff
        .iter()
        .map(|node| node.status)
        .min()
        .unwrap_or_default()
    {
        status if status.is_real() => Verdict::Real,
        Status::Unknown => Verdict::Unknown,
        Status::Ignored => Verdict::Ignored,
        Status::Spurious => Verdict::Spurious,
        _ => Verdict::None,
    };
    match (action, by_diff) {
        (Action::Read, _) => Verdict::None,
        (Action::Update, Verdict::None) => Verdict::Unknown,
        (Action::Update, _) => by_diff,
        // Terraform will do nothing, yet the two sides differ.
        (Action::NoOp | Action::Move | Action::Import, Verdict::Real) => Verdict::Unknown,
        (Action::NoOp | Action::Move | Action::Import, Verdict::Ignored) => Verdict::Ignored,
        (Action::NoOp | Action::Move | Action::Import, _) => Verdict::None,
        (Action::Unknown, _) => by_diff.min(Verdict::Unknown),
        _ => Verdict::Real,
    }
}
