//! The first review that a page draws costs several times as much as a later one: code is compiled
//! and fonts are loaded. So it draws a made-up one while idle, and removes it before anyone sees it.

use gloo::utils::{body, document};
use leptos::mount::mount_to;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::app::App;
use super::views::Review;
use crate::protocol::Screen;

pub fn draw(screen: Screen) {
    let Ok(stage) = document().create_element("div") else { return };
    let _ = body().append_child(&stage);
    let mounted = mount_to(stage.clone().unchecked_into(), || {
        provide_context(App::without_worker(screen));
        view! { <Review/> }
    });
    // Asking for a size has the browser lay it out.
    stage.get_bounding_client_rect();
    drop(mounted);
    stage.remove();
}
