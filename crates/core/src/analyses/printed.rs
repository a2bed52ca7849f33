//! The change as Terraform's own output has it.

use super::conclusions::Conclusions;
use super::interface::Analysis;
use super::subject::Subject;
use crate::model::{Action, Trees};

pub(super) struct AsPrinted;

impl Analysis for AsPrinted {
    fn mark(&self, subject: &Subject, trees: &mut Trees) {
        if subject.as_printed {
            let (planned, sifted) = (subject.versions.planned(), std::mem::take(&mut trees.diff));
            trees.diff = subject.differ(planned, subject.detail).as_printed(
                subject.values.before,
                planned,
                sifted,
            );
        }
    }

    fn resource(&self, subject: &Subject, _trees: &Trees, out: &mut Conclusions) {
        if subject.action == Action::Update && subject.what_if.is_none() && subject.is_detailed() {
            let differ = subject.differ(subject.shown_after, subject.detail);
            out.printed = differ.printed(subject.values.before, subject.shown_after);
        }
    }
}
