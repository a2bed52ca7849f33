//! App settings and tags that have a second author: the provider, a deploy tool or Azure.

use super::conclusions::{Conclusions, Proposal};
use super::interface::Analysis;
use super::origins::mark_as_foreign;
use super::subject::Subject;
use crate::model::words::{code, listed, some_of, verb};
use crate::model::{
    Action, BlockRef, DiffNode, Finding, Origin, Path, Reason, Severity, Status, Trees, distinct,
};

const SETTINGS: &str = "app_settings";

pub(super) struct AppSettings;

impl Analysis for AppSettings {
    fn mark(&self, _subject: &Subject, trees: &mut Trees) {
        mark_as_foreign(trees, |map, key| outside_owner(map, key).is_some());
    }

    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        if !subject.change.resource_type.starts_with("azurerm_") || subject.gateways.is_some() {
            return;
        }
        if subject.action == Action::Update {
            out.findings
                .extend(removal(&outside_keys(&trees.diff, |key| key.status)));
        }
        if subject.action != Action::Create {
            let settings = trees
                .diff
                .iter()
                .filter(|top| top.name.is(SETTINGS))
                .flat_map(|map| &map.children);
            for key in settings.filter(|key| key.sides().only_after()) {
                out.findings.extend(mirrored(subject, key));
            }
        }
        // A proposal answers the saved plan, whatever is being tried.
        if subject.wants_proposals() && subject.values.after.is_object() {
            out.proposals.extend(proposal(&outside_keys(
                &trees.diff,
                DiffNode::planned_status,
            )));
        }
    }
}

/// What is lost with a key that something else than Terraform is known to set.
fn outside_owner(map: &str, key: &str) -> Option<&'static str> {
    match (map, key) {
        (SETTINGS, "WEBSITE_RUN_FROM_PACKAGE" | "WEBSITE_RUN_FROM_ZIP") => {
            Some("Deployed code is gone until the next deploy.")
        }
        (SETTINGS, "WEBSITE_ENABLE_SYNC_UPDATE_SITE" | "MSDEPLOY_RENAME_LOCKED_FILES") => {
            Some("Deploys lose options that their pipeline set.")
        }
        ("tags", _) if key.starts_with("hidden-link:") => {
            Some("The portal loses the link between the app and Application Insights.")
        }
        _ => None,
    }
}

/// The keys of `app_settings` and `tags` that the plan removes, and that something else had set.
fn outside_keys(diff: &[DiffNode], status: fn(&DiffNode) -> Status) -> Vec<(&'static str, &str)> {
    let mut keys = Vec::new();
    for map in [SETTINGS, "tags"] {
        let entries = diff
            .iter()
            .filter(|top| top.name.is(map))
            .flat_map(|top| &top.children);
        for entry in
            entries.filter(|entry| status(entry) == Status::Removed && !entry.name.is_masked())
        {
            if let Some(key) = entry.name.text()
                && (outside_owner(map, key).is_some() || entry.origin == Some(Origin::UndoesDrift))
            {
                keys.push((map, key));
            }
        }
    }
    keys
}

fn removal(keys: &[(&str, &str)]) -> Option<Finding> {
    if keys.is_empty() {
        return None;
    }
    let losses = distinct(keys.iter().filter_map(|(map, key)| outside_owner(map, key))).join(" ");
    let names: Vec<String> = keys.iter().map(|(_, key)| code(key)).collect();
    let was = verb(names.len(), "was", "were");
    let message = format!(
        "This plan removes {}, which {was} set outside Terraform. {losses}",
        some_of(&names, 5)
    );
    let cure = "Ignore each key in brackets, as suggested, or declare it in the configuration.";
    let blocks = keys
        .iter()
        .map(|(map, key)| BlockRef::new(map, key))
        .collect();
    Some(Finding {
        blocks,
        ..Finding::new(
            "outside-key-removed",
            Severity::Warning,
            message.trim_end(),
            cure,
        )
    })
}

/// What is wrong with a new key, if the provider writes it from arguments too.
fn mirrored(subject: &Subject, entry: &DiffNode) -> Option<Finding> {
    let (key, after) = (entry.name.text()?, subject.shown_after);
    let mirrors = subject
        .schema
        .root
        .field(SETTINGS)
        .mirrors
        .iter()
        .filter(|mirror| mirror.key == key);
    let mut written =
        mirrors.filter(|mirror| mirror.arguments().all(|path| after.at(path).is_set()));
    let (mirror, value) = (written.clone().next()?, after.get(SETTINGS).get(key));
    let (name, arguments) = (
        code(key),
        listed(&Vec::from_iter(mirror.arguments().map(code))),
    );
    let is_spurious = entry.reason == Some(Reason::MirroredSetting);
    let finding = if is_spurious && written.any(|mirror| mirror.agrees(value, after)) {
        let message = format!(
            "{name} shows on every plan: the provider writes it from {arguments}, and drops it from `app_settings` when it reads."
        );
        let cure = "Delete the key from `app_settings`. Ignoring it is not the cure.";
        Finding::new("mirrored-setting", Severity::Info, message, cure)
    } else if is_spurious || (entry.status == Status::Added && !value.is_unknown()) {
        let outcome = match (mirror.argument_wins, is_spurious) {
            (true, _) => "The argument wins, so the key does nothing",
            (false, true) => "The key wins, as it did before, so the argument does nothing",
            (false, false) => "The app really changes",
        };
        let message = format!(
            "{name} disagrees with {arguments}, from which the provider writes the same key. {outcome}, and the next plan will differ again."
        );
        let cure = format!(
            "Delete the key from `app_settings`, and put the value that you want in {arguments}."
        );
        Finding::new("setting-clash", Severity::Warning, message, cure)
    } else {
        return None;
    };
    Some(Finding {
        blocks: vec![BlockRef::new(SETTINGS, key)],
        ..finding
    })
}

fn proposal(keys: &[(&str, &str)]) -> Option<Proposal> {
    if keys.is_empty() {
        return None;
    }
    Some(Proposal {
        title: format!(
            "Keep the {} set outside Terraform",
            verb(keys.len(), "key that was", "keys that were")
        ),
        cost: format!(
            "Terraform stops managing {}, and nothing else.",
            verb(keys.len(), "that key", "those keys")
        ),
        paths: keys
            .iter()
            .map(|(map, key)| Path::map_key(map, key))
            .collect(),
    })
}
