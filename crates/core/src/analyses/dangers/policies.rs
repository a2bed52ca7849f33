//! An IAM policy that newly trusts anyone, or newly allows everything.

use foldhash::HashSet;

use super::directive::{Directive, Scope, is_like, said};
use super::{OPENED, WIDENED};
use crate::mask::{self, Secrets};
use crate::model::value::Value;
use crate::model::words::some_of;
use crate::model::{Finding, Severity, Sides, distinct};
use crate::schema::Field;

/// Conditions on these keys do not say who may act.
const IDLE_CONDITIONS: [&str; 7] = [
    "aws:securetransport",
    "aws:currenttime",
    "aws:requestedregion",
    "s3:tlsversion",
    "s3:prefix",
    "s3:x-amz-acl",
    "s3:x-amz-server-side-encryption",
];
/// For each operator, a value that everyone matches.
const OPEN_CONDITIONS: [(&str, &str); 3] = [
    ("IpAddress", "0.0.0.0/0"),
    ("StringLike", "*"),
    ("ArnLike", "*"),
];
const GITHUB: &str = "token.actions.githubusercontent.com";

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Reach {
    /// Anyone may do it to this resource.
    Public,
    /// Anyone, or any repository, may take the role.
    Trust,
    /// The holder may do everything, or everything in a service.
    Wildcard,
}

/// One wide thing that a policy allows.
struct Allowance {
    reach: Reach,
    /// In lower case, for comparing.
    action: String,
    text: String,
}

fn allowances(directive: &Directive, scope: Scope, secrets: &Secrets) -> Option<Vec<Allowance>> {
    let mut found = Vec::new();
    for policy in scope.values(directive.subject.paths) {
        // Nothing is said of a policy that is masked whole.
        if policy.is_unknown() || policy.is_hidden() {
            return None;
        }
        let Some(mut document) = policy.document() else {
            continue;
        };
        mask::conceal(&mut [&mut document.value], Field::plain(), secrets);
        for statement in Scope::of(&document.value)
            .blocks("Statement")
            .filter(|it| is_like(it.block.get("Effect"), "Allow"))
        {
            allow(statement, &mut found);
        }
    }
    Some(found)
}

fn limits_who_may_act(condition: &Value) -> bool {
    for (operator, tests) in condition.members() {
        let is_open =
            |value: &Value| OPEN_CONDITIONS.contains(&(operator, value.text().unwrap_or_default()));
        for (key, values) in tests.members() {
            let is_idle = IDLE_CONDITIONS.contains(&&*key.to_ascii_lowercase());
            if !is_idle && !is_open(values) && !values.items().iter().any(is_open) {
                return true;
            }
        }
    }
    false
}

fn allow(statement: Scope, found: &mut Vec<Allowance>) {
    let has = |paths, pattern| {
        statement
            .values(paths)
            .iter()
            .any(|value| is_like(value, pattern))
    };
    let mut add = |reach, action: &Value, text: String| {
        let action = action
            .reveal()
            .map(|it| it.as_str().to_ascii_lowercase())
            .unwrap_or_default();
        found.push(Allowance {
            reach,
            action,
            text,
        });
    };
    let conditions = Vec::from_iter(
        statement
            .block
            .get("Condition")
            .children()
            .flat_map(Value::members),
    );
    let is_limited = limits_who_may_act(statement.block.get("Condition"));
    let is_anyone =
        has("Principal,Principal.AWS", "*") || !statement.values("NotPrincipal").is_empty();

    if statement.values("Principal,NotPrincipal").is_empty() {
        for action in statement.values("Action") {
            let is_everything = is_like(action, "*") || action.text() == Some("*:*");
            if is_everything
                || (action.text().is_some_and(|it| it.ends_with(":*")) && has("Resource", "*"))
            {
                let resources: Vec<String> =
                    statement.values("Resource").into_iter().map(said).collect();
                add(
                    Reach::Wildcard,
                    action,
                    format!("{} on {}", said(action), some_of(&resources, 2)),
                );
            }
        }
        if let Some(action) = statement
            .values("NotAction")
            .first()
            .filter(|_| has("Resource", "*"))
        {
            add(
                Reach::Wildcard,
                &Value::of_text("not"),
                format!("every action but a few, such as {}, on `*`", said(action)),
            );
        }
    } else if is_anyone && !is_limited {
        for action in statement.values("Action,NotAction") {
            let reach = if is_like(action, "sts:*") {
                Reach::Trust
            } else {
                Reach::Public
            };
            add(
                reach,
                action,
                format!(
                    "anyone (`*`) {}",
                    if reach == Reach::Trust {
                        "to take the role".to_owned()
                    } else {
                        said(action)
                    }
                ),
            );
        }
    } else if has("Principal.Federated", &format!("*{GITHUB}")) {
        let claims = conditions
            .iter()
            .filter(|(key, _)| key.starts_with(GITHUB) && !key.ends_with(":aud"));
        let subjects = Vec::from_iter(
            claims
                .flat_map(|(_, value)| Scope::of(value).values("."))
                .flat_map(|it| {
                    if it.is_list() {
                        it.items()
                    } else {
                        std::slice::from_ref(it)
                    }
                }),
        );
        if subjects.is_empty() {
            add(
                Reach::Trust,
                &Value::of_text("*"),
                "any repository on GitHub to take the role".to_owned(),
            );
        }
        let is_wide = |subject: &str| {
            subject == "*"
                || subject
                    .split(':')
                    .nth(1)
                    .is_some_and(|repository| repository == "*" || repository.ends_with("/*"))
        };
        for subject in subjects
            .into_iter()
            .filter(|subject| subject.text().is_some_and(is_wide))
        {
            add(
                Reach::Trust,
                subject,
                format!(
                    "every repository that matches {} to take the role",
                    said(subject)
                ),
            );
        }
    }
}

pub(super) fn widened(
    directive: &Directive,
    scopes: Sides<Scope>,
    secrets: &Secrets,
) -> Vec<Finding> {
    let Some(Sides { before, after }) = scopes
        .map(|scope| allowances(directive, scope, secrets))
        .zipped()
    else {
        return Vec::new();
    };
    let earlier: HashSet<(Reach, &str)> = before.iter().map(|it| (it.reach, &*it.action)).collect();
    let was_allowed = |it: &Allowance| {
        let service = format!("{}:*", it.action.split(':').next().unwrap_or_default());
        [&*it.action, &service, "*", "*:*"]
            .iter()
            .any(|wider| earlier.contains(&(it.reach, wider)))
    };
    let mut findings = Vec::new();
    for (reach, code, cure) in [
        (
            Reach::Public,
            OPENED,
            "Name the principals, or add a condition that says who may.",
        ),
        (
            Reach::Trust,
            WIDENED,
            "Name the accounts or repositories that may take it.",
        ),
        (
            Reach::Wildcard,
            WIDENED,
            "List the actions and resources that are needed.",
        ),
    ] {
        let new = distinct(
            after
                .iter()
                .filter(|it| it.reach == reach && !was_allowed(it))
                .map(|it| &*it.text),
        );
        if !new.is_empty() {
            let message = format!("The policy now allows {}.", some_of(&new, 3));
            findings.push(
                Finding::new(code, Severity::Warning, message, cure)
                    .about_path(directive.subject.paths),
            );
        }
    }
    findings
}
