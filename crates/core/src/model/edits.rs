//! The edits between two sequences of lines or words, in about linear time.
//!
//! Items that stand once on each side anchor the comparison, as in a patience diff. Only the gaps
//! between anchors get a minimal diff, whose time grows with the square of their length.

use std::hash::Hash;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use similar::algorithms::{Capture, DiffHook, Replace, myers};
use similar::{DiffOp, DiffTag};

use super::sides::Sides;

/// A longer gap counts as replaced whole.
const LONGEST_GAP: usize = 1_000;
/// Each line takes a row, so a longer text stays one value.
const MOST_LINES: usize = 100_000;

/// The edits that turn `old` into `new`.
pub fn edits(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    edits_of(old, new)
}

pub(crate) fn edits_of<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut hook = Replace::new(Capture::new());
    let mut reached = Sides::new(0, 0);
    for anchor in anchors(old, new) {
        compare_gap(
            &mut hook,
            old,
            reached.before..anchor.before,
            new,
            reached.after..anchor.after,
        );
        let Ok(()) = hook.equal(anchor.before, anchor.after, 1);
        reached = anchor.map(|position| position + 1);
    }
    compare_gap(
        &mut hook,
        old,
        reached.before..old.len(),
        new,
        reached.after..new.len(),
    );
    let Ok(()) = hook.finish();
    hook.into_inner().into_ops()
}

/// The positions of items that stand once on each side, as many as keep their order.
fn anchors<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Sides<usize>> {
    let mut seen: HashMap<&T, (Sides<usize>, usize)> = HashMap::default();
    for (position, item) in old.iter().enumerate() {
        seen.entry(item)
            .or_insert((Sides::new(0, 0), position))
            .0
            .before += 1;
    }
    for item in new {
        seen.entry(item).or_default().0.after += 1;
    }
    let partners: Vec<Option<usize>> = new
        .iter()
        .map(|item| (seen[item].0 == Sides::new(1, 1)).then_some(seen[item].1))
        .collect();
    let kept = longest_rising_run(&partners);
    kept.into_iter()
        .filter_map(|after| Some(Sides::new(partners[after]?, after)))
        .collect()
}

/// The indexes of the most numbers that rise from one to the next, in order.
pub(crate) fn longest_rising_run(numbers: &[Option<usize>]) -> Vec<usize> {
    // For each length, the index of the least number that ends such a run.
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = vec![None; numbers.len()];
    for (index, number) in numbers
        .iter()
        .enumerate()
        .filter(|(_, number)| number.is_some())
    {
        let length = tails.partition_point(|&tail| numbers[tail] < *number);
        previous[index] = length.checked_sub(1).map(|shorter| tails[shorter]);
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut run: Vec<usize> =
        std::iter::successors(tails.last().copied(), |&index| previous[index]).collect();
    run.reverse();
    run
}

fn compare_gap<T: Hash + Eq>(
    hook: &mut Replace<Capture>,
    old: &[T],
    before: Range<usize>,
    new: &[T],
    after: Range<usize>,
) {
    let (left, right) = (&old[before.clone()], &new[after.clone()]);
    let start = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let end = left[start..]
        .iter()
        .rev()
        .zip(right[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (before, after) = (
        before.start + start..before.end - end,
        after.start + start..after.end - end,
    );
    if start > 0 {
        let Ok(()) = hook.equal(before.start - start, after.start - start, start);
    }
    let share_items = || {
        let known: HashSet<&T> = old[before.clone()].iter().collect();
        new[after.clone()].iter().any(|item| known.contains(item))
    };
    if before.len().max(after.len()) <= LONGEST_GAP && share_items() {
        // Called by name, since `TextDiff` would put every algorithm into the page's download.
        let mut unfinished = similar::algorithms::NoFinishHook::new(&mut *hook);
        let Ok(()) = myers::diff_deadline_raw(
            &mut unfinished,
            old,
            before.clone(),
            new,
            after.clone(),
            None,
        );
    } else {
        if !before.is_empty() {
            let Ok(()) = hook.delete(before.start, before.len(), after.start);
        }
        if !after.is_empty() {
            let Ok(()) = hook.insert(before.end, after.start, after.len());
        }
    }
    if end > 0 {
        let Ok(()) = hook.equal(before.end, after.end, end);
    }
}

/// White space that differs throughout two texts, and would drown any other edit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    LineEndings,
    Indentation,
}

/// Two texts as lines, each with its line break, and the edits between them.
pub struct LineDiff<'t> {
    pub lines: Sides<Vec<&'t str>>,
    pub edits: Vec<DiffOp>,
    /// How lines differ that `edits` calls equal.
    pub spacing: Option<Spacing>,
}

impl LineDiff<'_> {
    pub fn has_edits(&self) -> bool {
        self.edits.iter().any(|edit| edit.tag() != DiffTag::Equal)
    }

    /// The lines side by side, by their positions, and whether they are the same.
    pub fn rows(&self) -> Vec<(Sides<Option<usize>>, bool)> {
        let mut rows = Vec::new();
        for (tag, mut before, mut after) in self.edits.iter().map(DiffOp::as_tag_tuple) {
            while !before.is_empty() || !after.is_empty() {
                rows.push((
                    Sides::new(before.next(), after.next()),
                    tag == DiffTag::Equal,
                ));
            }
        }
        rows
    }
}

/// None if a text has too many lines.
pub fn compare_lines(texts: Sides<&str>) -> Option<LineDiff<'_>> {
    let lines = texts.map(|text| Vec::from_iter(text.split_inclusive('\n').take(MOST_LINES + 1)));
    if lines.iter().any(|side| side.len() > MOST_LINES) {
        return None;
    }
    let is_markup = texts.iter().all(|text| text.trim_start().starts_with('<'));
    let ends_differ = texts.before.contains("\r\n") != texts.after.contains("\r\n");
    let essentials = lines.as_ref().map(|side| {
        let essential = |line: &&'_ str| match line.strip_suffix('\n') {
            _ if is_markup => (line.trim().to_owned(), true),
            Some(text) if ends_differ => (text.trim_end_matches('\r').to_owned(), true),
            Some(text) => (text.to_owned(), true),
            None => ((*line).to_owned(), false),
        };
        Vec::from_iter(side.iter().map(essential))
    });
    let mut diff = LineDiff {
        edits: edits_of(&essentials.before, &essentials.after),
        lines,
        spacing: None,
    };
    for (positions, _) in diff.rows().into_iter().filter(|(_, is_same)| *is_same) {
        let Some(Sides { before, after }) = positions.zipped() else {
            continue;
        };
        let (old, new) = (diff.lines.before[before], diff.lines.after[after]);
        if old.trim_end_matches(['\r', '\n']) != new.trim_end_matches(['\r', '\n']) {
            diff.spacing = Some(Spacing::Indentation);
        } else if old != new {
            diff.spacing.get_or_insert(Spacing::LineEndings);
        }
    }
    Some(diff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edits_rebuild_the_new_side() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [old, new] =
                [(); 2].map(|()| Vec::from_iter((0..rng.usize(..30)).map(|_| rng.u8(..12))));
            let (mut kept, mut rebuilt) = (Vec::<u8>::new(), Vec::<u8>::new());
            for (tag, before, after) in edits_of(&old, &new).iter().map(DiffOp::as_tag_tuple) {
                kept.extend(&old[before.clone()]);
                rebuilt.extend(if tag == DiffTag::Equal {
                    &old[before]
                } else {
                    &new[after]
                });
            }
            assert_eq!((kept, rebuilt), (old, new));
        }
    }
}
