//! What the page draws of routes and traces.

use plansift_core::report::{RouteChange, Site, Trace};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paged<T> {
    pub items: Vec<T>,
    pub total: usize,
    pub page: usize,
    pub pages: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    pub changes: Paged<RouteChange>,
    pub sites: Paged<Site>,
    pub folded_sites: usize,
    pub traces: Vec<Trace>,
    pub trace_problem: Option<String>,
}
