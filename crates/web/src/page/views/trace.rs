//! One URL's way, before and after.

use leptos::prelude::*;
use plansift_core::report::{Hop, Status, Trace, Way};

use super::parts::{block_link, plain};
use crate::page::app::use_app;
use plansift_view::protocol::Action;

#[component]
pub fn Tracer(url: RwSignal<String>, has_plan: Memo<bool>) -> impl IntoView {
    let app = use_app();
    let (traces, problem) = (
        app.part(|screen| screen.traffic.traces.clone()),
        app.part(|screen| screen.traffic.trace_problem.clone()),
    );
    let selected = app.part(|screen| screen.head.as_ref().map(|head| head.index));
    Effect::new(move || {
        selected.get();
        app.send(Action::Trace(url.get()));
    });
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
                    bind:value=url
                />
            </label>
            <div aria-live="polite">
                {move || problem.get().map(|problem| view! { <p class="refusal">{problem}</p> })}
                {move || traces.get().into_iter().map(trace).collect_view()}
            </div>
        </div>
    }
}

fn trace(trace: Trace) -> impl IntoView {
    let status = trace.fate.map_or(Status::Unchanged, |fate| fate.status());
    view! {
        <div class="trace">
            <p>
                <span class=format!("chip {}", status.name())>{trace.verdict()}</span>
                " "
                <code>{plain(&trace.url)}</code>
                <span class="muted">
                    {format!(
                        " through {} frontend",
                        if trace.frontend == "any" {
                            "any".to_owned()
                        } else {
                            format!("the {}", plain(&trace.frontend))
                        },
                    )}
                </span>
            </p>
            {way("Before", trace.before)}
            {way("After", trace.after)}
        </div>
    }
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
