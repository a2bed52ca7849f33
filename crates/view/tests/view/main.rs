//! The page's behaviour, without a browser.

mod editing;
mod list;
mod navigation;
mod places;
mod routes;
mod since;
mod story;
mod support;
mod ticks;
mod values;
mod what_if;
