//! Makes a double click on a button that changes the rules count once.
//!
//! The first click moves the rows, so the second would land on another row or button.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

const RULE_BUTTONS: &str =
    ".ignore, .offer button, .suggestion .primary, .refusal button, .what-if button";

pub fn listen() {
    let began_on_button = Rc::new(Cell::new(false));
    let options = EventListenerOptions {
        phase: EventListenerPhase::Capture,
        passive: false,
    };
    for kind in ["mousedown", "click", "dblclick"] {
        let began_on_button = began_on_button.clone();
        let filter = move |event: &Event| {
            let clicks = event
                .dyn_ref::<MouseEvent>()
                .map_or(0, |click| click.detail());
            if clicks <= 1 {
                began_on_button.set(rule_button(event).is_some());
            } else if began_on_button.get() {
                event.stop_propagation();
                event.prevent_default();
            }
        };
        EventListener::new_with_options(&window(), kind, options, filter).forget();
    }
}

fn rule_button(event: &Event) -> Option<Element> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(RULE_BUTTONS).ok()?
}
