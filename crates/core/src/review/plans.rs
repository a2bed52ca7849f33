//! The open plans, with all that was given alongside them.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::input::Input;
use super::settings::Settings;
use super::since::Changed;
use crate::analyses::{self, Conclusions, Context, Facts, GATEWAY, Subject};
use crate::diff::Detail;
use crate::ignore::{Configuration, InForce, Rules, Trial};
use crate::input::{Change, Plan};
use crate::mask::{Secrets, Versions};
use crate::model::{Action, Error, Trees, Verdict, digest};
use crate::report::{Entry, Resource, build};
use crate::schema::{Schemas, tables};

self_cell::self_cell! {
    /// A resource's versions together with the plan that they borrow from, so that they can be kept.
    struct KeptVersions {
        owner: Arc<Plan>,
        #[covariant]
        dependent: Versions,
    }
}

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
    last_read: Cell<Option<(usize, KeptVersions)>>,
}

impl Plans {
    pub fn open(mut input: Input, settings: &Settings) -> Result<Self, Error> {
        if !tables::are_complete() {
            return Err(Error::NoTables);
        }
        let mut plans = std::mem::take(&mut input.plans);
        let mut uses: HashMap<String, usize> = HashMap::default();
        for plan in &mut plans {
            let uses = uses
                .entry(plan.name.clone())
                .and_modify(|uses| *uses += 1)
                .or_insert(1);
            if *uses > 1 {
                plan.name = format!("{} ({uses})", plan.name);
            }
        }
        let positions = plans
            .iter()
            .enumerate()
            .flat_map(|(number, plan)| (0..plan.changes.len()).map(move |at| (number, at)))
            .collect();
        let mut open = Self {
            plans: plans.into_iter().map(Arc::new).collect(),
            positions,
            ..Self::default()
        };
        open.add(input);
        open.gather_secrets(settings)?;
        Ok(open)
    }

    fn add(&mut self, input: Input) {
        for table in input.schemas {
            self.schemas.supply(table);
        }
        self.configuration.add(input.files);
    }

    /// Also refuses a plan with a value that cannot be read.
    fn gather_secrets(&mut self, settings: &Settings) -> Result<(), Error> {
        self.last_read.take();
        self.schemas.describe(settings.types.clone());
        self.secrets = Secrets::gather(
            &Vec::from_iter(self.plans.iter().map(Arc::as_ref)),
            &self.schemas,
            settings.masking.clone(),
        )?;
        Ok(())
    }

