//! App settings and tags that have a second author: the provider, a deploy tool or Azure.

use super::{Proposal, Versions};
use crate::order::distinct;
use crate::plan::Path;
use crate::report::{Action, BlockRef, Finding, Node, Origin, Reason, Resource, Severity, Status};
use crate::words::{code, listed, some_of, verb};

const SETTINGS: &str = "app_settings";

/// What is lost with a key that something else than Terraform is known to set.
pub(super) fn outside_owner(map: &str, key: &str) -> Option<&'static str> {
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
fn outside_keys(diff: &[Node]) -> Vec<(&str, &str)> {
    let maps = diff.iter().filter(|top| top.name == SETTINGS || top.name == "tags");
    let keys = maps.flat_map(|map| map.children.iter().map(move |key| (&*map.name, key)));
    let is_outside =
        |map, key: &Node| outside_owner(map, &key.name).is_some() || key.origin == Some(Origin::UndoesDrift);
    let lost = keys.filter(|(map, key)| key.status == Status::Removed && !key.name_masked && is_outside(map, key));
    lost.map(|(map, key)| (map, &*key.name)).collect()
}

pub(super) fn findings(versions: &Versions, resource: &Resource) -> Vec<Finding> {
    let mut findings = Vec::new();
    let keys = if resource.action == Action::Update { outside_keys(&resource.diff) } else { Vec::new() };
    if !keys.is_empty() && versions.resource_type != super::GATEWAY {
        let losses = distinct(keys.iter().filter_map(|(map, key)| outside_owner(map, key)));
        let names: Vec<String> = keys.iter().map(|(_, key)| code(key)).collect();
        let was = verb(names.len(), "was", "were");
        let message = format!(
            "This plan removes {}, which {was} set outside Terraform. {}",
            some_of(&names, 5),
            losses.join(" ")
        );
        let cure = "Ignore each key in brackets, as suggested, or declare it in the configuration.";
        let blocks = keys.iter().map(|(map, key)| BlockRef::new(map, key)).collect();
        findings.push(Finding {
            blocks,
            ..Finding::new("outside-key-removed", Severity::Warning, message.trim_end(), cure)
        });
    }
    let settings = resource.diff.iter().filter(|top| top.name == SETTINGS).flat_map(|map| &map.children);
    for key in settings.filter(|key| resource.action != Action::Create && key.sides() == [false, true]) {
        let mirrors = versions.schema.root.field(SETTINGS).mirrors.iter().filter(|mirror| mirror.key == key.name);
        let mut arguments = mirrors.map(|mirror| Vec::from_iter(mirror.arguments()));
        let is_set = |path: &&str| path.split('.').fold(versions.after, |block, name| block.block(name)).is_set();
        let Some(arguments) = arguments.find(|arguments| arguments.iter().all(is_set)) else { continue };
        let (name, arguments) = (code(&key.name), listed(&Vec::from_iter(arguments.iter().map(code))));
        let finding = if key.reason == Some(Reason::MirroredSetting) {
            let message = format!(
                "{name} shows on every plan: the provider writes it from {arguments}, and drops it from `app_settings` when it reads."
            );
            Finding::new(
                "mirrored-setting",
                Severity::Info,
                message,
                "Delete the key from `app_settings`. Ignoring it is not the cure.",
            )
        } else if key.status == Status::Added && !versions.after.get(SETTINGS).get(&key.name).is_unknown() {
            let message = format!(
                "{name} disagrees with {arguments}, from which the provider writes the same key. The app really changes, and the next plan will differ again."
            );
            Finding::new(
                "setting-clash",
                Severity::Warning,
                message,
                format!("Delete the key from `app_settings`, and put the value that you want in {arguments}."),
            )
        } else {
            continue;
        };
        findings.push(Finding { blocks: vec![BlockRef::new(SETTINGS, &key.name)], ..finding });
    }
    findings
}

pub(super) fn proposal(versions: &Versions, diff: &[Node]) -> Option<Proposal> {
    let keys = Some(outside_keys(diff)).filter(|keys| !keys.is_empty() && versions.after.is_object())?;
    Some(Proposal {
        title: format!("Keep the {} set outside Terraform", verb(keys.len(), "key that was", "keys that were")),
        cost: format!("Terraform stops managing {}, and nothing else.", verb(keys.len(), "that key", "those keys")),
        paths: keys.iter().map(|(map, key)| Path::map_key(map, key)).collect(),
    })
}
