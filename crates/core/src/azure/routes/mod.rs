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
mod request;
mod router;
mod sites;
mod table;
mod trace;

pub(super) use branch::Branch;
pub(super) use hosts::{is_wildcard, witness};
pub(super) use paths::PathIndex;
pub(crate) use request::Request;
pub(super) use router::{Router, Taker};
pub(super) use sites::served_hosts;
pub(super) use trace::trace;

use super::changes::Changes;
use super::gateway::Gateway;
use crate::report::Routes;

pub(super) fn routes(gateways: &[Gateway; 2], changes: &Changes) -> Routes {
    let table = table::Table::new(&Router::pair(gateways), changes);
    Routes { sites: sites::sites(gateways, changes, &table.affected), changes: table.rows, unchanged: table.unchanged }
}
