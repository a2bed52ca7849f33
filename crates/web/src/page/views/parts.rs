//! Small pieces that several views use.

use leptos::prelude::*;
use plansift_core::report::{BlockRef, Finding, Since, printable};

use crate::page::app::use_app;
use plansift_view::protocol::{Action, Span};

/// A finding's links that are shown before the rest folds.
const SHOWN_LINKS: usize = 3;

/// Text from a plan, with nothing invisible in it.
pub fn plain(text: &str) -> String {
    printable(text).into_owned()
}

/// An address that breaks into lines at its dots.
pub fn address(text: &str) -> AnyView {
    let part = |part: &str| {
        view! {
            {plain(part)}
            <wbr />
        }
    };
    text.split_inclusive('.')
        .map(part)
        .collect_view()
        .into_any()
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

pub fn since_chip(since: Since) -> AnyView {
    let class = match since {
        Since::New => "chip since added",
        Since::Same => "chip since unchanged",
        _ => "chip since changed",
    };
    view! { <span class=class>{since.label()}</span> }.into_any()
}

pub fn finding(finding: Finding) -> AnyView {
    let links = |blocks: &[BlockRef]| {
        let link = |block: &BlockRef| block_link(block.clone(), &block.to_string());
        blocks.iter().map(link).collect_view()
    };
    // A fold of one saves nothing.
    let count = finding.blocks.len();
    let (shown, rest) = finding.blocks.split_at(if count > SHOWN_LINKS + 1 {
        SHOWN_LINKS
    } else {
        count
    });
    let (shown, rest) = (
        links(shown),
        (!rest.is_empty()).then(|| {
            view! {
                <details class="cure">
                    <summary>{format!("{} more blocks", rest.len())}</summary>
                    {links(rest)}
                </details>
            }
        }),
    );
    let accepted = finding.accepted.map(|reason| {
        view! {
            <p class="accepted">
                <span class="chip ignored">"Accepted"</span>
                " "
                {plain(&reason)}
            </p>
        }
    });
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
            {accepted}
            <p class="cure">{prose(&finding.cure)} " " {shown}</p>
            {rest}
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
