//! Keeps the ticks across a reload: places in the list, under a hash of the plans.

use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;

use super::app::App;
use plansift_view::protocol::Action;

fn stored_as(key: &str) -> String {
    format!("plansift-reviewed-{key}")
}

/// Hands the worker what was ticked in the earlier plan.
pub fn inherit(app: App, earlier_key: &str) {
    if let Ok(Some(_)) = window().local_storage()
        && let Ok(ticked) = LocalStorage::get(stored_as(earlier_key))
    {
        app.send(Action::InheritTicks(ticked));
    }
}

pub fn keep(app: App) {
    let state =
        app.part(|screen| Some((screen.overview.as_ref()?.number, screen.progress.clone())));
    Effect::new(move |earlier: Option<Option<(usize, String)>>| {
        let (review, progress) = state.get()?;
        // A browser may refuse storage. Ticks then last as long as the page.
        window().local_storage().ok()??;
        let key = stored_as(&progress.key);
        let current = (review, progress.key);
        if earlier.flatten().as_ref() != Some(&current) {
            if let Ok(ticked) = LocalStorage::get(&key) {
                app.send(Action::RestoreTicks(ticked));
            }
        } else if progress.ticked.is_empty() {
            LocalStorage::delete(&key);
        } else {
            let _ = LocalStorage::set(&key, &progress.ticked);
        }
        Some(current)
    });
}
