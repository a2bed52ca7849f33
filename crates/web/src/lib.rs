//! The page, and the worker that runs the core for it.
//!
//! The page sends actions and draws screens. The worker holds the plan and all that the user has
//! opened or typed, and sends only what is in view.

pub mod page;
mod protocol;
mod session;
pub mod worker;
