//! What is said of the whole review, whichever screen is in front.

use plansift_core::Review;
use plansift_core::report::overview::has_overview;
use plansift_core::report::{Finding, Severity, Summary};

use crate::protocol::{Overview, WhatIf};

const MOST_NOTICES: usize = 20;

pub fn of(review: &Review, number: usize, shows_resource: bool) -> Overview {
    let summary = review.summary();
    let source = match &summary.plans[..] {
        [plan] => match &plan.terraform_version {
            Some(version) => format!("{} · Terraform {version}", plan.name),
            None => plan.name.clone(),
        },
        plans => format!("{} plans", plans.len()),
    };
    let named = |plan: &str, finding: &Finding| {
        let mut finding = finding.clone();
        if summary.plans.len() > 1 {
            finding.message = format!("`{}`: {}", plan.replace('`', "'"), finding.message);
        }
        finding
    };
    // Beside an overview, which has them all, a resource repeats only the grave ones.
    let is_brief = shows_resource && has_overview(summary);
    let mut notices: Vec<Finding> = summary
        .plans
        .iter()
        .flat_map(|plan| plan.findings.iter().map(|it| named(&plan.name, it)))
        .collect();
    notices.retain(|notice| !is_brief || notice.severity != Severity::Info);
    notices.sort_by_key(|notice| notice.severity);
    notices.truncate(MOST_NOTICES);
    Overview {
        number,
        source,
        headline: summary.headline(),
        since: summary.since_line(),
        notices,
        is_saved: review.is_saved(),
        what_if: what_if(summary),
    }
}

/// The resources on which a list is being tried.
pub fn what_ifs(summary: &Summary) -> Vec<usize> {
    (0..summary.entries.len())
        .filter(|&index| summary.entries[index].what_if)
        .collect()
}

fn what_if(summary: &Summary) -> Option<WhatIf> {
    let all = what_ifs(summary);
    let &index = all.first()?;
    Some(WhatIf {
        count: all.len(),
        index,
        address: summary.entries[index].address.clone(),
    })
}
