//! The open plans, with all that was given alongside them.

use std::cell::Cell;
use std::sync::Arc;

use foldhash::HashMap;

use super::analysis::{self, Analysis};
use super::objects::{KeptObjects, Objects};
use super::{Input, no_such, notices};
use crate::Error;
use crate::azure::GATEWAY;
use crate::diff::Detail;
use crate::ignore::{Configuration, InForce, Rules};
use crate::mask::{self, Secrets};
use crate::plan::{Change, Plan};
use crate::report::{Action, Entry, Node, PlanInfo, Resource, Verdict};
use crate::schema::Schemas;

#[derive(Default)]
pub(super) struct Plans {
    plans: Vec<Arc<Plan>>,
    /// For each number, its plan and its change there.
    positions: Vec<(usize, usize)>,
    pub schemas: Schemas,
    pub secrets: Secrets,
    pub configuration: Configuration,
    pub tried: HashMap<usize, Rules>,
    /// The resource last read. Each key of a what-if or a trace asks for it again.
    last_read: Cell<Option<(usize, KeptObjects)>>,
}

impl Plans {
    pub fn open(mut input: Input) -> Result<Self, Error> {
        let mut plans = std::mem::take(&mut input.plans);
        let mut uses: HashMap<String, usize> = HashMap::default();
        for plan in &mut plans {
            let uses = uses.entry(plan.name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            if *uses > 1 {
                plan.name = format!("{} ({uses})", plan.name);
            }
        }
        let positions = plans
            .iter()
            .enumerate()
            .flat_map(|(number, plan)| (0..plan.changes.len()).map(move |at| (number, at)))
            .collect();
        let mut open = Self { plans: plans.into_iter().map(Arc::new).collect(), positions, ..Self::default() };
        open.add(input);
        open.gather_secrets()?;
        Ok(open)
    }

    fn add(&mut self, input: Input) {
        input.schemas.into_iter().for_each(|table| self.schemas.supply(table));
        self.configuration.add(input.files);
    }

    /// The dominant update is read once, for its secrets and for the analysis that follows.
    fn gather_secrets(&mut self) -> Result<(), Error> {
        self.last_read.take();
        let plans = self.plans.iter().map(Arc::as_ref);
        let Some(index) = self.dominant() else {
            self.secrets = Secrets::gather(plans, &self.schemas, None)?;
            return Ok(());
        };
        let (plan, change) = self.positions[index];
        let objects = KeptObjects::try_new(self.plans[plan].clone(), |plan| {
            let change = &plan.changes[change];
            let mut objects = Objects::read(plan, change).map_err(|error| error.in_file(&plan.name))?;
            self.secrets = Secrets::gather(plans, &self.schemas, Some((change, objects.versions())))?;
            let schema = self.schemas.of(&change.resource_type);
            Ok::<_, Error>(objects.conceal(|versions| mask::conceal_harvested(versions, &schema.root, &self.secrets)))
        })?;
        self.last_read.set(Some((index, objects)));
        Ok(())
    }

    pub fn supplement(&mut self, input: Input) -> Result<(), Error> {
        let has_schemas = !input.schemas.is_empty();
        self.add(input);
        if has_schemas {
            self.gather_secrets()?;
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn change(&self, index: usize) -> (&Plan, &Change) {
        let (plan, change) = self.positions[index];
        (&self.plans[plan], &self.plans[plan].changes[change])
    }

    pub fn notices(&self) -> Vec<PlanInfo> {
        self.plans.iter().map(|plan| notices::of(plan, self)).collect()
    }

    pub fn analyse<T>(&self, index: usize, ask: impl FnOnce(Analysis) -> T) -> Result<T, Error> {
        let objects = self.objects(index)?;
        let answer = ask(Analysis::new(self, index, objects.borrow_dependent()));
        self.last_read.set(Some((index, objects)));
        Ok(answer)
    }

    fn objects(&self, index: usize) -> Result<KeptObjects, Error> {
        if let Some((_, objects)) = self.last_read.take().filter(|(last, _)| *last == index) {
            return Ok(objects);
        }
        let &(plan, change) = self.positions.get(index).ok_or_else(|| no_such(index))?;
        KeptObjects::try_new(self.plans[plan].clone(), |plan| {
            let change = &plan.changes[change];
            let schema = self.schemas.of(&change.resource_type);
            Ok(Objects::read(plan, change)?.conceal(|versions| mask::conceal(versions, &schema.root, &self.secrets)))
        })
    }

    /// Most of a large plan is resources that stay the same to the letter. Those get no tree.
    pub fn resource(&self, index: usize, detail: Detail) -> Resource {
        let (plan, change) = self.change(index);
        let is_still = change.action == Action::NoOp && change.drift.is_none() && change.deferred.is_none();
        let is_plain =
            change.resource_type != GATEWAY && !self.tried.contains_key(&index) && !self.has_rules_in_force(change);
        let header = || analysis::header(plan, change, &self.secrets);
        if is_still && is_plain && plan.are_identical(&change.sides.before, &change.sides.after) {
            let header = header();
            return Resource { verdict: Verdict::None, headline: super::verdict::headline(&header), ..header };
        }
        // Opening read every value, so this cannot fail; if it did, the verdict would stay unknown.
        self.analyse(index, |it| it.resource(detail))
            .unwrap_or_else(|error| Resource { headline: error.to_string(), ..header() })
    }

    fn has_rules_in_force(&self, change: &Change) -> bool {
        !matches!(self.configuration.in_force(&change.address), InForce::NotGiven | InForce::Found { list: "[]", .. })
    }

    pub fn entry(&self, index: usize, resource: &Resource) -> Entry {
        Entry::of(resource, self.change(index).1.output.is_some())
    }

    /// The update that makes up most of the plans' changed text, if there is one.
    pub fn dominant(&self) -> Option<usize> {
        let size = |&index: &usize| match self.change(index) {
            (plan, change) if change.action == Action::Update => plan.raw_values(change)[1].len(),
            _ => 0,
        };
        let total: usize = (0..self.len()).map(|index| size(&index)).sum();
        (0..self.len()).find(|index| size(index) > total / 2)
    }

    /// Returns the resource as it is with the list.
    pub fn try_rules(
        &mut self,
        index: usize,
        list: Option<&str>,
        assume_placeholders: bool,
        earlier_diff: &mut Vec<Node>,
    ) -> Result<Resource, Error> {
        let tried = self.analyse(index, |analysis| {
            let rules = list
                .map(|list| analysis.read_rules(list))
                .transpose()?
                .map(|rules| Rules { assume_placeholders, ..rules });
            let reused = analysis.reusable(std::mem::take(earlier_diff), rules.as_ref());
            Ok((analysis.trying(rules.as_ref()).resource_reusing(Detail::Full, reused), rules))
        });
        let (resource, rules) = tried?.map_err(Error::Rules)?;
        match rules {
            Some(rules) => self.tried.insert(index, rules),
            None => self.tried.remove(&index),
        };
        Ok(resource)
    }
}
