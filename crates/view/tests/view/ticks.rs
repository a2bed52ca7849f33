use plansift_view::protocol::{Action, Facet};

use crate::support::*;

fn a_group_and_two_others() -> Page {
    Page::open(resized(&[
        ("a_b.one", 1),
        ("a_b.two", 1),
        ("a_b.three", 1),
        ("a_b.odd", 2),
        ("c_d.last", 3),
    ]))
}

fn progress(page: &Page) -> (usize, usize) {
    let progress = page.screen().progress;
    (progress.done, progress.total)
}

#[test]
fn a_group_is_ticked_and_counted_as_one() {
    let mut page = a_group_and_two_others();
    page.act(Action::Tick(Some(1)));
    assert_eq!(page.lines()[1..], ["a_b.one ×3 ✓", "a_b.odd", "c_d.last"]);
    assert_eq!(progress(&page), (1, 3));
    page.act(Action::Select(2));
    page.act(Action::Tick(None));
    assert_eq!(progress(&page), (0, 3));
}

#[test]
fn the_next_to_review_goes_round_and_ends_on_the_overview() {
    let mut page = a_group_and_two_others();
    page.act(Action::Select(3));
    let mut visited = Vec::new();
    while page.act(Action::NextOpen).story.is_none() {
        visited.push(page.address());
        page.act(Action::Tick(None));
    }
    assert_eq!(visited, ["c_d.last", "a_b.one", "a_b.odd"]);
    assert_eq!(progress(&page), (3, 3));
}

#[test]
fn the_next_to_review_keeps_to_the_filters_and_opens_folds() {
    let mut page = a_group_and_two_others();
    page.act(Action::Choose(Facet::Type, "c_d".into()));
    page.act(Action::ByModule(true));
    page.act(Action::ToggleModule(vec![String::new()]));
    page.act(Action::NextOpen);
    assert_eq!(
        (page.address(), page.listed()),
        ("c_d.last".into(), vec!["c_d.last".into()])
    );
}

#[test]
fn stored_ticks_come_back_and_strange_ones_do_no_harm() {
    let mut page = a_group_and_two_others();
    let stored = page.act(Action::Tick(Some(0))).progress;
    let mut again = a_group_and_two_others();
    let restored = again.act(Action::RestoreTicks(
        [stored.ticked.clone(), vec![99]].concat(),
    ));
    assert_eq!(restored.progress, stored);
    assert_ne!(
        Page::open(resized(&[("a_b.one", 2)])).screen().progress.key,
        stored.key
    );
}

#[test]
fn a_group_with_a_member_that_is_not_ticked_is_open() {
    let mut page = a_group_and_two_others();
    page.act(Action::RestoreTicks(vec![0, 1]));
    assert_eq!(progress(&page), (0, 3));
}
