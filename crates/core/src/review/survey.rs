//! What can be said only once every resource of a plan has been looked at.

use foldhash::HashMap;

use super::plans::Plans;
use super::settings::Settings;
use crate::analyses::{self, Amendment, Facts, WholePlan};
use crate::report::{Entry, Group, Move, PlanInfo, Resource, build};

/// Resources go by their numbers in the review.
#[derive(Default)]
pub(super) struct Survey {
    pub plans: Vec<PlanInfo>,
    pub moves: Vec<Move>,
    pub groups: Vec<Group>,
    first_causes: HashMap<usize, Vec<String>>,
    amendments: HashMap<usize, Vec<Amendment>>,
    group_of: HashMap<usize, usize>,
}

impl Survey {
    pub fn of(plans: &Plans, facts: &[Facts], settings: &Settings) -> Self {
        let mut survey = Self::default();
        let mut first = 0;
        for context in plans.contexts() {
            let count = context.plan.changes.len();
            let facts = &facts[first..first + count];
            survey.add(&WholePlan { context, facts }, first);
            first += count;
        }
        if let Some(first) = survey.plans.first_mut() {
            first.findings.extend(settings.note());
        }
        survey
    }

    fn add(&mut self, whole: &WholePlan, first: usize) {
        let (plan, secrets) = (whole.context.plan, whole.context.secrets);
        let address = |index: usize| secrets.safe_address(&plan.changes[index].address);
        let addresses = |indexes: &[usize]| indexes.iter().map(|&it| address(it)).collect();
        let found = analyses::of_plan(whole);
        self.plans.push(build::plan(plan, found.findings));
        self.moves.extend(found.moves.into_iter().map(|it| Move {
            plan: plan.name.clone(),
            from: address(it.from),
            to: address(it.to),
            block: it.block,
        }));
        for members in found.groups {
            let number = self.groups.len();
            self.group_of
                .extend(members.iter().map(|index| (first + index, number)));
            self.groups.push(Group {
                plan: plan.name.clone(),
                addresses: addresses(&members),
            });
        }
        for (index, cause) in found.causes {
            self.first_causes
                .insert(first + index, addresses(&cause.first));
        }
        for (index, amendments) in found.amendments {
            self.amendments.insert(first + index, amendments);
        }
    }

    fn amendments(&self, index: usize) -> &[Amendment] {
        self.amendments.get(&index).map_or(&[], Vec::as_slice)
    }

    pub fn amended(&self, index: usize, mut resource: Resource) -> Resource {
        for amendment in self.amendments(index) {
            amendment.apply(&mut resource.findings, &mut resource.details);
        }
        resource.first_causes = self.first_causes.get(&index).cloned().unwrap_or_default();
        resource.caused_by = resource.first_causes.first().cloned();
        resource.group = self.group_of.get(&index).copied();
        resource
    }

    pub fn amended_entry(&self, index: usize, mut entry: Entry) -> Entry {
        for amendment in self.amendments(index) {
            amendment.apply(&mut entry.alarms, &mut Vec::new());
        }
        entry.count_alarms();
        entry.first_causes = self.first_causes.get(&index).cloned().unwrap_or_default();
        entry.group = self.group_of.get(&index).copied();
        entry
    }
}
