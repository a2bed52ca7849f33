//! The line to the worker: one message at a time, and a new worker if it dies.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{Blob, MessageEvent, Worker};

use plansift_view::protocol::{Action, Event, Screen};

const CRASHED: &str = "Reading stopped, most likely because the browser ran out of memory. Use the `plansift` command, or plan a part at a time with `terraform plan -target=...`.";
const NOT_STARTED: &str = "The page could not start its worker. Check your connection, and reload.";

pub type Files = Vec<(String, Blob)>;

pub enum News {
    Reply(Event, Box<Screen>, JsValue),
    Failure(&'static str),
}

enum Message {
    Actions(Vec<Action>),
    Open(Files),
    /// Opens again what a dead worker had open.
    Restore(Files),
}

#[derive(Default)]
struct State {
    worker: Option<(Worker, [EventListener; 2])>,
    is_ready: bool,
    waiting: VecDeque<Message>,
    in_flight: Option<Message>,
    open_files: Files,
    listener: Option<Rc<dyn Fn(News)>>,
}

#[derive(Clone, Default)]
pub struct Link(Rc<RefCell<State>>);

impl Link {
    pub fn start(&self, listener: impl Fn(News) + 'static) {
        self.0.borrow_mut().listener = Some(Rc::new(listener));
        self.spawn();
    }

    fn spawn(&self) {
        let Ok(worker) = Worker::new(&super::assets::url("plansift.js")) else {
            return self.tell(News::Failure(NOT_STARTED));
        };
        // Its script waits for this to start.
        worker.post_message(&wasm_bindgen::module()).unwrap_throw();
        let (on_message, on_error) = (self.clone(), self.clone());
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                on_message.receive(
                    &event
                        .unchecked_ref::<MessageEvent>()
                        .data()
                        .unchecked_into(),
                )
            }),
            EventListener::new(&worker, "error", move |_| on_error.recover()),
        ];
        self.0.borrow_mut().worker = Some((worker, listeners));
    }

    pub fn send(&self, action: Action) {
        let mut state = self.0.borrow_mut();
        match state.waiting.back_mut() {
            Some(Message::Actions(actions)) => {
                actions.pop_if(|earlier| action.supersedes(earlier));
                actions.push(action);
            }
            _ => state.waiting.push_back(Message::Actions(vec![action])),
        }
        state.post();
    }

    pub fn open(&self, files: Files) {
        self.0.borrow_mut().waiting.push_back(Message::Open(files));
        if self.0.borrow().worker.is_none() {
            self.spawn();
        }
        self.0.borrow_mut().post();
    }

    fn tell(&self, news: News) {
        let listener = self.0.borrow().listener.clone();
        if let Some(listener) = listener {
            listener(news);
        }
    }

    fn receive(&self, reply: &Array) {
        let (mut event, screen): (Event, Box<Screen>) =
            serde_json::from_str(&reply.get(0).as_string().unwrap_throw()).unwrap_throw();
        let mut state = self.0.borrow_mut();
        match (state.in_flight.take(), &event) {
            (Some(Message::Open(files)), Event::Opened) => state.open_files = files,
            (Some(Message::Open(files)), Event::Supplemented(_)) => state.open_files.extend(files),
            (Some(Message::Restore(files)), _) => (state.open_files, event) = (files, Event::None),
            _ => {}
        }
        state.is_ready = true;
        state.post();
        drop(state);
        self.tell(News::Reply(event, screen, reply.get(1)));
    }

    fn recover(&self) {
        let mut state = self.0.borrow_mut();
        if let Some((worker, _)) = state.worker.take() {
            worker.terminate();
        }
        let had_started = std::mem::take(&mut state.is_ready);
        state.in_flight = None;
        state
            .waiting
            .retain(|message| had_started && matches!(message, Message::Open(_)));
        // The files are taken, so a plan that kills every worker is tried only once more.
        let files = std::mem::take(&mut state.open_files);
        if !files.is_empty() {
            state.waiting.push_front(Message::Restore(files));
        }
        drop(state);
        self.tell(News::Failure(if had_started {
            CRASHED
        } else {
            NOT_STARTED
        }));
        if had_started {
            self.spawn();
        }
    }
}

impl State {
    fn post(&mut self) {
        let Some((worker, _)) = self
            .worker
            .as_ref()
            .filter(|_| self.is_ready && self.in_flight.is_none())
        else {
            return;
        };
        self.in_flight = self.waiting.pop_front();
        let data: JsValue = match &self.in_flight {
            Some(Message::Actions(actions)) => serde_json::to_string(actions).unwrap_throw().into(),
            Some(Message::Open(files) | Message::Restore(files)) => files
                .iter()
                .flat_map(|(name, blob)| [JsValue::from(name), blob.into()])
                .collect::<Array>()
                .into(),
            None => return,
        };
        worker.post_message(&data).unwrap_throw();
    }
}
