//! One open review: which resource is selected, and how it is shown.

use plansift_core::report::{Finding, Verdict};
use plansift_core::{Error, Input, Review};

use crate::editor::Drafts;
use crate::list::List;
use crate::protocol::{Action, Move, Options, Overview, Screen, Tab};
use crate::selection::Selection;
use crate::story;
use crate::ticks::Ticks;
use plansift_core::report::Severity;
use plansift_core::report::overview::has_overview;
const MOST_NOTICES: usize = 20;

pub struct Session {
    pub review: Review,
    number: usize,
    options: Options,
    list: List,
    selection: Option<Selection>,
    drafts: Drafts,
    ticks: Ticks,
    jumps: usize,
}

impl Session {
    pub fn new(review: Review, number: usize) -> Self {
        let list = List::new(review.summary());
        let mut session = Self {
            ticks: Ticks::new(review.summary(), review.fingerprint()),
            review,
            number,
            options: Options::default(),
            list,
            selection: None,
            drafts: Drafts::default(),
            jumps: 0,
        };
        if has_overview(session.review.summary()) {
            return session;
        }
        let entries = &session.review.summary().entries;
        let order = session.review.summary().by_attention();
        if let Some(&first) = order
            .iter()
            .find(|&&index| entries[index].errors > 0)
            .or(order.first())
        {
            session.select(first);
        }
        session
    }

    pub fn supplement(&mut self, inputs: Vec<Input>) -> Result<(), Error> {
        self.review.supplement(inputs)?;
        self.ticks = Ticks::new(self.review.summary(), self.review.fingerprint());
        self.refresh();
        self.drafts.revise();
        Ok(())
    }

    fn select(&mut self, index: usize) {
        if self
            .selection
            .as_ref()
            .is_some_and(|selection| selection.index() == index)
        {
            return;
        }
        self.options.reveal = false;
        let Some(selection) = Selection::new(&self.review, index, &mut self.options) else {
            return;
        };
        self.selection = Some(selection);
        self.list.include(index, self.review.summary());
        self.drafts.revise();
    }

    /// After rules or files have changed what the review says.
    fn refresh(&mut self) {
        self.list.arrange(self.review.summary());
        if let Some(selection) = &mut self.selection {
            selection.reload(&self.review, &self.options);
        }
    }

    pub fn apply(&mut self, action: Action) {
        let selected = self.selection.as_ref().map(Selection::index);
        match action {
            Action::Select(index) => self.select(index),
            Action::Visit(index, block) => {
                self.select(index);
                if let Some(block) = block {
                    self.apply(Action::Follow(block));
                }
            }
            Action::ShowStory => self.show_story(),
            Action::Choose(facet, value) => self.list.choose(facet, value, self.review.summary()),
            Action::ByModule(on) => {
                self.list.by_module = on;
                self.list.arrange(self.review.summary());
            }
            Action::Tick => {
                if let Some(index) = selected {
                    self.ticks.toggle(index);
                }
            }
            Action::RestoreTicks(ticked) => self.ticks.restore(ticked),
            Action::NextOpen => match self.list.next_open(selected, &self.ticks) {
                Some(index) => self.select(index),
                None => self.show_story(),
            },
            Action::SelectNeighbour(step) => {
                if let Some(index) = self.list.neighbour(selected, step) {
                    self.select(index);
                }
            }
            Action::Return(index, tab) => {
                self.select(index);
                self.set(|options| options.tab = tab);
            }
            Action::Search(query) => self.search(query),
            Action::ToggleQuiet => self.list.toggle_quiet(self.review.summary()),
            Action::ListInView(range) => self.list.in_view = range,
            Action::Show(tab) => self.set(|options| options.tab = tab),
            Action::AsPrinted(on) => self.set(|options| options.as_printed = on),
            Action::ShowUnchanged(on) => self.set(|options| options.show_unchanged = on),
            Action::Reveal(on) => {
                self.search(String::new());
                self.set(|options| options.reveal = on);
            }
            Action::Follow(block) => {
                self.search(String::new());
                self.set(|options| {
                    options.tab = if options.tab == Tab::Ignore {
                        Tab::Ignore
                    } else {
                        Tab::Blocks
                    }
                });
                if let Some(selection) = &mut self.selection {
                    selection.go_to(&block, &self.options);
                }
                self.jumps += 1;
            }
            Action::Move(movement) => self.move_cursor(movement),
            Action::TypeRules(_)
            | Action::UseRules { .. }
            | Action::AssumePlaceholders(_)
            | Action::ResetRules
            | Action::IgnoreRow(_) => {
                let Some(selection) = self.selection.as_mut().filter(|_| !self.review.is_saved())
                else {
                    return;
                };
                if self.drafts.edit(action, selection, &mut self.review) {
                    self.refresh();
                }
            }
            other => {
                if let Some(selection) = &mut self.selection {
                    selection.apply(&other, &self.review, &self.options);
                }
            }
        }
    }

