//! The components. Each draws a part of the screen, and passes on actions.

mod dialogs;
mod filters;
mod head;
mod ignoring;
mod parts;
mod picture;
mod resource;
mod routes;
mod shell;
mod sidebar;
mod story;
mod trace;
mod tree;
mod viewport;
mod welcome;

pub use shell::{Review, shell};
