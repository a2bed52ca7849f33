//! The page's behaviour, without a browser.

mod editing;
mod navigation;
mod support;
