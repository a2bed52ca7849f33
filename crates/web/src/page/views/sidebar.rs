//! The search box and the resource list.

use leptos::html::Input;
use leptos::prelude::*;
use plansift_core::report::{self, Entry, Status, Verdict};

use super::parts::plain;
use super::viewport::Viewport;
use crate::page::app::use_app;
use plansift_view::protocol::{Action, Item};

#[component]
pub fn Sidebar() -> impl IntoView {
    let app = use_app();
    let headline = app.part(|screen| {
        screen
            .overview
            .as_ref()
            .map(|overview| overview.headline.clone())
    });
    let (items, total) = (
        app.part(|screen| screen.list.items.clone()),
        app.part(|screen| screen.list.total),
    );
    let shown = app.part(|screen| screen.list.first..screen.list.first + screen.list.items.len());
    let (selected, listed_at) = (
        app.part(|screen| screen.head.as_ref().map(|head| head.index)),
        app.part(|screen| screen.listed_at),
    );
    let viewport = Viewport::new(total, shown, Action::ListInView);
    Effect::new(move || {
        if let Some(position) = listed_at.get() {
            viewport.bring_into_view(position);
        }
    });

    let (search, has_query) = (
        NodeRef::<Input>::new(),
        app.part(|screen| !screen.options.query.is_empty()),
    );
    let review = app.part(|screen| screen.overview.as_ref().map(|overview| overview.number));
    Effect::new(move || {
        review.get();
        if let Some(input) = search.get().filter(|_| !has_query.get()) {
            input.set_value("");
        }
    });
    let is_narrowed = app.part(|screen| {
        !screen.options.query.is_empty() || screen.choices.iter().any(|it| it.chosen.is_some())
    });
    let key = |item: &Item| serde_json::to_string(item).unwrap_or_default();
    view! {
        <nav class="sidebar" aria-label="Resources">
            <p class="summary">{headline}</p>
            <input
                id="search"
                type="search"
                placeholder="Search  /"
                aria-label="Search addresses, blocks and values"
                autocomplete="off"
                spellcheck="false"
                node_ref=search
                class:active=has_query
                on:input:target=move |event| app.send(Action::Search(event.target().value()))
            />
            <super::filters::Filters />
            <Show when=move || total.get() == 0 && is_narrowed.get()>
                <p class="empty">"Nothing matches. Masked values are never searched."</p>
            </Show>
            <div class="scroller">
                <div
                    class="items"
                    node_ref=viewport.body
                    style=("--total", move || total.get().to_string())
                    style=("--first", move || shown.get().start.to_string())
                >
                    <For
                        each=move || items.get()
                        key
                        children=move |item| list_item(item, selected)
                    />
                </div>
            </div>
        </nav>
    }
}

fn list_item(item: Item, selected: Memo<Option<usize>>) -> AnyView {
    let app = use_app();
    match item {
        Item::Heading {
            title,
            count,
            open: None,
        } => view! { <h2 class="group">{format!("{} · {count}", plain(&title))}</h2> }.into_any(),
        Item::Heading {
            title,
            count,
            open: Some(open),
        } => view! {
            <h2 class="group">
                <button
                    aria-expanded=open.to_string()
                    on:click=move |_| app.send(Action::ToggleQuiet)
                >
                    {format!("{} · {count}", plain(&title))}
                </button>
            </h2>
        }
        .into_any(),
        Item::Resource {
            index,
            entry,
            names_plan,
            stands_for,
            is_ticked,
        } => {
            let (status, address) = (status(&entry), plain(&entry.address));
            let others =
                (stands_for > 1).then(|| format!("and {} more with this edit · ", stands_for - 1));
            let sign = if is_ticked {
                "✓"
            } else if entry.action.is_replace() {
                "±"
            } else {
                status.sign()
            };
            let plan = names_plan.then(|| format!(" · {}", plain(&entry.plan)));
            let alarms = [(entry.errors, "error"), (entry.warnings, "warning")]
                .into_iter()
                .filter(|(number, _)| *number > 0);
            let alarms = alarms.map(|(number, noun)| view! {
                <b class=noun>{format!("{number} {noun}{}", if number == 1 { "" } else { "s" })}</b>
                " · "
            });
            let select = move |_| {
                app.shows_list.set(false);
                app.send(Action::Select(index));
            };
            view! {
                <button
                    class="item"
                    class:ticked=is_ticked
                    title=address.clone()
                    data-verdict=format!("{:?}", entry.verdict).to_lowercase()
                    aria-current=move || (selected.get() == Some(index)).to_string()
                    on:click=select
                >
                    <span class=format!("sign {}", status.name())>{sign}</span>
                    <span class="address">
                        <bdi>{address.clone()}</bdi>
                    </span>
                    <span class="about">
                        {others} {alarms.collect_view()} {about(&entry)} {plan}
                    </span>
                </button>
            }
            .into_any()
        }
    }
}

fn status(entry: &Entry) -> Status {
    match entry.verdict {
        Verdict::Real if entry.action.is_destructive() => Status::Removed,
        Verdict::Real if entry.action == report::Action::Create => Status::Added,
        Verdict::Real => Status::Changed,
        Verdict::Unknown => Status::Unknown,
        Verdict::Ignored => Status::Ignored,
        Verdict::Spurious => Status::Spurious,
        Verdict::None => Status::Unchanged,
    }
}

fn about(entry: &Entry) -> String {
    let counts = [
        (entry.counts.real(), "real"),
        (entry.counts.unknown, "unknown"),
        (entry.counts.ignored, "ignored"),
        (entry.counts.spurious, "spurious"),
    ];
    let is_edit = matches!(entry.action, report::Action::Update | report::Action::NoOp);
    let mut parts: Vec<String> = counts
        .iter()
        .filter(|(number, _)| *number > 0 && is_edit)
        .map(|(number, word)| format!("{number} {word}"))
        .collect();
    if parts.is_empty() {
        parts.push(entry.action.description().to_owned());
    }
    let tags = [
        (entry.deposed.is_some(), "leftover"),
        (entry.what_if, "what-if"),
        (entry.drifted, "drift"),
    ];
    parts.extend(
        tags.iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, tag)| (*tag).to_owned()),
    );
    parts.join(" · ")
}
