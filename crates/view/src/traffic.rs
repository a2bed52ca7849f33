//! A gateway's routes, a page at a time, and the request being traced.

use plansift_core::Review;
use plansift_core::report::{RouteChange, Routes, Site, Trace};

use crate::protocol::{Action, Options, Paged, Traffic};

const ROWS_ON_A_PAGE: usize = 25;
const STOPS_ON_A_PAGE: usize = 160;

#[derive(Default)]
pub struct TrafficView {
    routes: Routes,
    route_page: usize,
    site_page: usize,
    url: String,
    traces: Vec<Trace>,
    problem: Option<String>,
}

/// Fills each page up to `room`, with at least one item.
fn paged<T: Clone>(items: &[&T], page: usize, room: usize, size: impl Fn(&T) -> usize) -> Paged<T> {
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
        items: shown.iter().map(|item| (*item).clone()).collect(),
        total: items.len(),
        page,
        pages: starts.len(),
    }
}

impl TrafficView {
    pub fn reload(&mut self, routes: Routes, review: &Review, index: usize) {
        self.routes = routes;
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
        let query = options.query.trim().to_lowercase();
        let holds = |text: &String| text.to_lowercase().contains(&query);
        let is_found = |site: &&Site| {
            site.stops
                .iter()
                .any(|stop| holds(&stop.label) || holds(&stop.detail))
        };
        let is_filtered = !query.is_empty() && self.routes.sites.iter().any(|site| is_found(&site));
        let is_match = |row: &&RouteChange| {
            !is_filtered
                || [&row.request, &row.before, &row.after]
                    .into_iter()
                    .chain(row.causes.iter().map(|it| &it.block.name))
                    .any(holds)
        };
        let changes: Vec<&RouteChange> = self.routes.changes.iter().filter(is_match).collect();
        let shows_all =
            options.show_unchanged || !self.routes.sites.iter().any(|site| site.changed);
        let sites: Vec<&Site> = self
            .routes
            .sites
            .iter()
            .filter(|site| {
                if is_filtered {
                    is_found(site)
                } else {
                    shows_all || site.changed
                }
            })
            .collect();
        let traffic = Traffic {
            changes: paged(&changes, self.route_page, ROWS_ON_A_PAGE, |_| 1),
            sites: paged(&sites, self.site_page, STOPS_ON_A_PAGE, |site| {
                site.stops.len()
            }),
            folded_sites: if is_filtered {
                0
            } else {
                self.routes.sites.len() - sites.len()
            },
            traces: self.traces.clone(),
            trace_problem: self.problem.clone(),
        };
        (traffic, is_filtered)
    }
}
