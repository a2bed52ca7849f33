//! The ways in which files arrive: dropped, picked, pasted, or as an example.

use gloo::net::http::Request;
use js_sys::{Array, Function, Promise};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use plansift_core::{Input, MAX_ENTRIES};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
    HtmlInputElement,
};

use super::app::App;
use super::assets;
use super::keys::is_typing;
use super::link::Files;

/// Returns whether files are being dragged over the page.
pub fn listen(app: App) -> RwSignal<bool> {
    let is_dragging = RwSignal::new(false);
    let has_files = |event: &ev::DragEvent| {
        event
            .data_transfer()
            .filter(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event).is_some() {
            event.prevent_default();
            is_dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        is_dragging.set(is_dragging.get_untracked() && event.related_target().is_some())
    });
    window_event_listener(ev::drop, move |event| {
        is_dragging.set(false);
        if let Some(transfer) = has_files(&event) {
            event.prevent_default();
            receive(app, &transfer);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let Some(transfer) = event.clipboard_data().filter(|_| !is_typing(&event)) else {
            return;
        };
        match transfer.get_data("text/plain") {
            _ if transfer.files().is_some_and(|files| files.length() > 0) => {
                receive(app, &transfer)
            }
            Ok(text) if !text.is_empty() => app.open(vec![(
                "pasted text".to_owned(),
                gloo::file::Blob::new(&*text).into(),
            )]),
            _ => {}
        }
    });
    is_dragging
}

fn named(list: Option<FileList>) -> Files {
    let files = list
        .iter()
        .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    let path = |file: &web_sys::File| {
        js_sys::Reflect::get(file, &"webkitRelativePath".into())
            .ok()?
            .as_string()
            .filter(|path| !path.is_empty())
    };
    files
        .map(|file| (path(&file).unwrap_or_else(|| file.name()), file.into()))
        .collect()
}

/// The folder itself may be any: it was chosen.
fn is_passed_over(path: &str) -> bool {
    path.split_once('/')
        .is_some_and(|(_, inside)| Input::is_passed_over(inside))
}

pub fn picked(app: App, input: &HtmlInputElement) {
    let mut files = named(input.files());
    if !files.is_empty() {
        // The folder picker asks for the rules of the plan that is open.
        if input.has_attribute("webkitdirectory") {
            files.retain(|(path, _)| Input::is_configuration(path) && !is_passed_over(path));
        }
        app.open(files);
    }
    // So that picking the same file again counts as a change.
    input.set_value("");
}

fn receive(app: App, transfer: &DataTransfer) {
    let items = transfer.items();
    let entries =
        (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?);
    let folders: Vec<FileSystemEntry> = entries.filter(FileSystemEntry::is_directory).collect();
    let mut files = named(transfer.files());
    files.retain(|(name, _)| folders.iter().all(|folder| folder.name() != *name));
    if folders.is_empty() {
        return app.open(files);
    }
    spawn_local(async move {
        match walk(folders).await {
            Ok(found) => app.open([files, found].concat()),
            Err(_) => {
                app.fail("The browser cannot read that folder. Drop its files instead.".to_owned())
            }
        }
    });
}

async fn called_back(mut call: impl FnMut(&Function, &Function)) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::new(&mut |resolve, reject| call(&resolve, &reject))).await
}

async fn walk(mut pending: Vec<FileSystemEntry>) -> Result<Files, JsValue> {
    let mut files = Vec::new();
    while let Some(entry) = pending.pop() {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        // One file past the limit is enough for the folder to be refused.
        if files.len() > MAX_ENTRIES {
            break;
        } else if is_passed_over(&path) {
            continue;
        }
        if entry.is_directory() {
            let reader = entry
                .unchecked_ref::<FileSystemDirectoryEntry>()
                .create_reader();
            // Entries come in batches, until an empty one.
            loop {
                let batch: Array = called_back(|done, failed| {
                    _ = reader.read_entries_with_callback_and_callback(done, failed)
                })
                .await?
                .unchecked_into();
                if batch.length() == 0 {
                    break;
                }
                pending.extend(batch.iter().map(JsCast::unchecked_into));
            }
        } else {
            let file = called_back(|done, failed| {
                entry
                    .unchecked_ref::<FileSystemFileEntry>()
                    .file_with_callback_and_callback(done, failed)
            })
            .await?;
            files.push((path, file.unchecked_into()));
        }
    }
    Ok(files)
}

pub fn open_example(app: App, name: &str) {
    let name = format!("{name}.json");
    app.progress.set(Some(format!("Fetching {name}…")));
    spawn_local(async move {
        let fetch = async {
            let response = Request::get(&assets::url(&format!("examples/{name}")))
                .send()
                .await
                .ok()
                .filter(|response| response.ok())?;
            JsFuture::from(web_sys::Response::from(response).blob().ok()?)
                .await
                .ok()
        };
        match fetch.await {
            Some(blob) => app.open(vec![(name, blob.unchecked_into::<Blob>())]),
            None => app
                .fail("The example could not be fetched. Examples need the network; your own files do not.".to_owned()),
        }
    });
}
