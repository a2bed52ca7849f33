//! Fits Markdown into a comment.
//!
//! The report is cut into small pieces, each with a rank. Pieces are admitted by rank while they
//! fit, and then written in the order of the page.

use std::collections::BTreeMap;

use crate::model::Order;
use crate::model::words::{count, listed};
use crate::report::inert::without_commands;

const ROOM_FOR_OMISSIONS: usize = 800;

/// Later ranks are dropped first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Settings,
    Error,
    Destruction,
    Finding,
    News,
    Route,
    SameRoutes,
    Addresses,
    Resource,
    Suggestion,
    UpdateLine,
    WholeLine,
    Noise,
}

impl Rank {
    fn noun(self) -> &'static str {
        match self {
            Self::Settings => "note on the settings",
            Self::Error => "error finding",
            Self::Destruction => "deleted or replaced resource",
            Self::Finding => "other finding",
            Self::News => "new, different or gone change",
            Self::Route => "changed route",
            Self::SameRoutes => "unaffected gateway",
            Self::Addresses => "address list",
            Self::Resource => "other resource",
            Self::Suggestion => "suggestion",
            Self::UpdateLine => "changed line",
            Self::WholeLine => "created or deleted line",
            Self::Noise => "spurious group",
        }
    }
}

/// Text around pieces, written only if one of them is.
struct Frame {
    open: String,
    close: &'static str,
    parent: Option<usize>,
}

struct Piece {
    rank: Rank,
    frame: usize,
    text: String,
}

#[derive(Default)]
pub(super) struct Page {
    frames: Vec<Frame>,
    pieces: Vec<Piece>,
}

impl Page {
    pub fn frame(
        &mut self,
        parent: Option<usize>,
        open: impl Into<String>,
        close: &'static str,
    ) -> usize {
        self.frames.push(Frame {
            open: without_commands(&open.into()).into_owned(),
            close,
            parent,
        });
        self.frames.len() - 1
    }

    pub fn add(&mut self, rank: Rank, frame: usize, text: String) {
        self.pieces.push(Piece {
            rank,
            frame,
            text: without_commands(&text).into_owned(),
        });
    }

    /// The frame and those around it, innermost first.
    fn chain(&self, frame: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(frame), |&frame| self.frames[frame].parent)
    }

    pub fn write(&self, mut out: String, limit: usize) -> String {
        let mut room = (limit - ROOM_FOR_OMISSIONS).saturating_sub(out.len());
        let (mut paid, mut admitted) = (
            vec![false; self.frames.len()],
            vec![false; self.pieces.len()],
        );
        let mut omitted: BTreeMap<Rank, usize> = BTreeMap::new();
        let mut order: Vec<usize> = (0..self.pieces.len()).collect();
        order.order_by_key(|&at| self.pieces[at].rank);
        for at in order {
            let Piece { rank, frame, text } = &self.pieces[at];
            let frames = self
                .chain(*frame)
                .filter(|&it| !paid[it])
                .map(|it| self.frames[it].open.len() + self.frames[it].close.len());
            // After the first omission nothing more gets in, so what is shown has no gaps.
            match room
                .checked_sub(text.len() + frames.sum::<usize>())
                .filter(|_| omitted.is_empty())
            {
                Some(left) => {
                    (room, admitted[at]) = (left, true);
                    for it in self.chain(*frame) {
                        paid[it] = true;
                    }
                }
                None => *omitted.entry(*rank).or_default() += 1,
            }
        }
        if !omitted.is_empty() {
            let parts: Vec<String> = omitted
                .iter()
                .map(|(rank, number)| count(*number, rank.noun()))
                .collect();
            out += &format!(
                "\n> **Cut to fit a comment.** Left out: {}. Open the saved report for all of it.\n",
                listed(&parts)
            );
        }
        let mut open: Vec<usize> = Vec::new();
        for piece in self
            .pieces
            .iter()
            .zip(admitted)
            .filter_map(|(piece, admitted)| admitted.then_some(piece))
        {
            let mut wanted: Vec<usize> = self.chain(piece.frame).collect();
            wanted.reverse();
            let shared = open.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
            out.extend(
                open[shared..]
                    .iter()
                    .rev()
                    .map(|&frame| self.frames[frame].close),
            );
            out.extend(
                wanted[shared..]
                    .iter()
                    .map(|&frame| &*self.frames[frame].open),
            );
            out += &piece.text;
            open = wanted;
        }
        out + &String::from_iter(open.iter().rev().map(|&frame| self.frames[frame].close))
    }
}
