//! What the page and the worker say to each other.

mod editor;
mod list;
mod rows;
mod traffic;

use std::ops::Range;

use plansift_core::report::overview::{PlanTotals, Point, Topic};
use plansift_core::report::{BlockRef, Finding, Resource, Since};
use serde::{Deserialize, Serialize};

pub use editor::*;
pub use list::*;
pub use rows::*;
pub use traffic::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Blocks,
    Routes,
    Ignore,
    Drift,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    Markdown,
    Report,
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    By(isize),
    In,
    Out,
    NextChange,
    PreviousChange,
    /// To the first row that the search finds.
    FirstMatch,
}

/// A row is given by its index, or is the one under the cursor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Select(usize),
    SelectNeighbour(isize),
    /// From the overview to a resource, and to the rows in question.
    Visit(usize, Option<BlockRef>),
    ShowStory,
    Choose(Facet, String),
    ClearFilters,
    ByModule(bool),
    ToggleModule(Vec<String>),
    /// That resource, or the selected one.
    Tick(Option<usize>),
    NextOpen,
    RestoreTicks(Vec<usize>),
    /// The ticks of the earlier plan, by its own numbers.
    InheritTicks(Vec<usize>),
    /// To an earlier [`Screen::place`].
    Return(usize),
    Show(Tab),
    Search(String),
    ToggleQuiet,
    ListInView(Range<usize>),
    RowsInView(Range<usize>),
    Activate(Option<usize>),
    Move(Move),
    ExpandAll(bool),
    Follow(BlockRef),
    ShowDetail(Option<usize>),
    CloseDetail,
    AsPrinted(bool),
    ShowUnchanged(bool),
    Reveal(bool),
    EndWhatIfs,
    TypeRules(String),
    /// Adds these rules to the typed ones.
    UseRules {
        list: String,
        placeholders: bool,
    },
    MendRules,
    /// Says which `.tf` file has the rules in force.
    ChooseFile(String),
    AssumePlaceholders(bool),
    ResetRules,
    IgnoreRow(Option<usize>),
    Trace(String),
    RoutePage(usize),
    SitePage(usize),
    Export(Export),
}

impl Action {
    /// Whether this makes a waiting action pointless.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        let is_setting = matches!(
            self,
            Self::Search(_)
                | Self::ListInView(_)
                | Self::RowsInView(_)
                | Self::TypeRules(_)
                | Self::Trace(_)
        );
        is_setting && std::mem::discriminant(self) == std::mem::discriminant(earlier)
    }
}

/// Rows that are sent before the page has said how many it shows.
pub(crate) const FIRST_ROWS: Range<usize> = 0..32;

/// The part of a long list that is in view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window<T> {
    pub total: usize,
    pub first: usize,
    pub items: Vec<T>,
}

impl<T> Default for Window<T> {
    fn default() -> Self {
        Self {
            total: 0,
            first: 0,
            items: Vec::new(),
        }
    }
}

impl<T> Window<T> {
    pub fn of(total: usize, wanted: &Range<usize>, item: impl FnMut(usize) -> T) -> Self {
        let first = wanted.start.min(total.saturating_sub(wanted.len()));
        Self {
            total,
            first,
            items: (first..wanted.end.min(total)).map(item).collect(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// Counts the reviews opened so far.
    pub number: usize,
    pub source: String,
    pub headline: String,
    /// Such as "Since the earlier plan: 2 new, …".
    pub since: Option<String>,
    pub notices: Vec<Finding>,
    pub is_saved: bool,
    pub what_if: Option<WhatIf>,
}

/// Lists are being tried, so the screen is not of the saved plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WhatIf {
    /// On how many resources.
    pub count: usize,
    /// The first of them.
    pub index: usize,
    pub address: String,
}

/// What is not as in the earlier plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub line: String,
    /// Each with its number and its address.
    pub changed: Vec<(Since, usize, String)>,
    pub gone: Vec<String>,
    pub left_out: usize,
}

/// The overview of a whole plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub title: String,
    pub plans: Vec<PlanTotals>,
    pub moved_blocks: String,
    pub moved_blocks_left_out: usize,
    pub sections: Vec<StorySection>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StorySection {
    pub topic: Topic,
    pub total: usize,
    pub points: Vec<Point>,
}

/// The selected resource, without its trees and routes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub index: usize,
    pub resource: Resource,
    pub routes: Option<String>,
    pub changed_routes: usize,
    pub drifted: usize,
    pub is_output: bool,
    pub names_plan: bool,
    pub has_secrets: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub tab: Tab,
    pub query: String,
    pub as_printed: bool,
    pub reveal: bool,
    pub show_unchanged: bool,
}

/// All that the page draws.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub overview: Option<Overview>,
    pub options: Options,
    pub list: Window<Item>,
    /// Where the selected resource stands in the list.
    pub listed_at: Option<usize>,
    /// The resource of that line: itself, or the first of its group.
    pub listed_as: Option<usize>,
    /// Shown while no resource is selected.
    pub story: Option<Story>,
    /// Shown above the overview, or above the resource of a plan that has none.
    pub news: Option<News>,
    /// Empty unless the plan has an overview.
    pub choices: Vec<FacetChoices>,
    pub by_module: bool,
    pub progress: Progress,
    /// Of the selected resource, if there is anything to review in it.
    pub is_ticked: Option<bool>,
    /// The size of the selected resource's group, and its first members.
    pub group: (usize, Vec<(usize, String)>),
    pub head: Option<Head>,
    pub rows: Window<Row>,
    /// The search narrows the tree or the routes.
    pub is_filtered: bool,
    pub cursor: Option<usize>,
    /// Changes when the cursor should be brought into view. None leaves the scrolling to the reader's place.
    pub jump: Option<usize>,
    /// The number of the reader's place. A new place has a higher one than any before it.
    pub place: usize,
    /// How often the reader has returned to a place.
    pub returns: usize,
    pub detail: Option<Detail>,
    pub editor: Editor,
    pub traffic: Traffic,
}

impl Screen {
    pub fn is_saved(&self) -> bool {
        self.overview
            .as_ref()
            .is_some_and(|overview| overview.is_saved)
    }
}

/// What came of a message, besides the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Event {
    #[default]
    None,
    /// The worker has started. Its screen is of a made-up plan.
    Ready,
    Opened,
    Supplemented(usize),
    /// With the key of the earlier plan's ticks.
    Compared(String),
    Refused(String),
    /// The export travels beside the reply.
    Exported(Export),
}
