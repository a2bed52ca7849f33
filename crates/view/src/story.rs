//! The overview and a resource's relations, cut to what a page can hold.

use foldhash::HashMap;
use plansift_core::report::Summary;
use plansift_core::report::overview::{Overview, Point, Topic};

use crate::protocol::{Story, StorySection};

/// The list at the side has the rest.
const MOST_POINTS: usize = 100;
/// A danger that more resources share is told once, so that it buries no other.
const MOST_REPEATS: usize = 10;

pub fn of(summary: &Summary) -> Story {
    let Overview {
        title,
        plans,
        mut moved_blocks,
        topics,
    } = Overview::of(summary);
    let sections = topics.into_iter().map(|(topic, mut points)| {
        if topic == Topic::Hurts {
            points = without_repeats(points);
        }
        let total = points.len();
        points.truncate(MOST_POINTS);
        for point in &mut points {
            if point.others.len() > MOST_POINTS {
                point.others.truncate(MOST_POINTS);
                point.text += &format!(" (the first {MOST_POINTS} are named below)");
            }
        }
        StorySection {
            topic,
            total,
            points,
        }
    });
    let moved_blocks_left_out = moved_blocks.len().saturating_sub(MOST_POINTS);
    moved_blocks.truncate(MOST_POINTS);
    Story {
        title,
        plans,
        moved_blocks: moved_blocks.join("\n\n"),
        moved_blocks_left_out,
        sections: sections.collect(),
    }
}

fn without_repeats(points: Vec<Point>) -> Vec<Point> {
    let mut sharers: HashMap<_, Vec<(usize, String)>> = HashMap::default();
    for point in &points {
        let resource = (point.index, point.subject.clone());
        sharers
            .entry((point.severity, &point.text))
            .or_default()
            .push(resource);
    }
    let mut told = Vec::new();
    for point in &points {
        let danger = (point.severity, &point.text);
        if sharers
            .get(&danger)
            .is_some_and(|all| all.len() <= MOST_REPEATS)
        {
            told.push(point.clone());
        } else if let Some(others) = sharers.remove(&danger) {
            let subject = format!("{} resources", others.len());
            told.push(Point {
                subject,
                others,
                ..point.clone()
            });
        }
    }
    told
}

/// How many resources share this one's edit, and the first of them.
pub fn group_of(summary: &Summary, index: usize) -> (usize, Vec<(usize, String)>) {
    let Some(group) = summary.entries[index].group else {
        return (0, Vec::new());
    };
    let members = summary
        .entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.group == Some(group));
    let named = members
        .clone()
        .take(MOST_POINTS)
        .map(|(index, entry)| (index, entry.address.clone()));
    (members.count(), named.collect())
}
