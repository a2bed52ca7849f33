//! The front door: open plans, and what can be asked of them.

mod earlier;
mod input;
mod plans;
mod search;
mod settings;
mod since;
mod survey;

use std::cell::{OnceCell, RefCell};

pub use input::Input;

use crate::analyses::{self, Facts, Request};
use crate::diff::Detail;
use crate::model::Error;
use crate::report::{Entry, Node, Report, Resource, Summary, Trace, build, whole};
use plans::{Plans, no_such};
use settings::Settings;
use std::hash::{BuildHasher, Hash, Hasher};
use survey::Survey;

/// How to draw a resource's trees, other than by name and masked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lens {
    /// Show masked values in clear. Never export such a tree.
    pub reveal: bool,
    /// Pair blocks as Terraform's own output does.
    pub as_printed: bool,
}

enum Source {
    Plans(Box<Plans>),
    Saved(Report),
}

/// What a first look at each resource gave, before the whole plan had its say.
struct FirstPass {
    entries: Vec<Entry>,
    facts: Vec<Facts>,
}

/// Open plans, or a saved report. Resources and outputs are numbered as in the [`Summary`].
pub struct Review {
    source: Source,
    settings: Settings,
    comparison: Option<since::Comparison>,
    search_index: RefCell<search::Index>,
    first_pass: OnceCell<FirstPass>,
    survey: OnceCell<Survey>,
    summary: OnceCell<Summary>,
    /// A resource that had to be worked out anyway, and is likely to be asked for next.
    ready: RefCell<Option<(usize, Resource)>>,
}

impl Review {
    /// Opens plans with any `.tf` files, schemas and settings that go with them, or one saved report.
    pub fn open(inputs: Vec<Input>) -> Result<Self, Error> {
        let mut all = Input::merged(inputs);
        let settings = all.settings.take().unwrap_or_default();
        let source = match (
            all.reports.pop(),
            all.reports.is_empty(),
            all.plans.is_empty(),
        ) {
            (Some(report), true, true) => Source::Saved(report),
            (Some(_), ..) => return Err(Error::ReportNotAlone),
            (None, _, true) => {
                return Err(Error::NotAPlan(
                    "configuration, settings or a schema, which can only go with a plan",
                ));
            }
            (None, _, false) => Source::Plans(Box::new(Plans::open(all, &settings)?)),
        };
        Ok(Self {
            source,
            settings,
            comparison: None,
            search_index: RefCell::default(),
            first_pass: OnceCell::new(),
            survey: OnceCell::new(),
            summary: OnceCell::new(),
            ready: RefCell::default(),
        })
    }

    /// Adds `.tf` files, schemas and settings to the open plans.
    pub fn supplement(&mut self, inputs: Vec<Input>) -> Result<(), Error> {
        let Source::Plans(plans) = &mut self.source else {
            return Err(Error::NeedsPlan);
        };
        self.first_pass.take();
        self.survey.take();
        self.summary.take();
        self.ready.take();
        self.search_index.take();
        let mut input = Input::merged(inputs);
        if let Some(settings) = input.settings.take() {
            self.settings = settings;
        }
        plans.supplement(input, &self.settings)?;
        // More may be masked now.
        for address in self.comparison.iter_mut().flat_map(|it| &mut it.gone) {
            *address = plans.secrets.safe_address(address);
        }
        Ok(())
    }

    /// The `.tf` files of which the user must say which one is the resource's. None if none was given.
    /// It fails where no list can be tried.
    #[doc(hidden)]
    pub fn files_to_choose_from(&self, index: usize) -> Result<Option<Vec<String>>, Error> {
        let plans = self.plans()?;
        if index >= plans.len() {
            return Err(no_such(index));
        }
        let (plan, change) = plans.change(index);
        if plan.has_partial_values() {
            return Err(Error::NeedsValues);
        }
        Ok(plans.configuration.choices(plan, &change.address))
    }

