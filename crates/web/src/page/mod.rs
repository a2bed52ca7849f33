//! The page. It draws what the worker sends, and holds no rule about plans.

mod app;
mod files;
mod history;
mod keys;
mod link;
mod rehearsal;
mod views;

use gloo::utils::document;

pub fn start() {
    if let Some(fallback) = document().get_element_by_id("fallback") {
        fallback.remove();
    }
    leptos::mount::mount_to_body(views::Shell);
}
