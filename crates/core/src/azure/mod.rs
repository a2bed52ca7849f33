//! What is particular to an Application Gateway or an app.

mod agic;
mod app_settings;
mod changes;
mod checks;
mod gateway;
mod references;
mod routes;

use std::cell::LazyCell;

pub(crate) use routes::Request;

use crate::diff::{Detail, Differ};
use crate::plan::Path;
use crate::report::{Node, Origin, Resource, Trace};
use crate::schema::Schema;
use crate::value::Value;
use agic::Agic;
use changes::Changes;
use gateway::{Gateway, NAMED_TYPES};

pub(crate) const GATEWAY: &str = "azurerm_application_gateway";

/// A resource before and after, with any what-if applied.
pub(crate) struct Versions<'v> {
    resource_type: &'v str,
    schema: &'v Schema,
    differ: Differ<'v>,
    after: &'v Value<'v>,
    gateways: Option<[Gateway<'v>; 2]>,
    /// The ingress controller, if the gateway before shows signs of one.
    agic: Option<Agic>,
}

/// Paths worth ignoring together.
pub(crate) struct Proposal {
    pub title: String,
    pub cost: String,
    pub paths: Vec<Path>,
}

impl<'v> Versions<'v> {
    pub fn new(resource_type: &'v str, schema: &'v Schema, differ: Differ<'v>, sides: [&'v Value<'v>; 2]) -> Self {
        let gateways = (resource_type == GATEWAY).then(|| sides.map(|value| Gateway::new(value, differ)));
        let agic = gateways.as_ref().and_then(|[before, _]| Agic::find(before));
        Self { resource_type, schema, differ, after: sides[1], gateways, agic }
    }

    /// Whether there can be any proposal.
    pub fn may_have_second_author(&self) -> bool {
        self.gateways.is_none() || self.agic.is_some()
    }

    /// Adds findings and, with enough detail, routes and links.
    pub fn inspect(&self, resource: &mut Resource, detail: Detail) {
        if self.resource_type.starts_with("azurerm_") {
            resource.findings.extend(app_settings::findings(self, resource));
        }
        let Some(gateways) = &self.gateways else { return };
        let changes = Changes::new(&resource.diff, resource.action);
        let mut findings =
            Vec::from_iter(self.agic.as_ref().and_then(|agic| agic::wipe(agic, gateways, resource.action)));
        findings.extend(checks::findings(gateways, &changes, &resource.forced_by));
        resource.findings.splice(0..0, findings);
        if detail > Detail::Statuses {
            resource.routes = Some(routes::routes(gateways, &changes));
        }
    }

    /// Turns references into links, and says which hosts each block serves.
    pub fn annotate(&self, tree: &mut [Node]) {
        let Some(gateways) = &self.gateways else { return };
        let served = gateways.each_ref().map(|gateway| LazyCell::new(|| routes::served_hosts(gateway)));
        for block_type in tree.iter_mut().filter(|node| NAMED_TYPES.contains(&&*node.name)) {
            for block in &mut block_type.children {
                references::annotate(block);
                let hosts = served[usize::from(block.sides()[1])].get(&(&*block_type.name, &*block.name));
                block.serves = hosts.into_iter().flatten().map(|host| (*host).to_owned()).collect();
            }
        }
    }

    /// What another system made is not the user's own, even where the plan records no drift.
    pub fn disown(&self, diff: &mut [Node]) {
        for top in diff {
            for part in top.children.iter_mut().filter(|part| part.sides() == [true, false]) {
                let is_agics = self.agic.as_ref().is_some_and(|agic| agic.owns(&top.name, &part.name));
                if is_agics || app_settings::outside_owner(&top.name, &part.name).is_some() {
                    part.each_mut(&mut |node| node.origin = node.origin.filter(|origin| *origin != Origin::Own));
                }
            }
        }
    }

    /// Lists that would stop the plan from wiping what others own. `diff` gives the planned diff, and
    /// `what_if` the `after` for some paths.
    pub fn proposals<'a, 'd>(
        &self,
        diff: &dyn Fn() -> &'d [Node],
        what_if: &dyn Fn(&[Path]) -> Value<'a>,
    ) -> Vec<Proposal> {
        match &self.gateways {
            Some(gateways) => {
                Vec::from_iter(self.agic.as_ref().and_then(|agic| agic::proposal(agic, gateways, self.differ, what_if)))
            }
            None if self.resource_type.starts_with("azurerm_") => Vec::from_iter(app_settings::proposal(self, diff())),
            None => Vec::new(),
        }
    }

    pub fn trace(&self, request: &Request) -> Vec<Trace> {
        self.gateways.as_ref().map(|gateways| routes::trace(gateways, request)).unwrap_or_default()
    }
}
