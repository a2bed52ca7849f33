//! The chains from listener to pool, drawn one site under another.

use leptos::prelude::*;
use plansift_core::report::{Site, Status, Stop};

use super::parts::{Switch, pager, plain};
use crate::page::app::use_app;
use plansift_view::protocol::{Action, Paged};

const COLUMNS: [&str; 5] = [
    "listener",
    "rule",
    "path, in order",
    "settings",
    "pool or redirect",
];
const WIDTHS: [usize; 5] = [222, 130, 130, 160, 180];
const GAP: usize = 22;
const BOX_HEIGHT: usize = 42;
const ROW_HEIGHT: usize = 50;
const TITLE_HEIGHT: usize = 26;
const SITE_GAP: usize = 14;
/// Tenths of a pixel that a character takes in a label, and in the line under it.
const CHARACTER_WIDTHS: [usize; 2] = [73, 64];

fn column(stop: &Stop) -> usize {
    usize::from(stop.column).min(COLUMNS.len() - 1)
}

fn left(column: usize) -> usize {
    WIDTHS[..column].iter().sum::<usize>() + column * GAP + 1
}

/// Names tend to differ at their end, so the middle goes.
fn fitted(text: &str, most: usize) -> String {
    let characters: Vec<char> = plain(text).chars().collect();
    if characters.len() > most {
        characters[..most / 2]
            .iter()
            .chain(&['…'])
            .chain(&characters[characters.len() - (most - 1) / 2..])
            .collect()
    } else {
        characters.into_iter().collect()
    }
}

#[component]
pub fn Picture() -> impl IntoView {
    let app = use_app();
    let (sites, folded) = (
        app.part(|screen| screen.traffic.sites.clone()),
        app.part(|screen| screen.traffic.folded_sites),
    );
    let shows_unchanged = app.part(|screen| screen.options.show_unchanged);
    let drawing = move || {
        let Paged {
            items,
            total,
            page,
            pages,
        } = sites.get();
        let mut top = TITLE_HEIGHT;
        let drawn: Vec<AnyView> = items.into_iter().map(|it| site(it, &mut top)).collect();
        let titles = (0..COLUMNS.len()).map(|column| {
            view! {
                <text class="title" x=left(column) y="12">
                    {COLUMNS[column]}
                </text>
            }
        });
        let size = format!("0 0 {} {}", left(COLUMNS.len()) - GAP + 1, top - SITE_GAP);
        (total > 0).then(|| {
            view! {
                <div
                    class="canvas"
                    tabindex="0"
                    role="group"
                    aria-label="Routes from listener to pool"
                >
                    <svg viewBox=size>{titles.collect_view()} {drawn}</svg>
                </div>
                {pager(page, pages, format!("{total} listeners"), Action::SitePage)}
            }
        })
    };
    view! {
        <div class="card picture">
            {drawing} <Show when=move || { folded.get() > 0 || shows_unchanged.get() }>
                <p class="muted">
                    <Switch
                        label="Show unchanged listeners"
                        on=shows_unchanged
                        set=Action::ShowUnchanged
                    />
                    {move || (folded.get() > 0).then(|| format!(" ({} folded)", folded.get()))}
                </p>
            </Show>
        </div>
    }
}

/// Draws a site at `top`, and moves that down past it.
fn site(site: Site, top: &mut usize) -> AnyView {
    let mut filled = [0; COLUMNS.len()];
    let mut place = |stop: &Stop| {
        filled[column(stop)] += 1;
        (column(stop), *top + (filled[column(stop)] - 1) * ROW_HEIGHT)
    };
    let places: Vec<(usize, usize)> = site.stops.iter().map(&mut place).collect();
    *top += filled.into_iter().max().unwrap_or_default() * ROW_HEIGHT + SITE_GAP;
    let links = site.links.iter().filter_map(|&(from, to, status)| {
        let (&(from, from_top), &(to, to_top)) = places.get(from).zip(places.get(to))?;
        let (start, end, from_y, to_y) = (
            left(from) + WIDTHS[from],
            left(to),
            from_top + BOX_HEIGHT / 2,
            to_top + BOX_HEIGHT / 2,
        );
        // It runs level past any empty column, and bends in the last gap.
        let (bend, middle) = (end.saturating_sub(GAP), end.saturating_sub(GAP / 2));
        Some(view! {
            <path
                class=status.name()
                d=format!("M{start} {from_y}H{bend}C{middle} {from_y} {middle} {to_y} {end} {to_y}")
            ></path>
        })
    });
    let links = links.collect_view();
    let stops = site
        .stops
        .into_iter()
        .zip(&places)
        .map(|(it, &(column, top))| stop(it, column, top));
    view! { <g class="site">{links} {stops.collect_view()}</g> }.into_any()
}

fn stop(stop: Stop, column: usize, top: usize) -> impl IntoView {
    let (app, x, width) = (use_app(), left(column), WIDTHS[column]);
    let label = if stop.status == Status::Unchanged {
        stop.label.clone()
    } else {
        format!("{} {}", stop.status.sign(), stop.label)
    };
    let [first, second] = CHARACTER_WIDTHS.map(|character| (width - 16) * 10 / character);
    let whole = plain(&format!(
        "{} ({}): {}",
        stop.label,
        stop.detail,
        stop.status.name()
    ));
    let follow = move |_| {
        if let Some(block) = &stop.block {
            app.send(Action::Follow(block.clone()));
        }
    };
    view! {
        <g class=format!("stop {}", stop.status.name()) on:click=follow>
            {leptos::svg::title().child(whole)}
            <rect x=x y=top width=width height=BOX_HEIGHT rx="6"></rect>
            <text x=x + 8 y=top + 17>
                {fitted(&label, first)}
            </text>
            <text class="detail" x=x + 8 y=top + 33>
                {fitted(&stop.detail, second)}
            </text>
        </g>
    }
}