    /// Takes the rules in force from that file, wherever it is one of those.
    #[doc(hidden)]
    pub fn choose_file(&mut self, name: &str) -> Result<(), Error> {
        if let Source::Plans(plans) = &mut self.source {
            plans.configuration.choose(name);
        }
        self.supplement(Vec::new())
    }

    /// Whether this is a saved report, which cannot answer what needs the plan's values.
    pub fn is_saved(&self) -> bool {
        matches!(self.source, Source::Saved(_))
    }

    /// The same for the same files, so that the page can keep what was ticked. No report holds it.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        match &self.source {
            Source::Saved(report) => serde_json::to_string(report)
                .unwrap_or_default()
                .hash(&mut hasher),
            Source::Plans(plans) => {
                for index in 0..plans.len() {
                    let (plan, change) = plans.change(index);
                    let values = plan.raw_values(change);
                    (
                        &change.address,
                        &change.actions,
                        values.before,
                        values.after,
                    )
                        .hash(&mut hasher);
                }
            }
        }
        hasher.finish()
    }

    fn plans(&self) -> Result<&Plans, Error> {
        if let Source::Plans(plans) = &self.source {
            Ok(plans)
        } else {
            Err(Error::NeedsPlan)
        }
    }

    /// Every resource and output, with its verdict.
    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| match &self.source {
            Source::Saved(report) => report.summary(),
            Source::Plans(plans) => {
                let survey = self.survey(plans);
                let entries = self.first_pass(plans).entries.iter().enumerate();
                let completed = |(index, entry): (usize, &Entry)| {
                    let mut entry = survey.amended_entry(index, entry.clone());
                    self.settings.accept(&entry.address, &mut entry.alarms);
                    entry.since = self.mark(index);
                    entry
                };
                Summary {
                    plans: survey.plans.clone(),
                    entries: entries.map(completed).collect(),
                    gone: self.gone(),
                    moves: survey.moves.clone(),
                }
            }
        })
    }

    fn first_pass(&self, plans: &Plans) -> &FirstPass {
        self.first_pass.get_or_init(|| {
            let dominant = plans.dominant();
            let look_at = |index| {
                let is_dominant = dominant == Some(index);
                let detail = if is_dominant {
                    Detail::Full
                } else {
                    Detail::Statuses
                };
                let (resource, facts) = plans.resource(index, detail);
                let entry = plans.entry(index, &resource);
                if is_dominant {
                    self.ready.replace(Some((index, resource)));
                }
                (entry, facts)
            };
            let (entries, facts) = (0..plans.len()).map(look_at).unzip();
            FirstPass { entries, facts }
        })
    }

    fn survey(&self, plans: &Plans) -> &Survey {
        self.survey
            .get_or_init(|| Survey::of(plans, &self.first_pass(plans).facts, &self.settings))
    }

    /// The numbers of the resources with that address: one, unless plans or deposed objects share it.
    pub fn find(&self, address: &str) -> Vec<usize> {
        let addresses: Vec<&str> = match &self.source {
            Source::Saved(report) => report.all().map(|resource| &*resource.address).collect(),
            Source::Plans(plans) => (0..plans.len())
                .map(|index| &*plans.change(index).1.address)
                .collect(),
        };
        (0..addresses.len())
            .filter(|&index| addresses[index] == address)
            .collect()
    }

    /// All that there is to say about one resource, masked.
    pub fn resource(&self, index: usize) -> Result<Resource, Error> {
        match &self.source {
            Source::Saved(report) => report
                .all()
                .nth(index)
                .cloned()
                .ok_or_else(|| no_such(index)),
            Source::Plans(plans) => {
                let survey = self.survey(plans);
                let resource = match self.ready.take() {
                    Some((ready, resource)) if ready == index => resource,
                    _ => plans.analysed(index, Detail::Full)?.0,
                };
                Ok(self.completed(index, resource, survey))
            }
        }
    }

    /// A resource's `diff` and `drift` through a lens.
    pub fn trees(&self, index: usize, lens: Lens) -> Result<[Vec<Node>; 2], Error> {
        let detail = if lens.reveal {
            Detail::Revealed
        } else {
            Detail::Full
        };
        let trees = self.plans()?.analyse(index, detail, |mut subject| {
            subject.as_printed = lens.as_printed;
            analyses::trees(&subject)
        })?;
        Ok([trees.diff, trees.drift].map(build::nodes))
    }

    /// Tries an `ignore_changes` list on a resource, in place of any earlier one. `None` ends the what-if.
    pub fn set_rules(&mut self, index: usize, list: Option<&str>) -> Result<(), Error> {
        self.try_rules(index, list, false)
    }

    /// As [`Review::set_rules`], taking it that the configuration gets the placeholder keys that
    /// Terraform before 0.14 needs.
    pub fn set_rules_with_placeholders(&mut self, index: usize, list: &str) -> Result<(), Error> {
        self.try_rules(index, Some(list), true)
    }

    /// The summary follows at once.
    fn try_rules(
        &mut self,
        index: usize,
        list: Option<&str>,
        assume_placeholders: bool,
    ) -> Result<(), Error> {
        let Source::Plans(plans) = &mut self.source else {
            return Err(Error::NeedsPlan);
        };
        plans.set_rules(index, list, assume_placeholders)?;
        self.ready.take();
        self.survey.take();
        self.summary.take();
        if let Some(first_pass) = self.first_pass.get_mut() {
            let (resource, facts) = plans.resource(index, Detail::Full);
            first_pass.entries[index] = plans.entry(index, &resource);
            first_pass.facts[index] = facts;
            self.ready.replace(Some((index, resource)));
        }
        Ok(())
    }

    /// A URL's way through one gateway, or through every gateway. Without a scheme, both
    /// https and http are traced.
    pub fn trace(&self, gateway: Option<usize>, url: &str) -> Result<Vec<Trace>, Error> {
        let (plans, requests) = (self.plans()?, Request::parse(url)?);
        let indexes = gateway.map_or(0..plans.len(), |index| index..index.saturating_add(1));
        let mut traces = Vec::new();
        for index in indexes {
            if index >= plans.len() || plans.change(index).1.resource_type == analyses::GATEWAY {
                if index < plans.len() && plans.change(index).0.has_partial_values() {
                    return Err(Error::NeedsValues);
                }
                traces.extend(plans.analyse(index, Detail::Statuses, |subject| {
                    analyses::trace(&subject, &requests)
                })?);
            }
        }
        Ok(traces)
    }

    /// The words of the gate that the settings ask for.
    #[doc(hidden)]
    pub fn fail_on(&self) -> &[String] {
        &self.settings.fail_on
    }

    /// Adds what the whole plan, the settings and an earlier plan say of the resource.
    fn completed(&self, index: usize, resource: Resource, survey: &Survey) -> Resource {
        let mut resource = survey.amended(index, resource);
        self.settings
            .accept(&resource.address, &mut resource.findings);
        resource.since = self.mark(index);
        resource
    }

    /// The whole review, masked, to be saved or printed.
    pub fn export(&self) -> Report {
        let plans = match &self.source {
            Source::Saved(report) => return report.clone(),
            Source::Plans(plans) => plans,
        };
        let look_at = |index| {
            let (mut resource, facts) = plans.resource(index, Detail::Full);
            if plans.entry(index, &resource).is_quiet() && resource.routes.is_none() {
                resource.diff = Vec::new();
            }
            (resource, facts)
        };
        let (resources, facts): (Vec<Resource>, Vec<Facts>) = (0..plans.len()).map(look_at).unzip();
        let survey = Survey::of(plans, &facts, &self.settings);
        let mut report = Report::new(survey.plans.clone());
        for (index, resource) in resources.into_iter().enumerate() {
            let is_output = plans.change(index).1.output.is_some();
            if is_output {
                &mut report.outputs
            } else {
                &mut report.resources
            }
            .push(self.completed(index, resource, &survey));
        }
        report.totals = whole::totals(report.resources.iter().map(|resource| resource.action));
        (report.moves, report.groups) = (survey.moves, survey.groups);
        report.gone = self.gone();
        report
    }
}
