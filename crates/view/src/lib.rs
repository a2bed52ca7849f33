//! What is open, selected, folded and typed on the page, and the rows that follow from that.
//!
//! It touches no browser interface. [`protocol::Action`]s go into a [`Workspace`], and a
//! [`protocol::Screen`] comes out.

mod addresses;
mod chains;
mod detail;
mod editor;
mod filter;
mod list;
mod look_alikes;
mod outline;
mod overview;
mod places;
pub mod protocol;
mod rows;
mod selection;
mod session;
mod since;
mod spans;
mod story;
mod text_lines;
mod ticks;
mod traffic;
mod workspace;

pub use workspace::Workspace;
