//! The story of a review, most urgent first. The page, text and Markdown all tell it from here.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::shared_findings::{self, Told};
use super::whole::{terraform_line, totals};
use super::{Action, BlockRef, Entry, Severity, Summary, Verdict};
use crate::model::Order;
use crate::model::words::{code, count, some_of, verb};

/// The parts of the story, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic {
    Hurts,
    Destroyed,
    Groups,
    Edited,
    Created,
    Outputs,
    StateOnly,
    Spurious,
    Drift,
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::Hurts => "Could hurt",
            Self::Destroyed => "Deleted, replaced or forgotten",
            Self::Groups => "The same edit in many places",
            Self::Edited => "Edited",
            Self::Created => "Created",
            Self::Outputs => "Outputs",
            Self::StateOnly => "Moved, imported or read",
            Self::Spurious => "Only spurious or ignored",
            Self::Drift => "Changed outside Terraform, and kept",
        }
    }

    /// Where the resource is told of. `Hurts` lists findings, so it is no resource's place.
    pub(super) fn of(entry: &Entry) -> Self {
        match (entry.action, entry.verdict) {
            _ if entry.is_output => Self::Outputs,
            _ if entry.group.is_some() => Self::Groups,
            (action, _) if action.is_destructive() => Self::Destroyed,
            (Action::Create, _) => Self::Created,
            (Action::Read | Action::Move | Action::Import, Verdict::None | Verdict::Unknown) => {
                Self::StateOnly
            }
            (_, Verdict::Real | Verdict::Unknown) => Self::Edited,
            (_, Verdict::Ignored | Verdict::Spurious) => Self::Spurious,
            (Action::NoOp, Verdict::None) if entry.drifted => Self::Drift,
            (_, Verdict::None) => Self::StateOnly,
        }
    }
}

