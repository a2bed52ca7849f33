//! A gateway's routes, a page at a time, and the request being traced.

use plansift_core::Review;
use plansift_core::report::{BlockRef, RouteChange, Routes, Site, Stop, Trace};

use crate::chains;
use crate::protocol::{Action, Options, Paged, Traffic};

const ROWS_ON_A_PAGE: usize = 25;
const STOPS_ON_A_PAGE: usize = 160;

#[derive(Default)]
pub struct TrafficView {
    address: String,
    routes: Routes,
    route_page: usize,
    site_page: usize,
    url: String,
    traces: Vec<Trace>,
    problem: Option<String>,
}

/// Fills each page up to `room`, with at least one item.
fn paged<T, U>(
    items: &[&T],
    page: usize,
    room: usize,
    size: impl Fn(&T) -> usize,
    draw: impl Fn(&T) -> Option<U>,
) -> Paged<U> {
    let (mut starts, mut used) = (vec![0], 0);
    for (position, item) in items.iter().enumerate() {
        if used > 0 && used + size(item) > room {
            starts.push(position);
            used = 0;
        }
        used += size(item);
    }
    let page = page.min(starts.len() - 1);
    let shown = &items[starts[page]..starts.get(page + 1).copied().unwrap_or(items.len())];
    Paged {
        items: shown.iter().filter_map(|item| draw(item)).collect(),
        total: items.len(),
        page,
        pages: starts.len(),
    }
}

/// The search, in lower case. An empty one finds nothing.
struct Query(String);

impl Query {
    fn is_in(&self, text: &str) -> bool {
        !self.0.is_empty() && text.to_lowercase().contains(&self.0)
    }

    fn finds_block(&self, block: &BlockRef) -> bool {
        self.is_in(&block.block_type) || self.is_in(&block.name)
    }

    fn finds_stop(&self, stop: &Stop) -> bool {
        self.is_in(&stop.label)
            || self.is_in(&stop.detail)
            || stop.block.iter().any(|block| self.finds_block(block))
    }

    fn finds_site(&self, site: &Site) -> bool {
        site.stops.iter().any(|stop| self.finds_stop(stop))
    }

    fn finds_route(&self, row: &RouteChange) -> bool {
        let texts = [&row.request, &row.before, &row.after];
        let mut texts = texts.into_iter().chain(&row.differences);
        texts.any(|text| self.is_in(text))
            || self.is_in(row.fate.label())
            || row
                .causes
                .iter()
                .any(|cause| self.finds_block(&cause.block))
    }
}

impl TrafficView {
    pub fn reload(&mut self, routes: Routes, review: &Review, index: usize) {
        self.routes = routes;
        self.address
            .clone_from(&review.summary().entries[index].address);
        self.trace(review, index);
    }

    fn trace(&mut self, review: &Review, index: usize) {
        (self.traces, self.problem) =
            match (!self.url.trim().is_empty()).then(|| review.trace(Some(index), &self.url)) {
                Some(Ok(traces)) => (traces, None),
                Some(Err(error)) => (Vec::new(), Some(error.to_string())),
                None => (Vec::new(), None),
            };
    }

    pub fn apply(&mut self, action: &Action, review: &Review, index: usize) {
        match action {
            Action::RoutePage(page) => self.route_page = *page,
            Action::SitePage(page) => self.site_page = *page,
            Action::Trace(url) => {
                self.url.clone_from(url);
                self.trace(review, index);
            }
            _ => {}
        }
    }

    /// Also says whether the search narrows it.
    pub fn draw(&self, options: &Options) -> (Traffic, bool) {
        let query = Query(options.query.trim().to_lowercase());
        let Routes { changes, sites, .. } = &self.routes;
        // A search for the gateway itself asks for all of it.
        let is_filtered = !query.0.is_empty()
            && (!query.is_in(&self.address)
                || changes.iter().any(|row| query.finds_route(row))
                || sites.iter().any(|site| query.finds_site(site)));
        let shows_all = options.show_unchanged || !sites.iter().any(|site| site.changed);
        let is_shown = |site: &&Site| {
            if is_filtered {
                query.finds_site(site)
            } else {
                shows_all || site.changed
            }
        };
        let shown_sites = Vec::from_iter(sites.iter().filter(is_shown));
        let other_sites = sites.len() - shown_sites.len();
        let rows = Vec::from_iter(
            changes
                .iter()
                .filter(|row| !is_filtered || query.finds_route(row)),
        );
        let traffic = Traffic {
            changes: paged(
                &rows,
                self.route_page,
                ROWS_ON_A_PAGE,
                |_| 1,
                |row| Some(row.clone()),
            ),
            hidden_changes: changes.len() - rows.len(),
            chains: paged(
                &shown_sites,
                self.site_page,
                STOPS_ON_A_PAGE,
                |site| site.stops.len(),
                |site| chains::of(site, |stop| query.finds_stop(stop)),
            ),
            folded_sites: if is_filtered { 0 } else { other_sites },
            hidden_sites: if is_filtered { other_sites } else { 0 },
            url: self.url.clone(),
            traces: self.traces.clone(),
            trace_problem: self.problem.clone(),
        };
        (traffic, is_filtered)
    }
}
