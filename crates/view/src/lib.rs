//! What is open, selected, folded and typed on the page, and the rows that follow from that.
//!
//! It touches no browser interface. [`protocol::Action`]s go into a [`Workspace`], and a
//! [`protocol::Screen`] comes out.

mod editor;
mod filter;
mod list;
mod outline;
pub mod protocol;
mod rows;
mod selection;
mod session;
mod spans;
mod story;
mod text_lines;
mod ticks;
mod traffic;
mod workspace;

pub use workspace::Workspace;