/// One finding, resource or group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    /// The resource that it leads to.
    pub index: usize,
    /// An address, or what stands for several.
    pub subject: String,
    /// With code between backticks.
    pub text: String,
    pub severity: Option<Severity>,
    pub block: Option<BlockRef>,
    /// A group's members, the resources that share a finding, or the replaces that follow from this resource.
    pub others: Vec<(usize, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanTotals {
    pub name: String,
    pub totals: Vec<(Action, usize)>,
    pub terraform_line: Option<String>,
}

impl PlanTotals {
    pub(super) fn sentence(&self) -> String {
        let parts = self
            .totals
            .iter()
            .map(|(action, number)| format!("{number} {}", action.description()));
        let listed = parts.collect::<Vec<_>>().join(", ");
        match &self.terraform_line {
            Some(line) => format!("{listed}. Terraform prints “{line}”"),
            None if listed.is_empty() => "No resource changes.".to_owned(),
            None => format!("{listed}."),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    pub title: String,
    pub plans: Vec<PlanTotals>,
    /// Each once, though several renames may share it.
    pub moved_blocks: Vec<String>,
    pub topics: BTreeMap<Topic, Vec<Point>>,
}

impl Overview {
    pub fn of(summary: &Summary) -> Self {
        let mut seen = HashSet::default();
        let blocks = summary
            .moves
            .iter()
            .map(|it| &it.block)
            .filter(|block| seen.insert(*block));
        Self {
            title: title(summary),
            plans: plan_totals(summary),
            moved_blocks: blocks.cloned().collect(),
            topics: topics(summary),
        }
    }
}

/// Whether there is enough in the review to need an overview.
pub fn has_overview(summary: &Summary) -> bool {
    summary
        .entries
        .iter()
        .filter(|entry| is_changed(entry))
        .count()
        > 1
}

fn is_changed(entry: &Entry) -> bool {
    !entry.is_output && entry.action != Action::NoOp && entry.action != Action::Read
}

fn title(summary: &Summary) -> String {
    let changing = summary
        .entries
        .iter()
        .filter(|entry| {
            !entry.is_output && entry.verdict <= Verdict::Unknown && entry.action != Action::Read
        })
        .count();
    if changing == 0 || summary.is_partial() {
        return summary.headline();
    }
    let is_unchecked = summary
        .plans
        .iter()
        .flat_map(|plan| &plan.findings)
        .any(|it| it.code == "text-plan");
    let start = format!(
        "{} {}",
        count(changing, "resource"),
        verb(changing, "changes", "change")
    );
    match summary
        .entries
        .iter()
        .filter(|entry| entry.could_hurt())
        .count()
    {
        0 if is_unchecked => format!("{start}; text shows too little to check them all"),
        // Silence from the checks is no promise of safety.
        0 => format!("{start}, and no check raises a danger"),
        hurting => format!("{start}, and {hurting} could hurt"),
    }
}

fn plan_totals(summary: &Summary) -> Vec<PlanTotals> {
    let mut by_plan: HashMap<&str, Vec<&Entry>> = HashMap::default();
    for entry in &summary.entries {
        by_plan.entry(&entry.plan).or_default().push(entry);
    }
    let of_plan = |name: &String| {
        let entries = by_plan.get(&**name).map_or(&[][..], Vec::as_slice);
        PlanTotals {
            name: name.clone(),
            totals: totals(
                entries
                    .iter()
                    .filter(|it| !it.is_output)
                    .map(|it| it.action),
            )
            .into_iter()
            .collect(),
            terraform_line: terraform_line(entries),
        }
    };
    summary
        .plans
        .iter()
        .map(|plan| of_plan(&plan.name))
        .collect()
}

fn topics(summary: &Summary) -> BTreeMap<Topic, Vec<Point>> {
    let name = |index: usize| summary.name(index);
    let mut members: HashMap<usize, Vec<(usize, String)>> = HashMap::default();
    let mut followers: HashMap<(&str, &str), Vec<(usize, String)>> = HashMap::default();
    for (index, entry) in summary.entries.iter().enumerate() {
        if let Some(group) = entry.group {
            members.entry(group).or_default().push((index, name(index)));
        }
        for cause in &entry.first_causes {
            followers
                .entry((&entry.plan, cause))
                .or_default()
                .push((index, name(index)));
        }
    }
    let renames: HashMap<(&str, &str), &str> = summary
        .moves
        .iter()
        .map(|it| ((&*it.plan, &*it.from), &*it.to))
        .collect();

    let mut topics: BTreeMap<Topic, Vec<Point>> = BTreeMap::new();
    for index in summary.by_attention() {
        let entry = &summary.entries[index];
        let mut add = |topic, point| topics.entry(topic).or_default().push(point);
        for alarm in entry.alarms.iter().filter(|alarm| alarm.could_hurt()) {
            let (text, block) = (alarm.statement(), alarm.blocks.first().cloned());
            add(
                Topic::Hurts,
                Point {
                    index,
                    subject: name(index),
                    text,
                    severity: Some(alarm.severity),
                    block,
                    others: Vec::new(),
                },
            );
        }
        let key = (&*entry.plan, &*entry.address);
        let point = Point {
            index,
            subject: name(index),
            text: describe(entry, renames.get(&key).copied()),
            ..Point::default()
        };
        if let Some(group) = entry.group {
            if let Some(others) = members.remove(&group) {
                add(
                    Topic::Groups,
                    Point {
                        subject: count(others.len(), "resource"),
                        others,
                        ..point
                    },
                );
            }
        } else if let Some(others) = followers.remove(&key) {
            let text = format!(
                "{}. It causes {}",
                point.text,
                count(others.len(), "replace")
            );
            add(
                Topic::Destroyed,
                Point {
                    text,
                    others,
                    ..point
                },
            );
        } else if !entry.is_quiet() && entry.first_causes.is_empty() {
            add(Topic::of(entry), point);
        }
    }
    if let Some(hurts) = topics.get_mut(&Topic::Hurts) {
        hurts.order_by_key(|point| point.severity);
        *hurts = without_repeats(hurts);
    }
    if let Some(groups) = topics.get_mut(&Topic::Groups) {
        groups.order_by_key(|point| std::cmp::Reverse(point.others.len()));
    }
    topics
}

fn without_repeats(hurts: &[Point]) -> Vec<Point> {
    let told = Vec::from_iter(hurts.iter().map(|point| Told {
        subject: point.index,
        severity: point.severity,
        text: &point.text,
    }));
    let mut points = Vec::new();
    for line in shared_findings::lines(&told) {
        let mut point = hurts[line[0]].clone();
        if line.len() > 1 {
            let resource = |&at: &usize| (hurts[at].index, hurts[at].subject.clone());
            point.subject = count(line.len(), "resource");
            point.others = line.iter().map(resource).collect();
        }
        points.push(point);
    }
    points
}

fn describe(entry: &Entry, new_address: Option<&str>) -> String {
    let codes = |texts: &[String]| texts.iter().map(code).collect::<Vec<_>>();
    let action = entry.action.description();
    match entry.action {
        Action::Update if !entry.edits.is_empty() => codes(&entry.edits).join(", "),
        Action::Update | Action::NoOp => entry.headline.clone(),
        _ if !entry.forced_by.is_empty() => format!(
            "{action}, forced by {}",
            some_of(&codes(&entry.forced_by), 3)
        ),
        _ => match new_address {
            Some(address) => format!("{action}, but likely only renamed to {}", code(address)),
            None => action.to_owned(),
        },
    }
}
