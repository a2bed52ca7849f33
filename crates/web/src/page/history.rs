//! Makes Back and Forward work. The address holds only numbers, so nothing from a plan is stored.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::app::App;
use super::scrolling::{Place, place_of};
use plansift_view::protocol::Action;

fn in_address() -> Option<Place> {
    let hash = window().location().hash().ok()?;
    let (review, place) = hash.strip_prefix('#')?.split_once('/')?;
    Some((review.parse().ok()?, place.parse().ok()?))
}

pub fn follow(app: App) {
    let Ok(history) = window().history() else {
        return;
    };
    // A reload has closed the review that the address stood for.
    if in_address().is_some() {
        let start = window().location().href().unwrap_or_default();
        let _ = history.replace_state_with_url(&JsValue::NULL, "", start.split('#').next());
    }
    let (place, returns) = (app.part(place_of), app.part(|screen| screen.returns));
    Effect::new(move |newest: Option<Option<Place>>| {
        let (current, newest) = (Some(place.get()?), newest.flatten());
        if let Some((review, place)) = current.filter(|_| current > newest) {
            let _ = history.push_state_with_url(
                &JsValue::NULL,
                "",
                Some(&format!("#{review}/{place}")),
            );
        }
        current.max(newest)
    });
    Effect::new(move || {
        if returns.get() > 0
            && let Some(place) = place.get_untracked()
        {
            app.positions.restore(place);
        }
    });
    window_event_listener(ev::popstate, move |_| {
        let Some(current) = place.get_untracked() else {
            return;
        };
        app.positions.note(current);
        let target = in_address().filter(|target| target.0 == current.0);
        app.is_home.set(target.is_none());
        app.shows_list.set(false);
        app.shows_help.set(false);
        app.to_copy.set(None);
        // Behind the start page too, this masks what was revealed and closes its dialog.
        app.send(Action::Return(target.unwrap_or(current).1));
    });
}