    fn show_story(&mut self) {
        if has_overview(self.review.summary()) {
            self.selection = None;
            (self.options.tab, self.options.reveal) = (Tab::Blocks, false);
        }
    }

    fn set(&mut self, change: impl FnOnce(&mut Options)) {
        let earlier = self.options.clone();
        change(&mut self.options);
        if let Some(selection) = self.selection.as_mut().filter(|_| earlier != self.options) {
            selection.adapt(&self.review, &mut self.options, &earlier);
        }
    }

    /// Searching masks values again, so that it cannot find a secret.
    fn search(&mut self, query: String) {
        if query == self.options.query {
            return;
        }
        let matches = (!query.trim().is_empty()).then(|| self.review.search(&query));
        self.list.filter(matches, self.review.summary());
        self.set(|options| (options.query, options.reveal) = (query, false));
        let is_listed = self
            .selection
            .as_ref()
            .is_some_and(|selection| self.list.position(selection.index()).is_some());
        if let Some(first) = self
            .list
            .neighbour(None, 1)
            .filter(|_| !is_listed && !self.options.query.is_empty())
        {
            self.select(first);
        }
    }

    /// Past a resource's last change comes the next resource that has one.
    fn move_cursor(&mut self, movement: Move) {
        self.jumps += 1;
        if self.selection.is_none()
            && movement == Move::NextChange
            && let Some(first) = self.list.neighbour(None, 1)
        {
            self.select(first);
        }
        if matches!(movement, Move::NextChange | Move::PreviousChange)
            && self.options.tab == Tab::Routes
        {
            self.set(|options| options.tab = Tab::Blocks);
        }
        let Some(selection) = &mut self.selection else {
            return;
        };
        let step = match movement {
            _ if selection.move_cursor(movement, &self.options) => return,
            Move::NextChange => 1,
            Move::PreviousChange => -1,
            _ => return,
        };
        let neighbour = self.list.neighbour(Some(selection.index()), step);
        if let Some(index) = neighbour
            .filter(|&index| self.review.summary().entries[index].verdict <= Verdict::Unknown)
        {
            self.select(index);
            if let Some(selection) = &mut self.selection {
                selection.move_cursor(movement, &self.options);
            }
        }
    }

    fn overview(&self) -> Overview {
        let summary = self.review.summary();
        let source = match &summary.plans[..] {
            [plan] => match &plan.terraform_version {
                Some(version) => format!("{} · Terraform {version}", plan.name),
                None => plan.name.clone(),
            },
            plans => format!("{} plans", plans.len()),
        };
        let named = |plan: &str, finding: &Finding| {
            let mut finding = finding.clone();
            if summary.plans.len() > 1 {
                finding.message = format!("`{}`: {}", plan.replace('`', "'"), finding.message);
            }
            finding
        };
        // Beside an overview, which has them all, a resource repeats only the grave ones.
        let is_brief = self.selection.is_some() && has_overview(summary);
        let mut notices: Vec<Finding> = summary
            .plans
            .iter()
            .flat_map(|plan| plan.findings.iter().map(|it| named(&plan.name, it)))
            .collect();
        notices.retain(|notice| !is_brief || notice.severity != Severity::Info);
        notices.sort_by_key(|notice| notice.severity);
        notices.truncate(MOST_NOTICES);
        Overview {
            number: self.number,
            source,
            headline: summary.headline(),
            notices,
            is_saved: self.review.is_saved(),
        }
    }

    pub fn screen(&self) -> Screen {
        let mut screen = Screen {
            overview: Some(self.overview()),
            options: self.options.clone(),
            list: self.list.window(self.review.summary(), &self.ticks),
            choices: self.list.choices.clone(),
            by_module: self.list.by_module,
            progress: self.ticks.progress(),
            jumps: self.jumps,
            ..Screen::default()
        };
        if let Some(selection) = &self.selection {
            selection.draw(&mut screen, &self.options, !self.review.is_saved());
            screen.listed_at = self.list.position(selection.index());
            screen.editor = self.drafts.editor(selection);
            let index = selection.index();
            screen.is_ticked = self.ticks.unit(index).map(|_| self.ticks.is_ticked(index));
            screen.group = story::group_of(self.review.summary(), index);
        } else if has_overview(self.review.summary()) {
            screen.story = Some(story::of(self.review.summary()));
        }
        screen
    }
}
