//! A team's `plansift.toml`.

use plansift_core::report::{Verdict, gate};
use plansift_core::{Input, Review};

use crate::support::*;

fn settings(text: &str) -> Input {
    Input::read("plansift.toml", text.into()).unwrap()
}

fn open_with(plan: &Value, text: &str) -> Review {
    let plan = Input::read("plan.json", plan.to_string().into()).unwrap();
    Review::open(vec![plan, settings(text)]).unwrap()
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    for (text, line, cause) in [
        ("\nfail_on = []", 2, "fail_on"),
        (
            "fail-on = [\n\"error\",\n\"dataloss\"]",
            3,
            "nearest is `data-loss`",
        ),
        ("[mask]\nname = []", 2, "name"),
        ("[mask]\npatterns = [\"^acme_[0-9]+\"]", 2, "plain text"),
        (
            "[[accept]]\naddress = \"*\"\ncode = \"data-loss\"",
            1,
            "reason",
        ),
        (
            "[[accept]]\naddress = \"*\"\ncode = \"data-loss\"\nreason = \" \"",
            4,
            "needs a reason",
        ),
        (
            "[[accept]]\naddress = \"*\"\ncode = \"error\"\nreason = \"all\"",
            3,
            "no finding code",
        ),
        ("[types.acme_db]\nstatefull = true", 2, "statefull"),
        ("fail-on = [", 1, ""),
    ] {
        let error = Input::read("plansift.toml", text.into())
            .err()
            .expect(text)
            .to_string();
        assert!(
            error.contains("plansift.toml")
                && error.contains(&format!("Line {line}"))
                && error.contains(cause),
            "{error}"
        );
    }
}

fn deleted(addresses: &[&str]) -> Value {
    plan_of(
        addresses
            .iter()
            .map(|address| change(address, &["delete"], &json!({"name": "it"}), &Value::Null)),
    )
}

#[test]
fn an_accepted_finding_is_shown_with_its_reason_and_passes_the_gate() {
    let plan = deleted(&["aws_sqs_queue.scratch[0]", "aws_sqs_queue.orders"]);
    let review = open_with(
        &plan,
        "[[accept]]\naddress = 'aws_sqs_queue.scratch[*]'\ncode = 'data-loss'\nreason = 'Refilled nightly'",
    );
    let report = review.export();
    let reasons = report
        .resources
        .iter()
        .map(|it| it.findings[0].accepted.as_deref());
    assert_eq!(Vec::from_iter(reasons), [Some("Refilled nightly"), None]);
    for word in ["data-loss", "warning"] {
        let trips = gate::trips(&report, &[word.to_owned()]);
        assert!(trips.len() == 1 && trips[0].contains("orders"), "{trips:?}");
    }
    assert_eq!(gate::trips(&report, &["delete".to_owned()]).len(), 2);
    for text in [
        report.to_text(false),
        report.to_markdown(),
        report.to_html(),
    ] {
        assert!(
            text.contains("Refilled nightly") && text.contains("plansift.toml"),
            "{text}"
        );
    }
}

#[test]
fn an_errored_plan_cannot_be_accepted_past_the_gate() {
    let plan = with(plan_of([]), json!({"errored": true}));
    let report = open_with(
        &plan,
        "[[accept]]\naddress = '*'\ncode = 'plan-errored'\nreason = 'No'",
    )
    .export();
    assert!(!gate::trips(&report, &["forget".to_owned()]).is_empty());
}

#[test]
fn a_team_masks_more_with_its_copies_and_its_patterns_are_not_printed() {
    let after = json!({"licence": "k7Qw9Zr2Lm4Xp8Vt", "note": "use k7Qw9Zr2Lm4Xp8Vt", "motto": "acme_live_12345"});
    let plan = update("thing", &json!({}), &after);
    let secrets = ["k7Qw9Zr2Lm4Xp8Vt", "acme_live_"];
    let text = "[mask]\nnames = ['Licen?e']\npatterns = ['acme_live_*']";
    let mut later = open(&plan);
    assert!(secrets.iter().all(|it| every_export(&later).contains(it)));
    later.supplement(vec![settings(text)]).unwrap();
    for review in [open_with(&plan, text), later] {
        for secret in secrets {
            assert!(
                !every_export(&review).contains(secret) && review.search(secret).is_empty(),
                "{secret}"
            );
        }
    }
}

#[test]
fn a_key_to_show_never_overrides_a_mark_a_schema_or_a_shape() {
    let after = json!({
        "password": "by-the-schema", "colour": marked("by-the-plan"),
        "tags": {"token": "only-by-its-name", "url": "https://me:by-its-shape@example.com"},
    });
    let output = every_export(&open_with(
        &update("aws_db_instance", &json!({}), &after),
        "[mask]\nshow = ['*']",
    ));
    assert!(output.contains("only-by-its-name"));
    for secret in ["by-the-schema", "by-the-plan", "by-its-shape"] {
        assert!(!output.contains(secret), "{secret}");
    }
}

#[test]
fn a_team_describes_its_own_types_and_not_the_built_in_ones() {
    let text = "[types.'*']\nkeys = { rule = 'code' }\nunordered = ['zones', 'rule', 'command']";
    let rules = |codes: [&str; 2]| codes.map(|code| json!({"code": code}));
    let plan = update(
        "acme_firewall",
        &json!({"zones": ["a", "b"], "rule": rules(["x", "y"])}),
        &json!({"zones": ["b", "a"], "rule": rules(["y", "x"])}),
    );
    assert_eq!(first(&plan).verdict, Verdict::Real);
    assert_eq!(
        open_with(&plan, text).resource(0).unwrap().verdict,
        Verdict::Spurious
    );

    let known = update(
        "aws_cloudfront_distribution",
        &json!({"command": ["a", "b"]}),
        &json!({"command": ["b", "a"]}),
    );
    assert_eq!(
        open_with(&known, text).resource(0).unwrap().verdict,
        Verdict::Real
    );
}

#[test]
fn deleting_a_teams_stateful_type_loses_data() {
    let review = open_with(
        &deleted(&["acme_db.it", "acme_dns.it"]),
        "[types.'acme_db*']\nstateful = true",
    );
    assert_eq!(
        findings(&review.resource(0).unwrap()),
        ["warning data-loss"]
    );
    assert_eq!(findings(&review.resource(1).unwrap()), [""; 0]);
}
