//! Small pieces that several views use.

use leptos::prelude::*;
use plansift_core::report::{BlockRef, Finding, printable};

use crate::page::app::use_app;
use plansift_view::protocol::{Action, Span};

/// Text from a plan, with nothing invisible in it.
pub fn plain(text: &str) -> String {
    printable(text).into_owned()
}

/// A sentence in which backticks set off code.
pub fn prose(text: &str) -> AnyView {
    let part = |(position, part): (usize, &str)| match position % 2 {
        0 => plain(part).into_any(),
        _ => view! { <code>{plain(part)}</code> }.into_any(),
    };
    text.split('`')
        .enumerate()
        .map(part)
        .collect_view()
        .into_any()
}

pub fn spans(spans: Vec<Span>) -> AnyView {
    let span = |Span { text, differs }| {
        if differs {
            view! { <mark>{text}</mark> }.into_any()
        } else {
            text.into_any()
        }
    };
    spans.into_iter().map(span).collect_view().into_any()
}

pub fn block_link(block: BlockRef, label: &str) -> AnyView {
    let (app, title) = (use_app(), format!("Go to {}", plain(&block.to_string())));
    view! {
        <button class="link" title=title on:click=move |_| app.send(Action::Follow(block.clone()))>
            {plain(label)}
        </button>
    }
    .into_any()
}

pub fn finding(finding: Finding) -> AnyView {
    let links = finding
        .blocks
        .into_iter()
        .map(|block| block_link(block.clone(), &block.to_string()));
    view! {
        <div
            class="finding"
            data-severity=finding.severity.label().to_lowercase()
            data-code=finding.code
        >
            <p>
                <strong>{finding.severity.label()} ": "</strong>
                {prose(&finding.message)}
            </p>
            <p class="cure">{prose(&finding.cure)} " " {links.collect_view()}</p>
        </div>
    }
    .into_any()
}

#[component]
pub fn Switch(
    label: &'static str,
    #[prop(into)] on: Signal<bool>,
    set: fn(bool) -> Action,
) -> impl IntoView {
    let app = use_app();
    view! {
        <label class="switch">
            <input
                type="checkbox"
                prop:checked=on
                on:change:target=move |event| app.send(set(event.target().checked()))
            />
            {label}
        </label>
    }
}

pub fn pager(
    page: usize,
    pages: usize,
    what: String,
    turn: fn(usize) -> Action,
) -> Option<AnyView> {
    let app = use_app();
    let pager = view! {
        <div class="pager">
            <button disabled=page == 0 on:click=move |_| app.send(turn(page.saturating_sub(1)))>
                "Previous"
            </button>
            <span>{format!("Page {} of {pages} · {what}", page + 1)}</span>
            <button disabled=page + 1 == pages on:click=move |_| app.send(turn(page + 1))>
                "Next"
            </button>
        </div>
    };
    (pages > 1).then(|| pager.into_any())
}
