//! One open review: which resource is selected, and how it is shown.

use plansift_core::report::Verdict;
use plansift_core::report::overview::has_overview;
use plansift_core::{Error, Input, Review};

use crate::editor::Drafts;
use crate::list::List;
use crate::places::{Place, Places, Step};
use crate::protocol::{Action, Move, Options, Screen, Tab};
use crate::selection::Selection;
use crate::ticks::Ticks;
use crate::{overview, since, story};

pub struct Session {
    pub review: Review,
    number: usize,
    options: Options,
    list: List,
    selection: Option<Selection>,
    drafts: Drafts,
    ticks: Ticks,
    /// The numbers, in the earlier plan and in this one, of the changes that keep their ticks.
    heirs: Vec<(usize, usize)>,
    places: Places,
    jumps: usize,
    /// The cursor has not jumped since the reader returned to this place.
    has_returned: bool,
}

impl Session {
    pub fn new(review: Review, number: usize) -> Self {
        let list = List::new(review.summary());
        let mut session = Self {
            ticks: Ticks::new(&review),
            review,
            number,
            options: Options::default(),
            list,
            selection: None,
            drafts: Drafts::default(),
            heirs: Vec::new(),
            places: Places::default(),
            jumps: 0,
            has_returned: false,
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
        self.ticks.regroup(self.review.summary());
        self.list.read_addresses(self.review.summary());
        self.find_matches();
        self.refresh();
        self.drafts.revise();
        Ok(())
    }

    pub fn compare_with(&mut self, earlier: &Review) {
        self.review.compare_with(earlier);
        self.heirs = since::heirs(&self.review, earlier);
        self.refresh();
        self.apply(Action::ShowStory);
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

    fn place(&self) -> Place {
        Place {
            options: self.options.clone(),
            bookmark: self.selection.as_ref().map(Selection::bookmark),
        }
    }

    pub fn apply(&mut self, action: Action) {
        let from = self.place();
        if let Action::Return(number) = action {
            if let Some(place) = self.places.return_to(number, from) {
                self.restore(place);
            }
            return;
        }
        let step = Step::of(&action);
        self.perform(action);
        self.places.follow(step, from, &self.place());
    }

    /// A secret that was revealed there is not revealed again.
    fn restore(&mut self, Place { options, bookmark }: Place) {
        let is_other_query = options.query != self.options.query;
        self.options = Options {
            reveal: false,
            ..options
        };
        if is_other_query {
            self.find_matches();
        }
        self.selection = None;
        if let Some(bookmark) = bookmark {
            self.select(bookmark.index);
            if let Some(selection) = &mut self.selection {
                selection.restore(bookmark, &self.review, &self.options);
            }
        }
        self.has_returned = true;
    }

    fn jump(&mut self) {
        self.jumps += 1;
        self.has_returned = false;
    }

    fn perform(&mut self, action: Action) {
        let selected = self.selection.as_ref().map(Selection::index);
        match action {
            Action::Select(index) => self.select(index),
            Action::Visit(index, block) => {
                self.select(index);
                if let Some(block) = block {
                    self.perform(Action::Follow(block));
                }
            }
            Action::ShowStory => self.show_story(),
            Action::Choose(facet, value) => self.list.choose(facet, value, self.review.summary()),
            Action::ByModule(on) => {
                self.list.by_module = on;
                self.list.arrange(self.review.summary());
            }
            Action::ClearFilters => self.list.clear_filters(self.review.summary()),
            Action::ToggleModule(path) => self.list.toggle_module(path, self.review.summary()),
            Action::Tick(index) => {
                if let Some(index) = index.or(selected) {
                    self.ticks.toggle(index);
                }
            }
            Action::RestoreTicks(ticked) => self.ticks.add(ticked),
            Action::InheritTicks(ticked) => {
                let ticked = foldhash::HashSet::from_iter(ticked);
                let heirs = self
                    .heirs
                    .iter()
                    .filter(|(earlier, _)| ticked.contains(earlier));
                self.ticks.add(heirs.map(|&(_, index)| index).collect());
            }
            Action::NextOpen => self.next_open(selected),
            Action::SelectNeighbour(step) => {
                if let Some(index) = self.list.neighbour(selected, step) {
                    self.select(index);
                }
            }
            Action::Search(query) => self.search(query),
            Action::ToggleQuiet => self.list.toggle_quiet(self.review.summary()),
            Action::ListInView(range) => self.list.in_view = range,
            Action::Show(tab) => self.set(|options| options.tab = tab),
            Action::AsPrinted(on) => self.set(|options| options.as_printed = on),
            Action::ShowUnchanged(on) => self.set(|options| options.show_unchanged = on),
            Action::Reveal(on) => {
                if on {
                    self.search(String::new());
                }
                self.set(|options| options.reveal = on);
            }
            Action::EndWhatIfs => self.end_what_ifs(),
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
                self.jump();
            }
            Action::Move(movement) => self.move_cursor(movement),
            Action::ChooseFile(name) => {
                if self.review.choose_file(&name).is_ok() {
                    let _ = self.supplement(Vec::new());
                }
            }
            Action::TypeRules(_)
            | Action::MendRules
            | Action::UseRules { .. }
            | Action::AssumePlaceholders(_)
            | Action::ResetRules
            | Action::IgnoreRow(_) => {
                let Some(selection) = self.selection.as_mut().filter(|_| !self.review.is_saved())
                else {
                    return;
                };
                let is_accepted = self.drafts.edit(action, selection, &mut self.review);
                self.refresh();
                // Only the editor says why nothing is ignored.
                if !is_accepted {
                    self.set(|options| options.tab = Tab::Ignore);
                }
            }
            other => {
                if let Some(selection) = &mut self.selection {
                    selection.apply(&other, &self.review, &self.options);
                }
            }
        }
    }

    fn end_what_ifs(&mut self) {
        for index in overview::what_ifs(self.review.summary()) {
            if let Some(mut selection) =
                Selection::new(&self.review, index, &mut Options::default())
            {
                self.drafts
                    .edit(Action::ResetRules, &mut selection, &mut self.review);
            }
        }
        self.refresh();
    }

    /// Goes round the list, and to the overview when all of it is ticked.
    fn next_open(&mut self, selected: Option<usize>) {
        let is_open = |index| self.ticks.is_open(index);
        let is_next = |index| is_open(index) && !self.is_repeat(index, selected);
        let next = self.list.seek(selected, 1, &is_next);
        match next.or_else(|| self.list.seek(None, 1, &is_open)) {
            Some(index) => self.select(index),
            None => self.show_story(),
        }
    }

    /// Whether the list gives it no line of its own, or the same line as the selected resource.
    fn is_repeat(&self, index: usize, selected: Option<usize>) -> bool {
        self.list.listed_as(index).is_some_and(|first| {
            first != index || selected.and_then(|it| self.list.listed_as(it)) == Some(first)
        })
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

    fn find_matches(&mut self) {
        let query = &self.options.query;
        let matches = (!query.trim().is_empty()).then(|| self.review.search(query));
        self.list.keep_only(matches, self.review.summary());
    }

    /// Searching masks values again, so that it cannot find a secret.
    fn search(&mut self, query: String) {
        if query == self.options.query {
            return;
        }
        self.set(|options| (options.query, options.reveal) = (query, false));
        self.find_matches();
        if let Some(selection) = self
            .selection
            .as_ref()
            .filter(|_| self.options.query.is_empty())
        {
            self.list.include(selection.index(), self.review.summary());
        }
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
        self.jump();
        let step = match movement {
            Move::NextChange => Some(1),
            Move::PreviousChange => Some(-1),
            _ => None,
        };
        if step.is_some() && self.options.tab == Tab::Routes {
            self.set(|options| options.tab = Tab::Blocks);
        }
        if !self.move_within(movement)
            && let Some(index) = step.and_then(|step| self.next_with_changes(step))
        {
            self.select(index);
            self.move_within(movement);
        }
    }

    fn move_within(&mut self, movement: Move) -> bool {
        let selection = self.selection.as_mut();
        selection.is_some_and(|selection| selection.move_cursor(movement, &self.options))
    }

    /// The members of a group share their edit, but not their drift.
    fn next_with_changes(&self, step: isize) -> Option<usize> {
        let selected = self.selection.as_ref().map(Selection::index);
        let entries = &self.review.summary().entries;
        self.list
            .seek(selected, step, &|index| match self.options.tab {
                Tab::Drift => entries[index].drifted,
                _ => entries[index].verdict <= Verdict::Unknown && !self.is_repeat(index, selected),
            })
    }

    pub fn screen(&self) -> Screen {
        let mut screen = Screen {
            overview: Some(overview::of(
                &self.review,
                self.number,
                self.selection.is_some(),
            )),
            options: self.options.clone(),
            list: self.list.window(self.review.summary(), &self.ticks),
            choices: self.list.choices.clone(),
            by_module: self.list.by_module,
            progress: self.ticks.progress(),
            jump: (!self.has_returned).then_some(self.jumps),
            place: self.places.current,
            returns: self.places.returns,
            ..Screen::default()
        };
        if let Some(selection) = &self.selection {
            selection.draw(&mut screen, &self.options, !self.review.is_saved());
            screen.listed_at = self.list.position(selection.index());
            screen.listed_as = self.list.listed_as(selection.index());
            screen.editor = self.drafts.editor(selection, &self.review);
            let index = selection.index();
            screen.is_ticked = self.ticks.state(index);
            screen.group = story::group_of(self.review.summary(), index);
        } else if has_overview(self.review.summary()) {
            screen.story = Some(story::of(self.review.summary()));
        }
        if self.selection.is_none() || !has_overview(self.review.summary()) {
            screen.news = since::news(self.review.summary());
        }
        screen
    }
}
