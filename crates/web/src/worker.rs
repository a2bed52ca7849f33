//! Connects a session to the page.
//!
//! In: actions as JSON, or an array of names and blobs in turn. Out: `[event and screen as JSON, export]`.

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use plansift_core::Input;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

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
}

fn reply(scope: &DedicatedWorkerGlobalScope, event: &Event, desk: &Desk, export: &JsValue) {
    let json = serde_json::to_string(&(event, desk.screen())).unwrap_throw();
    scope.post_message(&Array::of2(&json.into(), export)).unwrap_throw();
}

// web-sys would copy the text into a Rust string and back, a character at a time.
#[wasm_bindgen]
extern "C" {
    type FileReaderSync;
    #[wasm_bindgen(constructor)]
    fn new() -> FileReaderSync;
    #[wasm_bindgen(method, catch, js_name = readAsText)]
    fn read_as_text(this: &FileReaderSync, blob: &JsValue) -> Result<JsValue, JsValue>;

    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: JsValue) -> Vec<u8>;
}

/// The browser decodes the files, which keeps the core's decoder and its tables out of the download.
fn read(files: &Array) -> Result<Vec<Input>, String> {
    let one = |pair: &[JsValue]| {
        let name = pair[0].as_string().unwrap_or_default();
        let text = FileReaderSync::new().read_as_text(&pair[1]);
        let text = text.map_err(|_| {
            format!("{name}: The browser cannot read this file. It may have changed or moved; open it again.")
        })?;
        Input::read_text(&name, String::from_utf8(TextEncoder::new().encode(text)).unwrap_throw())
            .map_err(|error| error.to_string())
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
