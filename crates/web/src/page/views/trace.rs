//! One URL's way, before and after.

use leptos::html::Input;
use leptos::prelude::*;
use plansift_core::report::{Hop, Status, Trace, Way};

use super::parts::{block_link, plain};
use super::routes::causes;
use crate::page::app::{App, use_app};
use crate::page::keys::focus;
use plansift_view::protocol::Action;

/// Traces that URL, and takes the reader to it.
pub fn start(app: App, url: String) {
    app.send(Action::Trace(url));
    focus("#trace");
    if let Some(input) = document().get_element_by_id("trace") {
        input.scroll_into_view_with_bool(false);
    }
}

#[component]
pub fn Tracer(has_plan: Memo<bool>) -> impl IntoView {
    let app = use_app();
    let (traces, problem) = (
        app.part(|screen| screen.traffic.traces.clone()),
        app.part(|screen| screen.traffic.trace_problem.clone()),
    );
    let (url, input) = (
        app.part(|screen| screen.traffic.url.clone()),
        NodeRef::<Input>::new(),
    );
    // The worker's echo of what was typed may lag, and must not replace what has been typed since.
    let unanswered = StoredValue::new(Vec::<String>::new());
    Effect::new(move || {
        let (url, Some(input)) = (url.get(), input.get()) else {
            return;
        };
        unanswered.update_value(|typed| match typed.iter().position(|it| *it == url) {
            Some(position) => _ = typed.drain(..=position),
            None => {
                typed.clear();
                input.set_value(&url);
            }
        });
    });
    let type_url = move |url: String| {
        unanswered.update_value(|typed| typed.push(url.clone()));
        app.send(Action::Trace(url));
    };
    let hint = move || {
        if has_plan.get() {
            "https://shop.example.com/cart"
        } else {
            "Needs the plan, which a saved report does not hold"
        }
    };
    view! {
        <div class="card tracer">
            <label>
                "Trace a request"
                <input
                    id="trace"
                    type="text"
                    inputmode="url"
                    autocomplete="off"
                    spellcheck="false"
                    placeholder=hint
                    disabled=move || !has_plan.get()
                    node_ref=input
                    on:input:target=move |event| type_url(event.target().value())
                />
            </label>
            <div aria-live="polite">
                {move || problem.get().map(|problem| view! { <p class="refusal">{problem}</p> })}
                {move || traces.get().into_iter().map(trace).collect_view()}
            </div>
        </div>
    }
}

fn trace(trace: Trace) -> AnyView {
    let status = trace.fate.map_or(Status::Unchanged, |fate| fate.status());
    let is_served = trace.is_served();
    let class = format!("chip {}", if is_served { status.name() } else { "warning" });
    let frontend = (trace.frontend != "any")
        .then(|| format!(" through the {} frontend", plain(&trace.frontend)));
    let verdict = view! {
        <p>
            <span class=class>{trace.verdict()}</span>
            " "
            <code>{plain(&trace.url)}</code>
            <span class="muted">{frontend}</span>
        </p>
    };
    if !is_served {
        return view! {
            <div class="trace">
                {verdict}
                <p class="muted">"No listener of this gateway takes that host on that port."</p>
            </div>
        }
        .into_any();
    }
    let differences = trace
        .differences
        .iter()
        .map(|it| view! { <p>{plain(it)}</p> })
        .collect_view();
    let because = (!trace.causes.is_empty()).then(|| {
        view! {
            <div class="because">
                <strong>"Because"</strong>
                <div>{differences} <div class="causes">{causes(trace.causes)}</div></div>
            </div>
        }
    });
    view! {
        <div class="trace">
            {verdict} {because} {way("Before", trace.before)} {way("After", trace.after)}
        </div>
    }
    .into_any()
}

fn way(title: &'static str, way: Way) -> impl IntoView {
    let hop = |Hop {
                   stage,
                   text,
                   block,
                   differs,
                   ..
               }: Hop| {
        let text = block.map_or_else(|| plain(&text).into_any(), |block| block_link(block, &text));
        view! {
            <li class:differs=differs>
                <span>{differs.then_some("~ ")} {stage}</span>
                {text}
            </li>
        }
    };
    view! {
        <div class="way">
            <p>
                <strong>{title} ": "</strong>
                {plain(&way.end)}
            </p>
            <ol>{way.hops.into_iter().map(hop).collect_view()}</ol>
        </div>
    }
}
