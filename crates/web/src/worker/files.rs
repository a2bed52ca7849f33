//! Reads the files that the page hands over.

use std::collections::BTreeMap;

use js_sys::{Array, Uint8Array};
use plansift_core::Input;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamDefaultReader, ReadableStreamReadResult};

/// A piece at a time, so that a large file is in memory once.
async fn bytes_of(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    let reader = ReadableStreamDefaultReader::new(&blob.stream())?;
    let (mut bytes, mut filled) = (vec![0; blob.size() as usize], 0);
    loop {
        let piece: ReadableStreamReadResult = JsFuture::from(reader.read()).await?.unchecked_into();
        let Ok(piece) = piece.get_value().dyn_into::<Uint8Array>() else {
            bytes.truncate(filled);
            return Ok(bytes);
        };
        let end = filled + piece.length() as usize;
        piece.copy_to(bytes.get_mut(filled..end).ok_or("the file has grown")?);
        filled = end;
    }
}

/// `files` holds names and blobs in turn. A file from a folder is named by its path.
pub async fn read(files: &Array) -> Result<Vec<Input>, String> {
    let mut inputs = Vec::new();
    let mut folders: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for pair in files.to_vec().chunks_exact(2) {
        let name = pair[0].as_string().unwrap_or_default();
        let bytes = bytes_of(pair[1].unchecked_ref()).await.map_err(|_| {
            format!("{name}: The browser cannot read this file. It may have changed or moved; open it again.")
        })?;
        match name.split_once('/') {
            Some((folder, _)) => folders
                .entry(folder.to_owned())
                .or_default()
                .push((name, bytes)),
            None => inputs.push(Input::read(&name, bytes).map_err(|error| error.to_string())?),
        }
    }
    for (name, files) in folders {
        inputs.push(Input::read_folder(&name, files).map_err(|error| error.to_string())?);
    }
    Ok(inputs)
}
