//! The table of requests whose fate changes, with the trace and the picture under it.

use leptos::prelude::*;
use plansift_core::report::{Cause, RouteChange};

use super::parts::{block_link, pager, plain};
use super::picture::Picture;
use super::trace::{self, Tracer};
use crate::page::app::use_app;

use plansift_view::protocol::{Action, Paged};

const SHOWN_CAUSES: usize = 3;

#[component]
pub fn Routes() -> impl IntoView {
    let app = use_app();
    let changes = app.part(|screen| screen.traffic.changes.clone());
    let has_plan = app.part(|screen| !screen.is_saved());
    let headline = app.part(|screen| screen.head.as_ref()?.routes.clone());
    let hidden = app.part(|screen| screen.traffic.hidden_changes);
    let summary = move || {
        let (shown, hidden) = (changes.with(|changes| changes.total), hidden.get());
        let by_search = match (shown, hidden) {
            (_, 0) => None,
            (0, _) => Some("The search leaves no changed route.".to_owned()),
            _ => Some(format!(
                "The search leaves {shown} of {} changed routes.",
                shown + hidden
            )),
        };
        view! {
            {(shown + hidden == 0).then_some("No request changes its way. ")}
            {headline.get()}
            ". "
            <strong>{by_search}</strong>
        }
    };
    let table = move || {
        let Paged {
            items,
            total,
            page,
            pages,
        } = changes.get();
        if items.is_empty() {
            return None;
        }
        let rows = items.into_iter().map(|row| route(row, has_plan.get()));
        Some(view! {
            <table class="routes card">
                <thead>
                    <tr>
                        <th>"Request"</th>
                        <th>"Before → after"</th>
                        <th>"Because"</th>
                    </tr>
                </thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
            {pager(page, pages, format!("{total} changed routes"), Action::RoutePage)}
        })
    };
    view! {
        <p class="route-counts">{summary}</p>
        {table}
        <Tracer has_plan />
        <Picture />
    }
}

fn route(row: RouteChange, can_trace: bool) -> impl IntoView {
    let (app, status) = (use_app(), row.fate.status());
    let trace = row.example.filter(|_| can_trace).map(|example| {
        view! {
            <button class="link" on:click=move |_| trace::start(app, example.clone())>
                "Trace"
            </button>
        }
    });
    let before =
        (row.before != row.after && !row.before.is_empty()).then(|| plain(&row.before) + " → ");
    let remarks = row
        .differences
        .iter()
        .chain(&row.caveat)
        .map(|remark| view! { <p class="muted">{plain(remark)}</p> });
    view! {
        <tr data-fate=row.fate.label()>
            <td>
                <code>{plain(&row.request)}</code>
                <p>
                    <span class=format!(
                        "chip {}",
                        status.name(),
                    )>{status.sign()} " " {row.fate.label()}</span>
                    " "
                    {trace}
                </p>
            </td>
            <td>{before} <strong>{plain(&row.after)}</strong> {remarks.collect_view()}</td>
            <td class="causes">{causes(row.causes)}</td>
        </tr>
    }
}

/// The first few, with the rest folded.
pub fn causes(mut causes: Vec<Cause>) -> AnyView {
    let cause = |Cause { block, change, .. }: Cause| {
        let (kind, name) = if block.name.is_empty() {
            ("", &block.block_type)
        } else {
            (&*block.block_type, &block.name)
        };
        view! { <p>{plain(kind)} " " {block_link(block.clone(), name)} " " {plain(&change)}</p> }
    };
    let more = (causes.len() > SHOWN_CAUSES + 1).then(|| {
        let more = causes.split_off(SHOWN_CAUSES);
        view! {
            <details>
                <summary>{format!("{} more", more.len())}</summary>
                {more.into_iter().map(cause).collect_view()}
            </details>
        }
    });
    (causes.into_iter().map(cause).collect_view(), more).into_any()
}
