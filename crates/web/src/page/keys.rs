//! The keyboard.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::app::App;
use super::dom::element;
use plansift_view::protocol::{Action, Move};

pub const HELP: [(&str, &str); 14] = [
    ("n  p", "Next and previous real change"),
    ("j  k", "Next and previous resource"),
    ("o", "Overview of the whole plan"),
    ("x", "Tick as reviewed, or untick"),
    ("u", "Next resource that is not yet reviewed"),
    (
        "/",
        "Search addresses, actions, blocks and values. Enter goes to the first match.",
    ),
    ("↑  ↓", "Move in the tree"),
    ("→  ←", "Open and close a row"),
    ("Enter", "Open a row, or show its values in full"),
    (
        "v",
        "Show the row in full, with its reason and its whole text",
    ),
    ("g", "Go to the block that the row names"),
    ("i", "Try ignoring the row"),
    ("Esc", "Clear the search, or close a dialog"),
    ("?", "This help"),
];
const PAGE: isize = 15;

fn is_within(event: &web_sys::Event, selector: &str) -> bool {
    event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok()?.closest(selector).ok()?)
        .is_some()
}

pub fn is_typing(event: &web_sys::Event) -> bool {
    is_within(
        event,
        "textarea, select, input[type=search], input[type=text]",
    )
}

pub fn focus(selector: &str) {
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    if let Some(element) = element(selector) {
        let _ = element.focus_with_options(&options);
    }
}

pub fn listen(app: App) {
    window_event_listener(ev::keydown, move |event| {
        if is_typing(&event)
            || is_within(&event, "dialog")
            || event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
        {
            return;
        }
        let is_in_tree = is_within(&event, "[role=treegrid]");
        match &*event.key() {
            "?" => app.shows_help.set(true),
            _ if element(".review").is_none() => return,
            "/" => {
                app.shows_list.set(true);
                request_animation_frame(|| focus("#search"));
                focus("#search");
            }
            "Escape" => app.send(Action::Search(String::new())),
            "n" => app.send(Action::Move(Move::NextChange)),
            "p" => app.send(Action::Move(Move::PreviousChange)),
            "j" => app.send(Action::SelectNeighbour(1)),
            "k" => app.send(Action::SelectNeighbour(-1)),
            "o" => app.send(Action::ShowStory),
            "x" => app.send(Action::Tick(None)),
            "v" => app.send(Action::ShowDetail(None)),
            "u" => app.send(Action::NextOpen),
            "i" => app.send(Action::IgnoreRow(None)),
            "g" => {
                if let Some(link) =
                    element(".cursor .after .link").or_else(|| element(".cursor .link"))
                {
                    link.click();
                }
            }
            "Enter" | " " if is_in_tree => app.send(Action::Activate(None)),
            key => match movement(key).filter(|_| is_in_tree) {
                Some(movement) => app.send(Action::Move(movement)),
                None => return,
            },
        }
        event.prevent_default();
    });
}

/// Lets the keyboard out of the search box.
pub fn in_search(app: App, event: &ev::KeyboardEvent) {
    match &*event.key() {
        _ if event.is_composing() => return,
        "Enter" | "ArrowDown" => app.send(Action::Move(Move::FirstMatch)),
        "Escape" => app.send(Action::Search(String::new())),
        _ => return,
    }
    event.prevent_default();
    app.shows_list.set(false);
    // The tree takes the focus if the cursor lands in it.
    if let Some(search) = element("#search") {
        let _ = search.blur();
    }
}

fn movement(key: &str) -> Option<Move> {
    Some(match key {
        "ArrowDown" => Move::By(1),
        "ArrowUp" => Move::By(-1),
        "PageDown" => Move::By(PAGE),
        "PageUp" => Move::By(-PAGE),
        "End" => Move::By(isize::MAX),
        "Home" => Move::By(isize::MIN),
        "ArrowRight" => Move::In,
        "ArrowLeft" => Move::Out,
        _ => return None,
    })
}
