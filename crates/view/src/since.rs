//! The open plan against an earlier one.

use plansift_core::Review;
use plansift_core::report::{Entry, Since, Summary};

use crate::protocol::News;

/// The list at the side has the rest of what is new, and a saved report the rest of what is gone.
const MOST_NAMED: usize = 200;

pub fn news(summary: &Summary) -> Option<News> {
    let (line, gone) = (summary.since_line()?, summary.gone.as_ref()?);
    let mut changed = Vec::new();
    for index in summary.by_attention() {
        if let Some(since) = summary.entries[index].since.filter(|it| *it != Since::Same) {
            changed.push((since, index));
        }
    }
    let named = |&(since, index): &(Since, usize)| (since, index, summary.name(index));
    Some(News {
        line,
        changed: changed.iter().take(MOST_NAMED).map(named).collect(),
        gone: gone.iter().take(MOST_NAMED).cloned().collect(),
        left_out: changed.len().saturating_sub(MOST_NAMED) + gone.len().saturating_sub(MOST_NAMED),
    })
}

/// The numbers, earlier and now, of the changes for which a tick still holds.
pub fn heirs(review: &Review, earlier: &Review) -> Vec<(usize, usize)> {
    // The same edit can be a danger now, because of what else the plan does.
    let is_no_worse = |now: &Entry, then: &Entry| {
        let was_raised = |code: &String| then.alarms.iter().any(|alarm| alarm.code == *code);
        now.alarms.iter().all(|alarm| was_raised(&alarm.code))
    };
    let (entries, earlier_entries) = (&review.summary().entries, &earlier.summary().entries);
    let pairs = review.same_as_earlier().iter().copied();
    pairs
        .filter(|&(then, now)| is_no_worse(&entries[now], &earlier_entries[then]))
        .collect()
}
