//! Connects a session to the page.
//!
//! In: actions as JSON, or an array of names and blobs in turn. Out: `[event and screen as JSON, export]`.

mod files;
mod tables;

use std::cell::{Cell, RefCell};

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

use plansift_view::Workspace;
use plansift_view::protocol::{Action, Event, Export};

use crate::warm_up;

/// It lives as long as the worker.
#[derive(Default)]
struct State {
    workspace: RefCell<Workspace>,
    is_needed: Cell<bool>,
}

pub fn start() {
    let state: &State = Box::leak(Box::default());
    let listener = EventListener::new(&scope(), "message", move |message| {
        state.is_needed.set(true);
        spawn_local(answer(
            &state.workspace,
            message.unchecked_ref::<MessageEvent>().data(),
        ));
    });
    listener.forget();
    spawn_local(async {
        tables::fetch().await;
        let plan = warm_up::plan();
        reply(&Event::Ready, &warm_up::sample(&plan), &JsValue::NULL);
        warm_up::run(plan, &state.is_needed).await;
    });
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// The page sends nothing more until it has the reply.
async fn answer(workspace: &RefCell<Workspace>, message: JsValue) {
    let (event, export) = match message.as_string() {
        Some(actions) => act(
            &mut workspace.borrow_mut(),
            serde_json::from_str(&actions).unwrap_throw(),
        ),
        None => {
            // The network may have been down at the start.
            tables::fetch().await;
            let inputs = files::read(message.unchecked_ref()).await;
            (
                inputs
                    .and_then(|inputs| workspace.borrow_mut().open(inputs))
                    .unwrap_or_else(Event::Refused),
                JsValue::NULL,
            )
        }
    };
    reply(&event, &workspace.borrow(), &export);
}

fn reply(event: &Event, workspace: &Workspace, export: &JsValue) {
    let json = serde_json::to_string(&(event, workspace.screen())).unwrap_throw();
    scope()
        .post_message(&Array::of2(&json.into(), export))
        .unwrap_throw();
}

fn act(workspace: &mut Workspace, actions: Vec<Action>) -> (Event, JsValue) {
    let mut outcome = (Event::None, JsValue::NULL);
    for action in actions {
        match (action, workspace.review()) {
            (Action::Export(format @ Export::Markdown), Some(review)) => {
                outcome = (
                    Event::Exported(format),
                    review.export().to_markdown().into(),
                )
            }
            (Action::Export(format @ Export::Report), Some(review)) => {
                let json = serde_json::to_vec(&review.export()).unwrap_throw();
                let blob =
                    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&json[..])))
                        .unwrap_throw();
                outcome = (Event::Exported(format), blob.into());
            }
            (action, _) => workspace.apply(action),
        }
    }
    outcome
}