    pub fn supplement(&mut self, input: Input, settings: &Settings) -> Result<(), Error> {
        let is_only_configuration =
            !input.files.is_empty() && input.schemas.is_empty() && settings.file.is_none();
        self.add(input);
        if !is_only_configuration {
            self.gather_secrets(settings)?;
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

    fn context<'c>(&'c self, plan: &'c Plan) -> Context<'c> {
        Context {
            plan,
            schemas: &self.schemas,
            secrets: &self.secrets,
            configuration: &self.configuration,
        }
    }

    pub fn contexts(&self) -> impl Iterator<Item = Context<'_>> {
        self.plans.iter().map(|plan| self.context(plan))
    }

    /// Asks about the resource, with any what-if applied.
    pub fn analyse<T>(
        &self,
        index: usize,
        detail: Detail,
        ask: impl FnOnce(Subject) -> T,
    ) -> Result<T, Error> {
        self.with_versions(index, |versions| {
            let (plan, change) = self.change(index);
            analyses::with_subject(
                self.context(plan),
                change,
                versions,
                self.tried.get(&index),
                detail,
                ask,
            )
        })
    }

    /// Asks about the resource as its plan has it. The one last read stays at hand.
    pub fn as_saved<T>(&self, index: usize, ask: impl FnOnce(Subject) -> T) -> Result<T, Error> {
        let (plan, change) = self.change(index);
        let kept = self.read(index)?;
        let (context, versions) = (self.context(plan), kept.borrow_dependent());
        Ok(analyses::with_subject(
            context,
            change,
            versions,
            None,
            Detail::Full,
            ask,
        ))
    }

    /// The resource for a comparison with another plan, unless it stays as it is.
    pub fn changed(&self, index: usize) -> Option<Changed> {
        let (plan, change) = self.change(index);
        if change.shown_action() == Action::NoOp {
            return None;
        }
        let (resource, digest) = match self.as_saved(index, conclude) {
            Ok((conclusions, trees)) => {
                let (resource, facts) = built(plan, conclusions, trees);
                let is_whole = !plan.has_partial_values() && !plan.has_lost_text(change);
                let mut hasher = digest::hasher();
                (&change.address, &change.previous_address, facts.edit).hash(&mut hasher);
                (resource, is_whole.then(|| hasher.finish()))
            }
            Err(_) => (self.resource(index, Detail::Full).0, None),
        };
        Some(Changed {
            index,
            resource,
            digest,
        })
    }

    pub fn with_versions<T>(
        &self,
        index: usize,
        ask: impl FnOnce(&Versions) -> T,
    ) -> Result<T, Error> {
        let kept = match self.last_read.take().filter(|(last, _)| *last == index) {
            Some((_, kept)) => kept,
            None => self.read(index)?,
        };
        let answer = ask(kept.borrow_dependent());
        self.last_read.set(Some((index, kept)));
        Ok(answer)
    }

    fn read(&self, index: usize) -> Result<KeptVersions, Error> {
        let &(plan, change) = self.positions.get(index).ok_or_else(|| no_such(index))?;
        KeptVersions::try_new(self.plans[plan].clone(), |plan| {
            let change = &plan.changes[change];
            Versions::read(
                plan,
                change,
                &self.schemas.of(&change.resource_type).root,
                &self.secrets,
            )
        })
    }

    /// Most of a large plan is resources that stay the same to the letter. Those get no tree.
    pub fn resource(&self, index: usize, detail: Detail) -> (Resource, Facts) {
        let (plan, change) = self.change(index);
        let is_still =
            change.action == Action::NoOp && change.drift.is_none() && change.deferred.is_none();
        let is_plain = change.resource_type != GATEWAY
            && !self.tried.contains_key(&index)
            && !self.has_rules_in_force(plan, change);
        let without_values = |verdict| {
            let conclusions = Conclusions::of_action(change, change.shown_action(), &self.secrets);
            built(
                plan,
                Conclusions {
                    verdict,
                    ..conclusions
                },
                Trees::default(),
            )
        };
        if is_still && is_plain && plan.are_identical(&change.sides.before, &change.sides.after) {
            return without_values(Verdict::None);
        }
        // Opening read every value, so this cannot fail; if it did, the verdict would stay unknown.
        self.analysed(index, detail).unwrap_or_else(|error| {
            let (resource, facts) = without_values(Verdict::Unknown);
            (
                Resource {
                    headline: error.to_string(),
                    ..resource
                },
                facts,
            )
        })
    }

    pub fn analysed(&self, index: usize, detail: Detail) -> Result<(Resource, Facts), Error> {
        let (conclusions, trees) = self.analyse(index, detail, conclude)?;
        Ok(built(self.change(index).0, conclusions, trees))
    }

    fn has_rules_in_force(&self, plan: &Plan, change: &Change) -> bool {
        !matches!(
            self.configuration.in_force(plan, &change.address),
            InForce::NotGiven | InForce::Found { list: None, .. }
        )
    }

    pub fn entry(&self, index: usize, resource: &Resource) -> Entry {
        Entry::of(resource, self.change(index).1.output.is_some())
    }

    /// The update that makes up most of the plans' changed text, if there is one.
    pub fn dominant(&self) -> Option<usize> {
        let size = |&index: &usize| match self.change(index) {
            (plan, change) if change.action == Action::Update => {
                plan.raw_values(change).after.len()
            }
            _ => 0,
        };
        let total: usize = (0..self.len()).map(|index| size(&index)).sum();
        (0..self.len()).find(|index| size(index) > total / 2)
    }

    /// A refused list leaves the earlier one in place.
    pub fn set_rules(
        &mut self,
        index: usize,
        list: Option<&str>,
        assume_placeholders: bool,
    ) -> Result<(), Error> {
        if list.is_some() && index < self.len() && self.change(index).0.has_partial_values() {
            return Err(Error::NeedsValues);
        }
        let rules = self.with_versions(index, |versions| {
            let (plan, change) = self.change(index);
            let schema = self.schemas.of(&change.resource_type);
            list.map(|list| Trial::new(plan, change, &schema, versions).read(list))
        })?;
        match rules.transpose().map_err(Error::Rules)? {
            Some(rules) => self.tried.insert(
                index,
                Rules {
                    assume_placeholders,
                    ..rules
                },
            ),
            None => self.tried.remove(&index),
        };
        Ok(())
    }
}

pub(super) fn no_such(index: usize) -> Error {
    Error::NoSuchResource(format!("number {index}"))
}

fn conclude(subject: Subject) -> (Conclusions, Trees) {
    let trees = analyses::trees(&subject);
    (analyses::of_resource(&subject, &trees), trees)
}

fn built(plan: &Plan, mut conclusions: Conclusions, trees: Trees) -> (Resource, Facts) {
    let facts = std::mem::take(&mut conclusions.facts);
    (build::resource(plan, conclusions, trees), facts)
}
