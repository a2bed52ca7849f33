//! The overview of a whole plan, and the bar that leads through its review.

use leptos::prelude::*;
use plansift_core::report::overview::{PlanTotals, Point, Topic};
use plansift_core::report::{self, Severity};

use super::parts::{plain, prose};
use crate::page::app::use_app;
use plansift_view::protocol::{Action, Story, StorySection};

/// A longer section of lesser changes starts folded.
const MOST_UNFOLDED: usize = 12;

#[component]
pub fn StoryPane() -> impl IntoView {
    let app = use_app();
    let story = app.part(|screen| screen.story.clone());
    let headline = app.part(|screen| screen.overview.as_ref().map(|it| it.headline.clone()));
    let draw = move |Story {
                         title,
                         plans,
                         moved_blocks,
                         moved_blocks_left_out,
                         sections,
                     }| {
        let names_plans = plans.len() > 1;
        let (grave, rest): (Vec<StorySection>, Vec<StorySection>) = sections
            .into_iter()
            .partition(|it: &StorySection| it.topic <= Topic::Destroyed);
        let headline = headline.get().filter(|headline| *headline != title);
        view! {
            <div class="story">
                <h1>{title}</h1>
                <p class="facts">{headline}</p>
                {plans.into_iter().map(|plan| totals(plan, names_plans)).collect_view()}
                {grave.into_iter().map(section).collect_view()}
                {(!moved_blocks.is_empty()).then(|| renames(moved_blocks, moved_blocks_left_out))}
                {rest.into_iter().map(section).collect_view()}
            </div>
        }
    };
    move || story.get().map(draw)
}

fn totals(plan: PlanTotals, names_plan: bool) -> AnyView {
    let chip = |(action, number): (report::Action, usize)| {
        let class = match action {
            _ if action.is_destructive() => "chip removed",
            report::Action::Create => "chip added",
            report::Action::Update => "chip changed",
            _ => "chip unchanged",
        };
        view! { <span class=class>{format!("{number} {}", action.description())}</span> }
    };
    view! {
        <p class="totals">
            <b>{names_plan.then(|| plain(&plan.name))}</b>
            {plan.totals.into_iter().map(chip).collect_view()}
            <span class="muted">
                {plan.terraform_line.map(|line| format!("Terraform prints “{line}”"))}
            </span>
        </p>
    }
    .into_any()
}

fn section(
    StorySection {
        topic,
        total,
        points,
    }: StorySection,
) -> AnyView {
    let left_out = total - points.len();
    // The lines of these are not one to a resource, so their number would contradict the title.
    let title = match topic {
        Topic::Hurts | Topic::Destroyed | Topic::Groups => topic.title().to_owned(),
        _ => format!("{} · {total}", topic.title()),
    };
    let is_open = topic <= Topic::Groups || total <= MOST_UNFOLDED;
    fold(
        "topic",
        title,
        is_open,
        Box::new(move || {
            view! {
                <ul class="card">
                    {points.iter().map(|it| point(it.clone(), topic)).collect_view()}
                </ul>
                <p class="muted">
                    {(left_out > 0).then(|| format!("The list at the side has {left_out} more."))}
                </p>
            }
            .into_any()
        }),
    )
}

/// Its content is drawn when it first opens: most of a large overview is folded, and stays so.
fn fold(
    class: &'static str,
    title: String,
    is_open: bool,
    content: Box<dyn Fn() -> AnyView + Send>,
) -> AnyView {
    let was_opened = RwSignal::new(is_open);
    let note_opening = move |_| {
        if !was_opened.get_untracked() {
            was_opened.set(true);
        }
    };
    view! {
        <details class=class open=is_open on:toggle=note_opening>
            <summary>{title}</summary>
            {move || was_opened.get().then(&content)}
        </details>
    }
    .into_any()
}

fn point(point: Point, topic: Topic) -> AnyView {
    let app = use_app();
    let Point {
        index,
        subject,
        text,
        severity,
        block,
        others,
    } = point;
    let class = match (severity, topic) {
        (Some(Severity::Warning), _) => "warning",
        (Some(_), _) | (_, Topic::Destroyed) => "removed",
        (_, Topic::Created) => "added",
        (_, Topic::Groups | Topic::Edited | Topic::Outputs) => "changed",
        _ => "unchanged",
    };
    let open = move |_| app.send(Action::Visit(index, block.clone()));
    let others = (!others.is_empty()).then(|| match topic {
        Topic::Hurts | Topic::Groups => folded_links("Addresses".to_owned(), others),
        _ => links(others),
    });
    view! {
        <li class=class>
            <button class="link" on:click=open>
                {super::parts::address(&subject)}
            </button>
            <p>{prose(&text)}</p>
            {others}
        </li>
    }
    .into_any()
}

fn links(resources: Vec<(usize, String)>) -> AnyView {
    let app = use_app();
    let link = move |(index, address): (usize, String)| {
        view! {
            <li>
                <button class="link" on:click=move |_| app.send(Action::Select(index))>
                    {plain(&address)}
                </button>
            </li>
        }
    };
    view! { <ul class="others">{resources.into_iter().map(link).collect_view()}</ul> }.into_any()
}

fn folded_links(title: String, resources: Vec<(usize, String)>) -> AnyView {
    fold(
        "members",
        title,
        false,
        Box::new(move || links(resources.clone())),
    )
}

fn renames(blocks: String, left_out: usize) -> AnyView {
    let app = use_app();
    let text = blocks.lines().map(plain).collect::<Vec<_>>().join("\n");
    view! {
        <details class="topic" open>
            <summary>"If these are renames, add"</summary>
            <div class="snippet card">
                <pre tabindex="0">{text}</pre>
                <button on:click=move |_| {
                    app.copy(blocks.clone(), "Copied the moved blocks.")
                }>"Copy"</button>
            </div>
            <p class="muted">
                {(left_out > 0).then(|| format!("A saved report has {left_out} more."))}
            </p>
        </details>
    }
    .into_any()
}

/// Stands above a resource that is one of many.
#[component]
pub fn ReviewBar() -> impl IntoView {
    let app = use_app();
    let is_one_of_many = app.part(|screen| !screen.choices.is_empty());
    let is_ticked = app.part(|screen| screen.is_ticked);
    let group = app.part(|screen| screen.group.clone());
    let members = move || {
        let (size, members) = group.get();
        (size > 0).then(|| {
            folded_links(
                format!("The same edit is made in {size} resources"),
                members,
            )
        })
    };
    view! {
        <Show when=move || is_one_of_many.get()>
            <div class="review-bar">
                <button class="link" on:click=move |_| app.send(Action::ShowStory)>
                    "← Overview"
                </button>
                <Show when=move || is_ticked.get().is_some()>
                    <label class="switch">
                        <input
                            type="checkbox"
                            prop:checked=move || is_ticked.get() == Some(true)
                            on:change=move |_| app.send(Action::Tick(None))
                        />
                        "Reviewed"
                    </label>
                </Show>
                <button on:click=move |_| app.send(Action::NextOpen)>"Next to review"</button>
            </div>
            {members}
        </Show>
    }
}
