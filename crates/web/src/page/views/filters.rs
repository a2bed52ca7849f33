//! Above the list of a plan with many changes: the way to the overview, and the filters.

use leptos::prelude::*;

use super::parts::{Switch, plain};
use crate::page::app::use_app;
use plansift_view::protocol::{Action, FacetChoices};

#[component]
pub fn Filters() -> impl IntoView {
    let app = use_app();
    let choices = app.part(|screen| screen.choices.clone());
    let is_one_of_many = app.part(|screen| !screen.choices.is_empty());
    let by_module = app.part(|screen| screen.by_module);
    let reviewed = app.part(|screen| {
        format!(
            "{} of {} reviewed",
            screen.progress.ticked.len(),
            screen.progress.total
        )
    });
    let title = move || match choices
        .get()
        .iter()
        .filter(|it| it.chosen.is_some())
        .count()
    {
        0 => "Filter".to_owned(),
        active => format!("Filter · {active} on"),
    };
    let show_story = move |_| {
        app.shows_list.set(false);
        app.send(Action::ShowStory);
    };
    view! {
        <Show when=move || is_one_of_many.get()>
            <div class="progress">
                <button on:click=show_story>"Overview"</button>
                <span class="muted" role="status">
                    {reviewed}
                </span>
            </div>
            <details class="filters">
                <summary>{title}</summary>
                <For
                    each=move || choices.get()
                    key=|it| (it.facet, it.values.clone())
                    children=facet
                />
                <Switch label="By module" on=by_module set=Action::ByModule />
            </details>
        </Show>
    }
}

fn facet(
    FacetChoices {
        facet,
        values,
        chosen,
    }: FacetChoices,
) -> impl IntoView {
    let app = use_app();
    let option = |value: String| {
        let (label, selected) = (plain(&value), chosen.as_ref() == Some(&value));
        view! {
            <option value=value selected=selected>
                {label}
            </option>
        }
    };
    view! {
        <select
            aria-label=facet.name()
            on:change:target=move |event| app.send(Action::Choose(facet, event.target().value()))
        >
            <option value="">{format!("Any {}", facet.name())}</option>
            {values.into_iter().map(option).collect_view()}
        </select>
    }
}
