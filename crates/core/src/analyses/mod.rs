//! Everything that draws a conclusion. A new analysis is one file here, and one line in [`ALL`].

mod agic;
mod app_settings;
mod conclusions;
mod gateway;
mod gateway_checks;
mod ignoring;
mod interface;
mod links;
mod notices;
mod origins;
mod printed;
mod replace;
mod routes;
mod subject;
mod unexplained;
mod verdict;

pub(crate) use conclusions::{Conclusions, PlanConclusions};
pub(crate) use gateway::GATEWAY;
pub(crate) use routes::{Request, trace};
pub(crate) use subject::{Context, Subject, WhatIf};

use crate::model::Trees;
use interface::Analysis;

/// Each sees the marks and conclusions of those before it. Findings of one severity keep this order.
const ALL: &[&dyn Analysis] = &[
    &origins::Origins,
    &agic::Agic,
    &gateway_checks::GatewayChecks,
    &routes::Routing,
    &replace::Replace,
    &app_settings::AppSettings,
    &ignoring::Ignoring,
    &unexplained::UnexplainedUpdate,
    &origins::FateOfDrift,
    &ignoring::KeptByRules,
    &verdict::Verdicts,
    &printed::AsPrinted,
    &links::Links,
    &notices::Notices,
];

/// The resource's trees, with every analysis's marks.
pub(crate) fn trees(subject: &Subject) -> Trees {
    let mut trees = subject.compare();
    for analysis in ALL {
        analysis.mark(subject, &mut trees);
    }
    trees
}

pub(crate) fn of_resource(subject: &Subject, trees: &Trees) -> Conclusions {
    let mut conclusions =
        Conclusions::of_action(subject.change, subject.action, subject.context.secrets);
    for analysis in ALL {
        analysis.resource(subject, trees, &mut conclusions);
    }
    conclusions.findings.sort_by_key(|finding| finding.severity);
    conclusions
}

pub(crate) fn of_plan(context: Context) -> PlanConclusions {
    let mut conclusions = PlanConclusions::default();
    for analysis in ALL {
        analysis.plan(context, &mut conclusions);
    }
    conclusions
}
