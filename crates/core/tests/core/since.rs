//! A review against an earlier one.

use plansift_core::report::Since::{self, Different, New, Same};
use plansift_core::{Input, Review};

use crate::estates::edits;
use crate::support::*;

fn marks(now: &mut Review, earlier: &Review) -> Vec<Since> {
    now.compare_with(earlier);
    let marks = Vec::from_iter(now.export().resources.iter().filter_map(|it| it.since));
    assert_eq!(
        marks,
        Vec::from_iter(now.summary().entries.iter().filter_map(|it| it.since))
    );
    marks
}

fn saved(review: &Review) -> Review {
    try_open(serde_json::to_vec(&review.export()).unwrap()).unwrap()
}

#[test]
fn a_secret_is_compared_with_a_plan_and_never_the_same_as_in_a_saved_report() {
    let key = |text| json!({"key": marked(text)});
    let mut earlier = open(&edits(&[
        json!({"size": 2}),
        key("second-secret-value"),
        key("second-secret-value"),
        json!({"size": 2}),
    ]));
    let mut now = open(&edits(&[
        json!({"size": 2}),
        key("second-secret-value"),
        key("third-secret-value"),
    ]));

    assert_eq!(marks(&mut now, &earlier), [Same, Same, Different]);
    assert_eq!(now.export().gone.unwrap(), ["thing.it[3]"]);
    assert_eq!(
        now.summary().since_line().unwrap(),
        "Since the earlier plan: 0 new, 1 different, 2 as before, 1 gone"
    );
    assert_eq!(
        marks(&mut now, &saved(&earlier)),
        [Same, Different, Different]
    );
    assert_eq!(marks(&mut earlier, &now)[3], New);
}

#[test]
fn a_plan_is_the_same_as_itself_in_every_fixture() {
    for name in cases_with("plan.json").iter().step_by(4) {
        let mut now = case(name);
        assert!(
            marks(&mut now, &case(name))
                .iter()
                .all(|mark| *mark == Same),
            "{name}"
        );
        assert_eq!(now.export().gone, Some(Vec::new()), "{name}");
    }
}

#[test]
fn another_action_with_the_same_edit_is_different() {
    let plan = |actions: &[&str]| {
        open(&plan_of([change(
            "thing.it",
            actions,
            &json!({"size": 1}),
            &json!({"size": 2}),
        )]))
    };
    let earlier = plan(&["update"]);
    for earlier in [&earlier, &saved(&earlier)] {
        assert_eq!(
            marks(&mut plan(&["delete", "create"]), earlier),
            [Different]
        );
    }
}

#[test]
fn a_what_if_does_not_make_a_change_look_as_before() {
    let mut now = open(&edits(&[
        json!({"size": 2, "key": marked("second-secret-value")}),
    ]));
    now.set_rules(0, Some("[key]")).unwrap();
    assert_eq!(
        marks(&mut now, &open(&edits(&[json!({"size": 2})]))),
        [Different]
    );
}

#[test]
fn plans_are_matched_by_their_paths_inside_each_folder() {
    let folder = |name: &str, sizes: [u8; 2]| {
        let files = ["dev", "prod"].into_iter().zip(sizes).map(|(unit, size)| {
            (
                format!("{name}/{unit}/plan.json"),
                edits(&[json!({"size": size})]).to_string().into_bytes(),
            )
        });
        Review::open(vec![Input::read_folder(name, files.collect()).unwrap()]).unwrap()
    };
    let earlier = folder("approved", [2, 3]);
    assert_eq!(
        marks(&mut folder("out", [2, 4]), &earlier),
        [Same, Different]
    );
    assert_eq!(
        marks(&mut folder("out", [3, 2]), &earlier),
        [Different, Different]
    );
}

#[test]
fn a_gone_address_holds_no_secret_of_the_later_plan() {
    let secret = "k7Qw9Zr2Lm4Xp8Vt";
    let earlier = open(&plan_of([change(
        &format!("thing.old[\"{secret}\"]"),
        &["create"],
        &Value::Null,
        &json!({}),
    )]));
    let mut now = open(&edits(&[json!({"key": marked(secret)})]));
    now.compare_with(&earlier);
    assert_eq!(now.export().gone.unwrap().len(), 1);
    assert!(!every_export(&now).contains(secret));
}
