//! Everything that draws a conclusion. A new analysis is one file here, and one line in [`ALL`].

mod agic;
mod app_settings;
mod causes;
mod conclusions;
mod dangers;
mod deleted_outside;
mod forms;
mod gateway;
mod gateway_checks;
mod gateway_waf;
mod groups;
mod ignoring;
mod interface;
mod links;
mod moves;
mod neighbours;
mod notices;
mod origins;
mod printed;
mod repeats;
mod replace;
mod routes;
mod sent;
mod subject;
mod unexplained;
mod verdict;

use conclusions::PlanConclusions;
pub(crate) use conclusions::{Amendment, Conclusions, Facts};
use dangers::GUARD_REMOVED;
pub(crate) use gateway::GATEWAY;
pub(crate) use routes::{Request, trace};
pub(crate) use subject::{Context, Subject, WholePlan};

use crate::diff::Detail;
use crate::ignore::{Rules, Trial};
use crate::input::Change;
use crate::mask::Versions;
use crate::model::{Action, Order, Sides, Trees};
use interface::Analysis;
use subject::WhatIf;

/// Each sees the marks and conclusions of those before it. Findings of one severity keep this order.
const ALL: &[&dyn Analysis] = &[
    &sent::Sent,
    &repeats::Repeats,
    &origins::Origins,
    &dangers::Dangers,
    &gateway_waf::GatewayWaf,
    &agic::Agic,
    &gateway_checks::GatewayChecks,
    &routes::Routing,
    &replace::Replace,
    &app_settings::AppSettings,
    &ignoring::Ignoring,
    &unexplained::UnexplainedUpdate,
    &origins::FateOfDrift,
    &ignoring::KeptByRules,
    &deleted_outside::DeletedOutside,
    &verdict::Verdicts,
    &printed::AsPrinted,
    &links::Links,
    &groups::Groups,
    &moves::Moves,
    &causes::Causes,
    &neighbours::Neighbours,
    &notices::Notices,
    &forms::Forms,
];

/// Asks about a resource, with the rules that are being tried on it.
pub(crate) fn with_subject<T>(
    context: Context,
    change: &Change,
    versions: &Versions,
    tried: Option<&Rules>,
    detail: Detail,
    ask: impl FnOnce(Subject) -> T,
) -> T {
    let schema = context.schemas.of(&change.resource_type);
    let trial = Trial::new(context.plan, change, &schema, versions);
    let what_if = tried.map(|rules| WhatIf {
        rules,
        outcome: trial.what_if(rules),
    });
    let (action, after) = match &what_if {
        Some(WhatIf { outcome, .. }) => (outcome.action, &outcome.after),
        None => (change.action, versions.planned()),
    };
    let mut sent = None;
    if action == Action::Update && !context.plan.has_partial_values() {
        sent = sent::correct(
            context.plan,
            change,
            &schema,
            Sides::new(&versions.before, after),
        );
    }
    ask(Subject::new(
        context,
        change,
        &schema,
        versions,
        what_if.as_ref(),
        sent.as_ref(),
        detail,
    ))
}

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
    conclusions
        .findings
        .order_by_key(|finding| finding.severity);
    conclusions.facts.has_guard_removed = conclusions
        .findings
        .iter()
        .any(|finding| finding.code == GUARD_REMOVED);
    conclusions
}

pub(crate) fn of_plan(plan: &WholePlan) -> PlanConclusions {
    let mut conclusions = PlanConclusions::default();
    for analysis in ALL {
        analysis.plan(plan, &mut conclusions);
    }
    conclusions
}
