//! What is new, different or gone since an earlier plan.

use leptos::prelude::*;
use plansift_core::report::Since;

use super::parts::{plain, since_chip};
use crate::page::app::use_app;
use plansift_view::protocol::{Action, News};

/// A longer list starts folded, so that the dangers under it stay in view.
const MOST_UNFOLDED: usize = 8;

#[component]
pub fn NewsCard() -> impl IntoView {
    let news = use_app().part(|screen| screen.news.clone());
    move || news.get().map(card)
}

fn card(
    News {
        line,
        changed,
        gone,
        left_out,
    }: News,
) -> AnyView {
    let app = use_app();
    let lines = changed.len() + gone.len();
    if lines == 0 {
        return view! {
            <p class="news card">
                <b>{line}</b>
            </p>
        }
        .into_any();
    }
    let changed = changed
        .into_iter()
        .map(|(since, index, address): (Since, usize, String)| {
            view! {
                <li>
                    {since_chip(since)}
                    <button class="link" on:click=move |_| app.send(Action::Select(index))>
                        {plain(&address)}
                    </button>
                </li>
            }
        });
    let gone = gone.into_iter().map(|address| {
        view! {
            <li>
                <span class="chip removed">"gone"</span>
                <code>{plain(&address)}</code>
            </li>
        }
    });
    view! {
        <details class="news card" open=lines <= MOST_UNFOLDED>
            <summary>
                <b>{line}</b>
            </summary>
            <ul>{changed.collect_view()} {gone.collect_view()}</ul>
            <p class="muted">
                {(left_out > 0).then(|| format!("A saved report has {left_out} more."))}
            </p>
        </details>
    }
    .into_any()
}
