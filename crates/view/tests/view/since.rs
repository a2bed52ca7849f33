use plansift_core::Input;
use plansift_core::report::Since;
use plansift_view::protocol::{Action, Event, Facet, Item};

use crate::support::*;

fn earlier() -> Input {
    resized(&[
        ("a_b.left", 9),
        ("a_b.edited", 1),
        ("a_b.kept", 2),
        ("a_b.unread", 3),
    ])
}

fn now() -> Page {
    Page::open(resized(&[
        ("a_b.kept", 2),
        ("a_b.unread", 3),
        ("a_b.edited", 4),
        ("a_b.added", 5),
    ]))
}

#[test]
fn the_news_lead_and_can_be_filtered_for() {
    let mut page = now();
    page.act(Action::Select(0));
    page.0.compare(vec![earlier()]).unwrap();
    let news = page.screen().news.unwrap();
    assert_eq!(
        news.line,
        "Since the earlier plan: 1 new, 1 different, 2 as before, 1 gone"
    );
    assert_eq!(
        news.changed,
        [
            (Since::Different, 2, "a_b.edited".into()),
            (Since::New, 3, "a_b.added".into())
        ]
    );
    assert_eq!(news.gone, ["a_b.left"]);
    page.act(Action::Choose(Facet::Since, "new".into()));
    assert_eq!(page.listed(), ["a_b.added"]);
}

#[test]
fn only_what_is_the_same_keeps_its_tick() {
    let mut first = Page::open(earlier());
    let stored = first.act(Action::RestoreTicks(vec![0, 1, 2])).progress;
    let mut page = now();
    assert_eq!(
        page.0.compare(vec![earlier()]),
        Ok(Event::Compared(stored.key))
    );
    page.act(Action::InheritTicks(stored.ticked));
    assert_eq!(
        page.lines()[1..],
        ["a_b.kept ✓", "a_b.unread", "a_b.edited", "a_b.added"]
    );
}

#[test]
fn a_group_that_gains_a_member_is_neither_as_before_nor_ticked() {
    let members = [
        ("a_b.one", 1),
        ("a_b.two", 1),
        ("a_b.three", 1),
        ("a_b.four", 1),
    ];
    let mut page = Page::open(resized(&members));
    page.0.compare(vec![resized(&members[..3])]).unwrap();
    let screen = page.act(Action::InheritTicks(vec![0, 1, 2]));
    let Item::Resource {
        entry, is_ticked, ..
    } = &screen.list.items[1]
    else {
        panic!("the group is listed")
    };
    assert_eq!(
        (entry.since, *is_ticked),
        (Some(Since::Different), Some(false))
    );
}

#[test]
fn what_is_no_plan_is_refused_and_changes_nothing() {
    let mut page = now();
    let before = page.screen();
    let settings = Input::read_text("plansift.toml", String::new()).unwrap();
    assert!(page.0.compare(vec![settings]).is_err());
    assert_eq!(page.screen(), before);
}
