//! Unfolds a site into a tree, so that no two paths share a box and no arrows cross.

use plansift_core::report::{Site, Status, Stop};

use crate::protocol::Chain;

/// Azure's limits allow a listener about half as many.
const MOST_BOXES: usize = 1500;
const LAST_COLUMN: u8 = 4;

struct Unfolding<'s> {
    site: &'s Site,
    /// From each stop, where its arrows lead.
    arrows: Vec<Vec<(usize, Status)>>,
    is_match: Vec<bool>,
    leads_to_match: Vec<bool>,
    room: usize,
}

/// The site from its listener on. If any stop is found, only the chains through such stops are kept.
pub fn of(site: &Site, is_found: impl Fn(&Stop) -> bool) -> Option<Chain> {
    site.stops.first()?;
    let column = |stop: usize| {
        site.stops
            .get(stop)
            .map(|stop| stop.column.min(LAST_COLUMN))
    };
    // A saved report may hold any arrows, and only those that lead onwards are sure to end.
    let mut links = site.links.clone();
    links.retain(|&(from, to, _)| column(from).is_some() && column(from) < column(to));
    links.sort_by_key(|&(from, to, _)| (column(from), to));

    let is_match = Vec::from_iter(site.stops.iter().map(is_found));
    let mut leads_to_match = is_match.clone();
    for &(from, to, _) in links.iter().rev() {
        leads_to_match[from] |= leads_to_match[to];
    }
    let mut arrows = vec![Vec::new(); site.stops.len()];
    for (from, to, status) in links {
        arrows[from].push((to, status));
    }
    let keeps_all = !leads_to_match[0];
    let mut unfolding = Unfolding {
        site,
        arrows,
        is_match,
        leads_to_match,
        room: MOST_BOXES,
    };
    Some(unfolding.chain(0, Status::Unchanged, keeps_all))
}

impl Unfolding<'_> {
    fn chain(&mut self, stop: usize, arrow: Status, keeps_all: bool) -> Chain {
        self.room -= 1;
        let mut chain = Chain {
            stop: self.site.stops[stop].clone(),
            arrow,
            is_match: self.is_match[stop],
            ..Chain::default()
        };
        let keeps_all = keeps_all || chain.is_match;
        let mut arrows = self.arrows[stop].clone();
        arrows.retain(|&(to, _)| keeps_all || self.leads_to_match[to]);
        for (to, status) in arrows {
            if self.room == 0 {
                chain.left_out += 1;
            } else {
                chain.next.push(self.chain(to, status, keeps_all));
            }
        }
        chain
    }
}
