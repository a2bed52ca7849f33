//! What the page and the worker say to each other.

mod editor;
mod traffic;

use std::ops::Range;

use plansift_core::Sides;
use plansift_core::report::overview::{PlanTotals, Point, Topic};
use plansift_core::report::{BlockRef, Entry, Finding, Resource, Status};
use serde::{Deserialize, Serialize};

pub use editor::*;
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    By(isize),
    In,
    Out,
    NextChange,
    PreviousChange,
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
    ByModule(bool),
    Tick,
    NextOpen,
    RestoreTicks(Vec<usize>),
    /// To a place in the browser's history.
    Return(usize, Tab),
    Show(Tab),
    Search(String),
    ToggleQuiet,
    ListInView(Range<usize>),
    RowsInView(Range<usize>),
    Activate(Option<usize>),
    Move(Move),
    ExpandAll(bool),
    Follow(BlockRef),
    CloseDetail,
    AsPrinted(bool),
    ShowUnchanged(bool),
    Reveal(bool),
    TypeRules(String),
    UseRules {
        list: String,
        placeholders: bool,
    },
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    Heading {
        title: String,
        count: usize,
        open: Option<bool>,
    },
    Resource {
        index: usize,
        entry: Box<Entry>,
        names_plan: bool,
        /// More than one for a group.
        stands_for: usize,
        is_ticked: bool,
    },
}

/// A piece of a value, which may be where it differs from the other side.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub differs: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub value: Vec<Span>,
    /// The value is a word for one, such as "(sensitive)".
    pub is_placeholder: bool,
    pub link: Option<BlockRef>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RowKind {
    /// A top-level block type or map, across both sides.
    Section,
    Block,
    #[default]
    Value,
    /// A line of a text, or an element of a list.
    Unnamed,
    /// Stands for several siblings.
    Fold,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row {
    pub index: usize,
    pub depth: usize,
    pub kind: RowKind,
    pub status: Status,
    pub sign: String,
    pub name: String,
    pub open: Option<bool>,
    pub cells: Sides<Option<Cell>>,
    pub counts: Vec<(Status, usize)>,
    pub why: String,
    /// The rule that would ignore it.
    pub rule: Option<String>,
}

/// One row in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub path: String,
    pub status: Status,
    pub remarks: Vec<String>,
    pub values: Sides<Option<Vec<Span>>>,
    pub to_copy: Sides<Option<String>>,
    pub rule: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// Counts the reviews opened so far.
    pub number: usize,
    pub source: String,
    pub headline: String,
    pub notices: Vec<Finding>,
    pub is_saved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Facet {
    Action,
    Verdict,
    Danger,
    Type,
    Module,
}

impl Facet {
    pub fn name(self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::Verdict => "verdict",
            Self::Danger => "danger",
            Self::Type => "type",
            Self::Module => "module",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FacetChoices {
    pub facet: Facet,
    pub values: Vec<String>,
    pub chosen: Option<String>,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// A hash that stands for the open plans.
    pub key: String,
    pub ticked: Vec<usize>,
    pub total: usize,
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
    /// Shown while no resource is selected.
    pub story: Option<Story>,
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
    /// Grows when the cursor should be brought into view.
    pub jumps: usize,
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
    Refused(String),
    /// The export travels beside the reply.
    Exported(Export),
}
