//! The masked result of a review, and its JSON, text, Markdown and HTML forms.

pub(crate) mod build;
mod clip;
mod counts;
#[doc(hidden)]
pub mod gate;
mod gist;
mod headline;
mod html;
mod inert;
mod lines;
mod markdown;
mod node;
pub(crate) mod offer;
#[doc(hidden)]
#[allow(missing_docs, reason = "for the page only")]
pub mod overview;
mod resource;
pub(crate) mod rows;
mod shared_findings;
mod summary;
mod text;
pub(crate) mod whole;

use serde::{Deserialize, Serialize};

pub use counts::Counts;
pub use inert::printable;
#[doc(hidden)]
pub use inert::without_commands;
pub use node::{Node, Shown};
pub use resource::Resource;
pub use summary::{Entry, PlanInfo, Summary};
pub use whole::{Group, Move, Since};

pub use crate::model::{
    Action, BlockRef, Cause, Fate, Finding, Hop, Ignoring, Origin, Printed, Reach, Reason, Refusal,
    RouteChange, Routes, Severity, Shape, Site, Status, Stop, Suggestion, Trace, Verdict, Way,
};
use crate::model::{Error, Order};
use std::collections::BTreeMap;

/// The fewest bytes that hold the verdict, and say what was left out.
pub const SHORTEST_MARKDOWN: usize = 4_000;

const VERSION: u64 = 1;
/// Two levels of JSON for each of a value's, with room for a document inside a string.
const DEEPEST_REPORT: usize = 700;

/// Everything that a review found. It holds no masked value. `docs/reports.md` describes its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// 1.
    pub report_version: u64,
    /// The plans that were open.
    #[serde(default)]
    pub plans: Vec<PlanInfo>,
    /// How many resources have each action, without `no-op` and outputs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub totals: BTreeMap<Action, usize>,
    /// Likely renames.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// Updates that share one edit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// The addresses whose changes an earlier plan had, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gone: Option<Vec<String>>,
    /// Their resources.
    pub resources: Vec<Resource>,
    /// Their outputs.
    #[serde(default)]
    pub outputs: Vec<Resource>,
    /// The requests that were traced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
}

impl Report {
    pub(crate) fn new(plans: Vec<PlanInfo>) -> Self {
        Self {
            report_version: VERSION,
            plans,
            ..Self::default()
        }
    }

    pub(crate) fn read(version: u64, json: &str) -> Result<Self, Error> {
        if version != VERSION {
            return Err(Error::Version(format!(
                "a saved report of version {version}"
            )));
        }
        if nesting(json) > DEEPEST_REPORT {
            return Err(Error::TooDeep);
        }
        let mut deserializer = serde_json::Deserializer::from_str(json);
        deserializer.disable_recursion_limit();
        Self::deserialize(&mut deserializer).map_err(|error| Error::DamagedReport {
            line: error.line(),
            column: error.column(),
        })
    }

    /// The resources, then the outputs.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().chain(&self.outputs)
    }

    /// The report at a glance.
    pub fn summary(&self) -> Summary {
        let entries = self
            .all()
            .enumerate()
            .map(|(index, resource)| Entry::of(resource, index >= self.resources.len()));
        Summary {
            plans: self.plans.clone(),
            entries: entries.collect(),
            gone: self.gone.clone(),
            moves: self.moves.clone(),
        }
    }

    /// What is worth printing, with its number, in the order of the overview.
    fn noteworthy(&self, summary: &Summary) -> Vec<(usize, &Resource)> {
        let all: Vec<&Resource> = self.all().collect();
        let mut order = summary.by_attention();
        order
            .retain(|&index| !summary.entries[index].is_quiet() || !all[index].findings.is_empty());
        order.order_by_key(|&index| {
            let entry = &summary.entries[index];
            (!entry.could_hurt(), overview::Topic::of(entry))
        });
        order.into_iter().map(|index| (index, all[index])).collect()
    }

    /// The addresses that share the resource's edit, its own among them.
    fn group_of(&self, resource: &Resource) -> &[String] {
        let group = resource.group.and_then(|number| self.groups.get(number));
        group.map_or(&[], |group| &group.addresses)
    }

    /// Whether its group's first member says all that there is to say of it.
    fn is_told_by_group(&self, resource: &Resource) -> bool {
        let has_more = !resource.findings.is_empty()
            || resource.routes.is_some()
            || !resource.drift.is_empty();
        !has_more
            && self
                .group_of(resource)
                .first()
                .is_some_and(|first| *first != resource.address)
    }

    /// For a terminal, with or without ANSI colours.
    pub fn to_text(&self, coloured: bool) -> String {
        without_commands(&text::render(self, coloured)).into_owned()
    }

    /// For a pull request. It fits GitHub's limit of 65,536 characters.
    pub fn to_markdown(&self) -> String {
        self.to_markdown_within(65_536)
    }

    /// For a comment of at most that many bytes, taken to be at least [`SHORTEST_MARKDOWN`].
    pub fn to_markdown_within(&self, bytes: usize) -> String {
        markdown::render(self, bytes.max(SHORTEST_MARKDOWN))
    }

    /// One page with no script and no request, for an artifact or a mail.
    pub fn to_html(&self) -> String {
        html::render(self)
    }
}

/// How deeply valid JSON nests.
fn nesting(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string, mut bytes) = (0_usize, 0, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
