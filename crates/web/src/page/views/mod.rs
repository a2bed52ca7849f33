//! The components. Each draws a part of the screen, and passes on actions.

mod detail;
mod dialogs;
mod filters;
mod head;
mod ignoring;
mod list;
mod news;
mod parts;
mod picture;
mod resource;
mod routes;
mod shell;
mod sidebar;
mod story;
mod top_bar;
mod trace;
mod tree;
mod viewport;
mod welcome;
mod what_if_mark;

pub use shell::{Review, shell};
