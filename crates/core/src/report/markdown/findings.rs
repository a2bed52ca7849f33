//! The list of findings, gravest first.

use super::fit::{Page, Rank};
use super::{MOST_ADDRESSES, SHARE_OF_HEAD, short};
use crate::model::Order;
use crate::model::words::{clipped, some_of};
use crate::report::inert::sentence;
use crate::report::shared_findings::{self, Told};
use crate::report::{Finding, Severity, gate};

/// A subject is a plan's or resource's name, as Markdown, with its findings.
pub(super) fn add(page: &mut Page, subjects: &[(String, &[Finding])], limit: usize) {
    let mut findings = Vec::new();
    for (subject, (_, own)) in subjects.iter().enumerate() {
        findings.extend(
            own.iter()
                .map(|it| (subject, it, it.statement() + &it.cure)),
        );
    }
    findings.order_by_key(|(_, finding, _)| finding.severity);
    let told = Vec::from_iter(findings.iter().map(|(subject, finding, text)| Told {
        subject: *subject,
        severity: Some(finding.severity),
        text,
    }));
    let name = |&at: &usize| subjects[told[at].subject].0.clone();
    let longest = (limit / SHARE_OF_HEAD).min(3000);
    let section = page.frame(None, "\n### Findings\n\n", "");
    for line in shared_findings::lines(&told) {
        let finding = findings[line[0]].1;
        let others = Vec::from_iter(line[1..].iter().map(name));
        let and_others = match others.len() {
            0 => String::new(),
            number => format!(" and {number} more"),
        };
        let text = format!(
            "- **{}** {} in {}{and_others}: {} {}\n",
            finding.severity.label(),
            short(&finding.code),
            name(&line[0]),
            sentence(&clipped(&finding.statement(), longest)),
            sentence(&finding.cure)
        );
        page.add(rank(finding), section, text);
        if !others.is_empty() {
            let text = format!("  - Also in {}\n", some_of(&others, MOST_ADDRESSES));
            page.add(Rank::Addresses, section, text);
        }
    }
}

fn rank(finding: &Finding) -> Rank {
    match finding.severity {
        _ if finding.code == gate::SETTINGS => Rank::Settings,
        Severity::Error => Rank::Error,
        _ => Rank::Finding,
    }
}
