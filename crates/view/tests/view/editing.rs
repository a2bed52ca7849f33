use plansift_core::report::{Status, Verdict};
use plansift_view::protocol::Action;

use crate::support::*;

fn retagged() -> Page {
    let tags = |value: &str| json!({"tags": {"a, b": value, "owner": value}});
    Page::open(updates(&[(
        "azurerm_resource_group.it",
        tags("old"),
        tags("new"),
    )]))
}

#[test]
fn ignoring_rows_builds_one_list() {
    let mut page = retagged();
    page.act(Action::IgnoreRow(Some(page.row("a, b").index)));
    let screen = page.act(Action::IgnoreRow(Some(page.row("owner").index)));
    assert_eq!(screen.editor.text, r#"[tags["a, b"], tags["owner"]]"#);
    assert_eq!(screen.head.unwrap().resource.verdict, Verdict::Ignored);
}

#[test]
fn ending_the_what_if_brings_the_plan_back() {
    let mut page = retagged();
    page.act(Action::TypeRules("[tags]".into()));
    assert_eq!(page.row("owner").status, Status::Ignored);
    let screen = page.act(Action::ResetRules);
    assert_eq!(
        (page.row("owner").status, &*screen.editor.text),
        (Status::Changed, "")
    );
}

#[test]
fn a_refused_list_comes_with_its_mend() {
    let screen = retagged().act(Action::TypeRules("[tgas]".into()));
    assert_eq!(
        screen.editor.refusal.unwrap().mended.as_deref(),
        Some("[tags]")
    );
}
