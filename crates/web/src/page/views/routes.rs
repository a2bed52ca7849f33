//! The table of requests whose fate changes, with the trace and the picture under it.

use leptos::prelude::*;
use plansift_core::report::{Cause, RouteChange};

use super::parts::{block_link, pager, plain};
use super::picture::Picture;
use super::trace::Tracer;
use crate::page::app::use_app;
use crate::page::keys::focus;
use plansift_view::protocol::{Action, Paged};

const SHOWN_CAUSES: usize = 3;

#[component]
pub fn Routes() -> impl IntoView {
    let app = use_app();
    let changes = app.part(|screen| screen.traffic.changes.clone());
    let has_plan = app.part(|screen| !screen.is_saved());
    let headline = app.part(|screen| screen.head.as_ref()?.routes.clone());
    let url = RwSignal::new(String::new());
    let table = move || {
        let Paged {
            items,
            total,
            page,
            pages,
        } = changes.get();
        if items.is_empty() {
            return view! { <p class="empty card">"No request changes its way. " {headline} "."</p> }.into_any();
        }
        let rows = items
            .into_iter()
            .map(|row| route(row, has_plan.get().then_some(url)));
        view! {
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
            {pager(page, pages, format!("{total} routes"), Action::RoutePage)}
        }
        .into_any()
    };
    view! {
        {table}
        <Tracer url has_plan />
        <Picture />
    }
}

fn route(row: RouteChange, url: Option<RwSignal<String>>) -> impl IntoView {
    let status = row.fate.status();
    let trace = row.example.zip(url).map(|(example, url)| {
        let trace = move |_| {
            url.set(example.clone());
            focus("#trace");
            if let Some(input) = document().get_element_by_id("trace") {
                input.scroll_into_view_with_bool(false);
            }
        };
        view! {
            <button class="link" on:click=trace>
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
    let cause = |Cause { block, change, .. }: Cause| {
        let (kind, name) = if block.name.is_empty() {
            ("", &block.block_type)
        } else {
            (&*block.block_type, &block.name)
        };
        view! { <p>{plain(kind)} " " {block_link(block.clone(), name)} " " {plain(&change)}</p> }
    };
    let mut causes = row.causes;
    let more = causes.split_off(if causes.len() > SHOWN_CAUSES + 1 {
        SHOWN_CAUSES
    } else {
        causes.len()
    });
    let more = (!more.is_empty()).then(|| {
        view! {
            <details>
                <summary>{format!("{} more", more.len())}</summary>
                {more.into_iter().map(cause).collect_view()}
            </details>
        }
    });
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
            <td class="causes">{causes.into_iter().map(cause).collect_view()} {more}</td>
        </tr>
    }
}
