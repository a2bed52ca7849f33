//! A resource that the refresh found gone.

use super::conclusions::Conclusions;
use super::interface::Analysis;
use super::subject::Subject;
use crate::model::{Action, Finding, Severity, Trees};

pub(super) struct DeletedOutside;

impl Analysis for DeletedOutside {
    fn resource(&self, subject: &Subject, _trees: &Trees, out: &mut Conclusions) {
        if !subject.change.was_deleted_outside() {
            return;
        }
        let (message, cure) = if subject.action == Action::Create {
            (
                "It was deleted outside Terraform, and this plan creates it again, without anything that it held.",
                "If it was meant to go, remove it from the configuration. Otherwise restore what it held.",
            )
        } else {
            out.headline = Some("Was deleted outside Terraform");
            (
                "It was deleted outside Terraform. The apply only drops it from the state.",
                "Find out who deleted it, and whether it must come back.",
            )
        };
        out.findings.push(Finding::new(
            "deleted-outside",
            Severity::Warning,
            message,
            cure,
        ));
    }
}
