//! Makes the back button work. The address holds only numbers, so nothing from a plan is stored.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::app::App;
use plansift_view::protocol::{Action, Tab};

const TABS: [Tab; 4] = [Tab::Blocks, Tab::Routes, Tab::Ignore, Tab::Drift];

/// The review, the resource and the tab. Resources count from 1, and 0 is the overview.
fn in_address() -> Option<[usize; 3]> {
    let hash = window().location().hash().ok()?;
    hash.strip_prefix('#')?
        .split('/')
        .map(|number| number.parse().ok())
        .collect::<Option<Vec<usize>>>()?
        .try_into()
        .ok()
}

pub fn follow(app: App) {
    let place = app.part(|screen| {
        let tab = TABS.iter().position(|tab| *tab == screen.options.tab)?;
        Some([
            screen.overview.as_ref()?.number,
            screen.head.as_ref().map_or(0, |head| head.index + 1),
            tab,
        ])
    });
    let is_searching = app.part(|screen| !screen.options.query.is_empty());
    Effect::new(move || {
        let Some(place) = place.get() else { return };
        if in_address() != Some(place) {
            let url = format!("#{}/{}/{}", place[0], place[1], place[2]);
            let _ = window().history().and_then(|history| {
                if is_searching.get_untracked() {
                    history.replace_state_with_url(&JsValue::NULL, "", Some(&url))
                } else {
                    history.push_state_with_url(&JsValue::NULL, "", Some(&url))
                }
            });
        }
    });
    window_event_listener(ev::popstate, move |_| {
        let current = place.get_untracked();
        let target =
            in_address().filter(|target| current.is_some_and(|current| current[0] == target[0]));
        app.is_home.set(target.is_none() && current.is_some());
        if let Some([_, index, tab]) = target {
            let tab = TABS.get(tab).copied().unwrap_or_default();
            app.send(
                index
                    .checked_sub(1)
                    .map_or(Action::ShowStory, |index| Action::Return(index, tab)),
            );
        }
    });
}
