//! What a review answers about an earlier one. `since` does the comparing.

use super::{Input, Review, Source, since};
use crate::model::Error;
use crate::report::{Action, Since};

impl Review {
    /// Marks each change as new, different or the same, here and in every export. The marks
    /// are those of the plans as they were saved, whatever list is being tried.
    pub fn compare_with(&mut self, earlier: &Self) {
        let mut comparison = since::compare(&self.changes(), &earlier.changes());
        if let Source::Plans(plans) = &self.source {
            // A key in the earlier plan may be a copy of a secret that only this one marks.
            for address in &mut comparison.gone {
                *address = plans.secrets.safe_address(address);
            }
        }
        if let Source::Saved(report) = &mut self.source {
            let all = report.resources.iter_mut().chain(&mut report.outputs);
            for (index, resource) in all.enumerate() {
                resource.since = comparison.marks.get(&index).copied();
            }
            report.gone = Some(comparison.gone.clone());
        }
        self.comparison = Some(comparison);
        self.summary.take();
    }

    /// The numbers, in the earlier review and in this one, of each change that is the same.
    #[doc(hidden)]
    pub fn same_as_earlier(&self) -> &[(usize, usize)] {
        self.comparison.as_ref().map_or(&[], |it| &it.same)
    }

    /// Opens other plans with this review's schemas and settings, so that they can be compared with it.
    pub fn open_alike(&self, inputs: Vec<Input>) -> Result<Self, Error> {
        let mut all = Input::merged(inputs);
        if let Source::Plans(plans) = &self.source {
            all.schemas.extend(plans.schemas.supplied().iter().cloned());
        }
        all.settings = Some(self.settings.clone());
        Self::open(vec![all])
    }

    fn changes(&self) -> since::Changes<'_> {
        match &self.source {
            Source::Saved(report) => {
                let all = report.all().enumerate();
                let changed = all.filter(|(_, it)| it.action != Action::NoOp);
                let changed = changed.map(|(index, resource)| since::Changed {
                    index,
                    resource: resource.clone(),
                    digest: None,
                });
                since::Changes {
                    plans: report.plans.iter().map(|plan| &*plan.name).collect(),
                    changed: changed.collect(),
                }
            }
            Source::Plans(plans) => since::Changes {
                plans: plans.contexts().map(|it| &*it.plan.name).collect(),
                changed: (0..plans.len())
                    .filter_map(|index| plans.changed(index))
                    .collect(),
            },
        }
    }

    pub(super) fn mark(&self, index: usize) -> Option<Since> {
        self.comparison.as_ref()?.marks.get(&index).copied()
    }

    pub(super) fn gone(&self) -> Option<Vec<String>> {
        Some(self.comparison.as_ref()?.gone.clone())
    }
}
