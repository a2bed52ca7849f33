//! The overview and a resource's relations, cut to what a page can hold.

use plansift_core::report::Summary;
use plansift_core::report::overview::Overview;

use crate::protocol::{Story, StorySection};

/// The list at the side has the rest.
const MOST_POINTS: usize = 100;

pub fn of(summary: &Summary) -> Story {
    let Overview {
        title,
        plans,
        mut moved_blocks,
        topics,
    } = Overview::of(summary);
    let sections = topics.into_iter().map(|(topic, mut points)| {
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
