//! The `ignore_changes` editor, with its suggestions and its result.

use leptos::html::{Input, Textarea};
use leptos::prelude::*;
use plansift_core::report::{Refusal, Suggestion};

use super::parts::{Switch, plain, prose};
use crate::page::app::use_app;
use crate::page::files;
use plansift_view::protocol::Action;

#[component]
pub fn Ignoring() -> impl IntoView {
    let app = use_app();
    let is_saved = app.part(|screen| screen.is_saved());
    let ignoring = app.part(|screen| {
        screen
            .head
            .as_ref()
            .map(|head| head.resource.ignoring.clone())
            .unwrap_or_default()
    });
    let suggestions = app.part(|screen| {
        screen
            .head
            .iter()
            .flat_map(|head| head.resource.suggestions.clone())
            .collect::<Vec<_>>()
    });
    let result = move || {
        match ignoring.get().lifecycle {
        Some(block) => lifecycle(block),
        None => view! {
            <p class="muted">
                "Type a list, or choose “Ignore this” on a row below. The block to copy appears here."
            </p>
        }.into_any(),
    }
    };
    view! {
        <div class="ignoring">
            <div class="card">
                <Show
                    when=move || !is_saved.get()
                    fallback=|| {
                        view! {
                            <p class="muted">
                                "Trying a list needs the plan's values, which a saved report does not hold."
                            </p>
                        }
                    }
                >
                    <Editor />
                </Show>
            </div>
            <div class="card result">{result}</div>
        </div>
        {move || {
            suggestions
                .get()
                .into_iter()
                .map(|it| suggestion(it, is_saved.get(), ignoring.get().what_if))
                .collect_view()
        }}
    }
}

fn lifecycle(block: String) -> AnyView {
    let (app, text) = (
        use_app(),
        block.lines().map(plain).collect::<Vec<_>>().join("\n"),
    );
    view! {
        <div class="snippet">
            <pre tabindex="0">{text}</pre>
            <button on:click=move |_| {
                app.copy(block.clone(), "Copied the lifecycle block.")
            }>"Copy block"</button>
        </div>
    }
    .into_any()
}

#[component]
fn Editor() -> impl IntoView {
    let app = use_app();
    let (text, refusal) = (
        app.part(|screen| screen.editor.text.clone()),
        app.part(|screen| screen.editor.refusal.clone()),
    );
    let revision = app.part(|screen| {
        (
            screen.overview.as_ref().map(|overview| overview.number),
            screen.editor.revision,
        )
    });
    let placeholders = app.part(|screen| screen.editor.placeholders);
    let needs_placeholders = app.part(|screen| {
        screen
            .head
            .as_ref()
            .is_some_and(|head| head.resource.ignoring.needs_placeholders)
    });
    let file = app.part(|screen| screen.head.as_ref()?.resource.ignoring.file.clone());
    let (area, folder) = (NodeRef::<Textarea>::new(), NodeRef::<Input>::new());
    Effect::new(move || {
        revision.get();
        if let Some(area) = area.get() {
            area.set_value(&text.get_untracked());
        }
    });
    let choose_folder = move |_| {
        if let Some(input) = folder.get() {
            let _ = input.set_attribute("webkitdirectory", "");
            input.click();
        }
    };
    let in_force = move || match file.get() {
        Some(file) => view! {
            "The rules in force come from "
            <code>{plain(&file)}</code>
            "."
        }
        .into_any(),
        None => view! {
            "A plan does not list the rules in force. To start from them, drop your .tf files or "
            <button class="link" on:click=choose_folder>
                "choose their folder"
            </button>
            "."
        }
        .into_any(),
    };
    view! {
        <label for="rules">
            <code>"ignore_changes ="</code>
        </label>
        <textarea
            id="rules"
            rows="4"
            spellcheck="false"
            autocomplete="off"
            autocapitalize="off"
            placeholder="[probe, tags[\"owner\"]]"
            aria-invalid=move || refusal.get().is_some().to_string()
            node_ref=area
            on:input:target=move |event| app.send(Action::TypeRules(event.target().value()))
        ></textarea>
        <div aria-live="polite">{move || refusal.get().map(refused)}</div>
        <Show when=move || needs_placeholders.get()>
            <Switch
                label="I will add the placeholder keys to the configuration"
                on=placeholders
                set=Action::AssumePlaceholders
            />
        </Show>
        <p class="muted">{in_force}</p>
        <input
            type="file"
            hidden
            aria-label="Folder of .tf files"
            node_ref=folder
            on:change:target=move |event| files::picked(app, &event.target())
        />
    }
}

fn refused(refusal: Refusal) -> impl IntoView {
    let (app, sentence) = (use_app(), prose(&refusal.to_string()));
    let mend = refusal.mended.map(|list| {
        view! {
            <button on:click=move |_| {
                app.send(Action::UseRules {
                    list: list.clone(),
                    placeholders: false,
                })
            }>"Fix it"</button>
        }
    });
    view! {
        <p class="refusal">
            <strong>"Terraform refuses this list. "</strong>
            {sentence}
            " "
            {mend}
        </p>
    }
}

fn suggestion(suggestion: Suggestion, is_saved: bool, tried: Option<String>) -> impl IntoView {
    let app = use_app();
    let Suggestion {
        title,
        list,
        lifecycle: block,
        cost,
        needs_placeholders,
        ..
    } = suggestion;
    let is_tried = tried.as_ref() == Some(&list);
    let shown = (!is_tried).then(|| {
        if is_saved {
            lifecycle(block)
        } else {
            view! {
                <p>
                    <code>{plain(&list)}</code>
                </p>
            }
            .into_any()
        }
    });
    let try_it = move |_| {
        app.send(Action::UseRules {
            list: list.clone(),
            placeholders: needs_placeholders,
        })
    };
    view! {
        <div class="card suggestion">
            <div>
                <p>
                    <strong>
                        {if is_tried { "Trying: " } else { "Suggested: " }} {plain(&title)}
                    </strong>
                </p>
                {shown}
                <p class="muted">{prose(&cost)}</p>
            </div>
            {(!is_saved && !is_tried)
                .then(|| {
                    view! {
                        <button class="primary" on:click=try_it>
                            "Try it"
                        </button>
                    }
                })}
        </div>
    }
}
