//! How a gateway routes, and what a plan does to that. `docs/routes.md` lists the assumptions.
//!
//! ```text
//! socket and host ─ listener ─ rule ─ path rule ─┬─ settings ─ pool
//!                                                └─ redirect
//! ```

mod branch;
mod fate;
mod hosts;
mod paths;
mod patterns;
mod request;
mod router;
mod sites;
mod table;
mod trace;

pub(super) use branch::Branch;
pub(super) use hosts::sample;
pub(super) use paths::PathIndex;
pub(crate) use request::Request;
pub(super) use router::{Router, Taker};
pub(super) use sites::served_hosts;
pub(crate) use trace::trace;

use super::conclusions::Conclusions;
use super::gateway::Changes;
use super::interface::Analysis;
use super::subject::Subject;
use crate::model::{Routes, Trees};

pub(super) struct Routing;

impl Analysis for Routing {
    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        let Some(gateways) = subject.gateways.as_ref().filter(|_| subject.is_detailed()) else {
            return;
        };
        let changes = Changes::new(&trees.diff, subject.action);
        let table = table::Table::new(&Router::pair(&gateways.sides), &changes);
        let sites = sites::sites(&gateways.sides, &changes, &table.affected);
        out.routes = Some(Routes {
            sites,
            changes: table.rows,
            unchanged: table.unchanged,
        });
    }
}
