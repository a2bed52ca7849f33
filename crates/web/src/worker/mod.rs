//! Connects a session to the page.
//!
//! In: actions as JSON, or an array of names and blobs in turn. Out: `[event and screen as JSON, export]`.

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use plansift_core::Input;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

use crate::protocol::{Action, Event, Export};
use crate::session::Desk;

pub fn start() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let mut desk = Desk::default();
    reply(&scope, &Event::None, &desk, &JsValue::NULL);
    let target = scope.clone();
    let listener = EventListener::new(&target, "message", move |message| {
        let data = message.unchecked_ref::<MessageEvent>().data();
        let (event, export) = match data.as_string() {
            Some(actions) => act(&mut desk, serde_json::from_str(&actions).unwrap_throw()),
            None => (
                read(&data.unchecked_into()).and_then(|inputs| desk.open(inputs)).unwrap_or_else(Event::Refused),
                JsValue::NULL,
            ),
        };
        reply(&scope, &event, &desk, &export);
    });
    listener.forget();
    crate::warm_up::run();
}

fn reply(scope: &DedicatedWorkerGlobalScope, event: &Event, desk: &Desk, export: &JsValue) {
    let json = serde_json::to_string(&(event, desk.screen())).unwrap_throw();
    scope.post_message(&Array::of2(&json.into(), export)).unwrap_throw();
}

/// UTF-8 is taken as it is, because decoding it would double the time to open a large plan. The
/// browser decodes the rest, which keeps the core's decoder and its tables out of the download.
fn text_of(blob: &Blob) -> Result<String, JsValue> {
    let reader = FileReaderSync::new()?;
    let text = String::from_utf8(Uint8Array::new(&reader.read_as_array_buffer(blob)?.into()).to_vec());
    text.ok().filter(|text| !text.starts_with('\u{feff}')).map_or_else(|| reader.read_as_text(blob), Ok)
}

fn read(files: &Array) -> Result<Vec<Input>, String> {
    let one = |pair: &[JsValue]| {
        let name = pair[0].as_string().unwrap_or_default();
        let text = text_of(pair[1].unchecked_ref());
        let text = text.map_err(|_| {
            format!("{name}: The browser cannot read this file. It may have changed or moved; open it again.")
        })?;
        Input::read_text(&name, text).map_err(|error| error.to_string())
    };
    files.to_vec().chunks_exact(2).map(one).collect()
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
