//! A danger that many resources share buries no other, in any format.

use plansift_core::report::Report;

use crate::support::*;

fn opening(address: &str, port: u16) -> Value {
    let rule = json!({"from_port": port, "to_port": port, "protocol": "tcp", "cidr_blocks": ["0.0.0.0/0"]});
    let (before, after) = (json!({"ingress": []}), json!({"ingress": [rule]}));
    change(address, &["update"], &before, &after)
}

/// That many groups are opened to SSH, and after them one to RDP.
fn opened(groups: usize) -> Report {
    let ssh = (0..groups).map(|it| opening(&format!("aws_security_group.web[{it}]"), 22));
    let rdp = opening("aws_security_group.windows", 3389);
    open(&plan_of(ssh.chain([rdp]))).export()
}

fn lines_starting<'t>(text: &'t str, start: &str) -> Vec<&'t str> {
    text.lines().filter(|it| it.starts_with(start)).collect()
}

#[test]
fn markdown_tells_ten_resources_apart_and_eleven_together() {
    let (apart, together) = (opened(10).to_markdown(), opened(11).to_markdown());
    assert_eq!(lines_starting(&apart, "- **").len(), 11);
    let findings = lines_starting(&together, "- **");
    assert_eq!(findings.len(), 2);
    assert!(findings[0].contains("`aws_security_group.web[0]` and 10 more:"));
    let others = lines_starting(&together, "  - Also in").concat();
    assert!((1..11).all(|it| others.contains(&format!("web[{it}]"))));
}

#[test]
fn the_shortest_comment_still_names_the_other_danger() {
    let markdown = opened(400).to_markdown_within(4_000);
    let findings = lines_starting(&markdown, "- **");
    assert!(markdown.len() <= 4_000);
    assert!(findings[0].contains("and 399 more"), "{markdown}");
    assert!(findings[1].contains("3389"), "{markdown}");
}

#[test]
fn the_last_lines_in_a_terminal_hold_the_verdict_and_both_dangers() {
    let text = opened(400).to_text(false);
    let end = Vec::from_iter(text.lines().rev().take(10)).concat();
    for part in ["401 could hurt", "! 400 resources", "and 397 more", "3389"] {
        assert!(end.contains(part), "{part} in {end}");
    }
}

#[test]
fn html_folds_the_addresses_under_one_line() {
    let html = opened(11).to_html();
    let (_, hurts) = html.split_once("Could hurt").unwrap();
    let (hurts, _) = hurts.split_once("</section>").unwrap();
    assert_eq!(hurts.matches("port 22").count(), 1, "{hurts}");
    assert_eq!(hurts.matches("aws_security_group.web[").count(), 11);
    assert!(hurts.contains("<details><summary>Addresses"));
}

#[test]
fn objects_that_share_an_address_each_count() {
    let deposed = (0..11).map(|number| {
        let instance = json!({"identifier": "orders", "skip_final_snapshot": true});
        let delete = change("aws_db_instance.main", &["delete"], &instance, &Value::Null);
        with(delete, json!({"deposed": format!("{number:08}")}))
    });
    let markdown = open(&plan_of(deposed)).export().to_markdown();
    assert!(markdown.contains("and 10 more:"), "{markdown}");
}
