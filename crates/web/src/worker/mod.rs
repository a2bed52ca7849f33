//! Connects a session to the page.
//!
//! In: actions as JSON, or an array of names and blobs in turn. Out: `[event and screen as JSON, export]`.

mod files;
mod warm_up;

use std::cell::{Cell, RefCell};

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

use crate::protocol::{Action, Event, Export};
use crate::session::Desk;

/// It lives as long as the worker.
#[derive(Default)]
struct State {
    desk: RefCell<Desk>,
    is_needed: Cell<bool>,
}

pub fn start() {
    let state: &State = Box::leak(Box::default());
    let listener = EventListener::new(&scope(), "message", move |message| {
        state.is_needed.set(true);
        spawn_local(answer(&state.desk, message.unchecked_ref::<MessageEvent>().data()));
    });
    listener.forget();
    let plan = warm_up::plan();
    reply(&Event::Ready, &warm_up::sample(&plan), &JsValue::NULL);
    spawn_local(warm_up::run(plan, &state.is_needed));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// The page sends nothing more until it has the reply.
async fn answer(desk: &RefCell<Desk>, message: JsValue) {
    let (event, export) = match message.as_string() {
        Some(actions) => act(&mut desk.borrow_mut(), serde_json::from_str(&actions).unwrap_throw()),
        None => {
            let inputs = files::read(message.unchecked_ref()).await;
            (inputs.and_then(|inputs| desk.borrow_mut().open(inputs)).unwrap_or_else(Event::Refused), JsValue::NULL)
        }
    };
    reply(&event, &desk.borrow(), &export);
}

fn reply(event: &Event, desk: &Desk, export: &JsValue) {
    let json = serde_json::to_string(&(event, desk.screen())).unwrap_throw();
    scope().post_message(&Array::of2(&json.into(), export)).unwrap_throw();
}

fn act(desk: &mut Desk, actions: Vec<Action>) -> (Event, JsValue) {
    let mut outcome = (Event::None, JsValue::NULL);
    for action in actions {
        match (action, desk.review()) {
            (Action::Export(format @ Export::Markdown), Some(review)) => {
                outcome = (Event::Exported(format), review.export().to_markdown().into())
            }
            (Action::Export(format @ Export::Report), Some(review)) => {
                let json = serde_json::to_vec(&review.export()).unwrap_throw();
                let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&json[..]))).unwrap_throw();
                outcome = (Event::Exported(format), blob.into());
            }
            (action, _) => desk.apply(action),
        }
    }
    outcome
}
