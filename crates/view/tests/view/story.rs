use plansift_core::Input;
use plansift_core::report::overview::{Point, Topic};

use crate::support::*;

/// That many groups are opened to SSH, and after them one to RDP.
fn opened(groups: usize) -> Input {
    let addresses = Vec::from_iter((0..=groups).map(|it| format!("aws_security_group.web[{it}]")));
    let mut changes = Vec::new();
    for (number, address) in addresses.iter().enumerate() {
        let port = if number < groups { 22 } else { 3389 };
        let rule = json!({"from_port": port, "to_port": port, "protocol": "tcp", "cidr_blocks": ["0.0.0.0/0"]});
        changes.push((
            &**address,
            json!({"ingress": []}),
            json!({"ingress": [rule]}),
        ));
    }
    updates(&changes)
}

fn dangers(input: Input) -> Vec<Point> {
    let mut sections = Page::open(input).screen().story.unwrap().sections;
    assert_eq!(sections[0].topic, Topic::Hurts);
    assert_eq!(sections[0].total, sections[0].points.len());
    sections.remove(0).points
}

#[test]
fn a_danger_that_few_resources_share_is_told_of_each() {
    let dangers = dangers(opened(10));
    assert_eq!(dangers.len(), 11);
    assert!(dangers.iter().all(|it| it.others.is_empty()));
}

#[test]
fn a_danger_that_many_share_is_told_once_with_their_addresses() {
    let dangers = dangers(opened(11));
    let subjects = Vec::from_iter(dangers.iter().map(|it| &*it.subject));
    assert_eq!(subjects, ["11 resources", "aws_security_group.web[11]"]);
    let indexes = Vec::from_iter(dangers[0].others.iter().map(|(index, _)| *index));
    assert_eq!(indexes, Vec::from_iter(0..11));
    assert!(!dangers[0].text.contains("the first"));
}

#[test]
fn more_repeats_than_the_page_holds_push_no_other_danger_off_it() {
    let dangers = dangers(opened(150));
    assert_eq!(dangers[0].subject, "150 resources");
    assert_eq!(dangers[0].others.len(), 100);
    assert!(dangers[0].text.ends_with("(the first 100 are named below)"));
    assert!(dangers[1].text.contains("3389"), "{}", dangers[1].text);
}
