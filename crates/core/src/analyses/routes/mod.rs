//! How a gateway routes, and what a plan does to that. `docs/routes.md` lists the assumptions.
//!
//! ```text
//! socket and host ─ listener ─ rule ─ path rule ─┬─ settings ─ pool
//!                                                └─ redirect
//! ```

mod branch;
mod causes;
mod fate;
mod hosts;
mod paths;
mod patterns;
mod request;
mod router;
mod sites;
mod strays;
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
use crate::model::{BlockRef, Routes, Trees};

pub(super) struct Routing;

impl Analysis for Routing {
    fn resource(&self, subject: &Subject, trees: &Trees, out: &mut Conclusions) {
        let Some(gateways) = &subject.gateways else {
            return;
        };
        if !subject.is_detailed() && !trees.diff.iter().any(|node| node.status.matters()) {
            return;
        }
        let changes = Changes::new(&trees.diff, subject.action);
        let mut table = table::Table::new(&Router::pair(&gateways.sides), &changes);
        if subject.action.is_replace() {
            let forcing = subject
                .forced_by
                .iter()
                .map(|path| BlockRef::new(path.root(), ""));
            table.merge_undecided(
                "the gateway is replaced, and parts of the new one are known only after apply",
                causes::changed(forcing.collect(), &changes),
            );
        }
        let sites = if subject.is_detailed() {
            sites::sites(&gateways.sides, &changes, &table.affected)
        } else {
            Vec::new()
        };
        out.routes = Some(Routes {
            sites,
            changes: table.rows,
            unchanged: table.unchanged,
        });
    }
}
