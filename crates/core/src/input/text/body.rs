//! The lines inside a resource, to a tree. What cannot be read is withheld, and never dropped.

use std::borrow::Cow;

use super::headers::{Header, Verb};
use super::lines::Line;
use super::phrases;
use super::tokens::{self, Row};
use super::tree::{Entry, Object, Printed, Sign};
use crate::model::value::MAX_DEPTH;
use crate::model::{Error, Side, Sides};

const FORCES: &str = "# forces replacement";
/// A document's quotes are escaped once more at each level, which doubles their length.
const LEVELS_PER_DOCUMENT: usize = 40;
/// A block is an object in a list.
const LEVELS_PER_BLOCK: usize = 2;
/// A resource's own line starts no further right, and all that is inside it does.
const RESOURCE_COLUMN: usize = 4;
const WORDS: [(&str, Word); 5] = [
    ("(known after apply)", Word::Unknown),
    ("(sensitive value)", Word::Sensitive),
    ("(sensitive)", Word::Sensitive),
    ("(write-only attribute)", Word::WriteOnly),
    ("(sensitive, write-only attribute)", Word::WriteOnly),
];
/// How the lines of Terraform's remarks on sensitive values start.
const REMARKS: [&str; 7] = [
    "Warning: this",
    "display in UI output",
    "after applying this change",
    "so its contents will not",
    "The value is unchanged",
    "Actions to be invoked",
    "(config will be",
];

#[derive(Clone, Copy)]
enum Word {
    Unknown,
    Sensitive,
    WriteOnly,
}

/// The line that a value starts in.
#[derive(Clone, Copy)]
struct Opening {
    /// Its own, or that of what it stands in.
    sign: Sign,
    column: usize,
    room: usize,
}

impl Opening {
    fn deeper(self, levels: usize) -> Result<Self, Error> {
        Ok(Self {
            room: self.room.checked_sub(levels).ok_or(Error::TooDeep)?,
            ..self
        })
    }

    fn inner(self, row: Row) -> Self {
        Self {
            sign: if self.sign.is_one_sided() {
                self.sign
            } else {
                row.sign
            },
            column: row.column,
            ..self
        }
    }
}

enum Next<'t> {
    Row(Row<'t>),
    /// With what follows the bracket.
    End(&'t str),
}

pub(super) struct Parser<'l, 't> {
    lines: &'l [Line<'t>],
    pub position: usize,
    /// Since the resource began, a line could not be read or was missing.
    pub has_gaps: bool,
    /// The resource stopped before its last brace.
    pub is_cut: bool,
}

impl<'l, 't> Parser<'l, 't> {
    pub fn new(lines: &'l [Line<'t>], position: usize) -> Self {
        Self {
            lines,
            position,
            has_gaps: false,
            is_cut: false,
        }
    }

    /// From the line after the one that opens it.
    pub fn resource(&mut self, sign: Sign, column: usize) -> Result<Entry<'t>, Error> {
        let line = self.position;
        let mut value = if self.lines[line - 1].text.trim_end().ends_with("{}") {
            Printed::Object(Object::default())
        } else {
            self.object(
                Opening {
                    sign,
                    column: column.min(RESOURCE_COLUMN),
                    room: MAX_DEPTH,
                }
                .deeper(1)?,
            )?
            .0
        };
        if !matches!(value, Printed::Object(_)) {
            (value, self.has_gaps) = (Printed::Object(Object::default()), true);
        }
        if let Printed::Object(object) = &mut value {
            object.is_doubtful |= self.has_gaps;
        }
        Ok(Entry::new(sign, value, line))
    }

    /// The next output, if the lines go on with one.
    pub fn output(&mut self) -> Result<Option<(Cow<'t, str>, Entry<'t>)>, Error> {
        let Some(row) = self.lines.get(self.position).map(|line| Row::of(line.text)) else {
            return Ok(None);
        };
        let assigned = tokens::assignment(row.text)
            .filter(|_| row.sign != Sign::None || row.column == RESOURCE_COLUMN);
        let Some((name, text)) = assigned else {
            return Ok(None);
        };
        self.position += 1;
        let entry = self.entry(
            text,
            Opening {
                sign: row.sign,
                column: row.column,
                room: MAX_DEPTH,
            },
        )?;
        Ok(Some((name, entry)))
    }

    fn next(&mut self, opening: Opening, bracket: char) -> Next<'t> {
        while let Some(line) = self.lines.get(self.position) {
            let row = Row::of(line.text);
            if row.column <= RESOURCE_COLUMN && is_outside(row, line.text) {
                break;
            }
            if row.text.is_empty() {
                self.position += 1;
                continue;
            }
            let is_closing = row.text.starts_with(['}', ']', ')']);
            let has_ended = if is_closing {
                row.column + 1 < opening.column
            } else {
                row.column <= opening.column && row.column >= RESOURCE_COLUMN
            };
            if has_ended && opening.column > RESOURCE_COLUMN {
                self.has_gaps = true;
                return Next::End("");
            }
            self.position += 1;
            // A forgotten resource's brace is one column further right than its first word.
            return match row
                .text
                .strip_prefix(bracket)
                .filter(|_| row.column <= opening.column + 1)
            {
                Some(rest) => Next::End(rest),
                None => Next::Row(row),
            };
        }
        (self.has_gaps, self.is_cut) = (true, true);
        Next::End("")
    }

    fn object(&mut self, opening: Opening) -> Result<(Printed<'t>, &'t str), Error> {
        let (mut object, mut is_sensitive, mut remarks) = (Object::default(), false, String::new());
        let rest = loop {
            let row = match self.next(opening, '}') {
                Next::Row(row) => row,
                Next::End(rest) => break rest,
            };
            let is_read = if let Some(comment) = row.comment() {
                let hidden = tokens::hidden_count(comment);
                object.hidden = object.hidden.saturating_add(hidden.unwrap_or(0));
                let hides_block = comment.starts_with("At least one attribute in this block");
                is_sensitive |= hides_block;
                remarks.push_str(if hidden.is_some() { "" } else { comment });
                hidden.is_some()
                    || hides_block
                    || REMARKS.iter().any(|start| comment.starts_with(start))
            } else {
                let remarks = std::mem::take(&mut remarks);
                let gains_mark =
                    remarks.contains("will be marked") && remarks.contains("is unchanged");
                self.member(&mut object, row, opening, gains_mark)?
            };
            object.is_doubtful |= !is_read;
            self.has_gaps |= !is_read;
        };
        Ok((
            if is_sensitive {
                Printed::Sensitive
            } else {
                Printed::Object(object)
            },
            rest,
        ))
    }

    /// Returns whether the row is an attribute or a block that fits here.
    fn member(
        &mut self,
        object: &mut Object<'t>,
        row: Row<'t>,
        around: Opening,
        gains_mark: bool,
    ) -> Result<bool, Error> {
        let opening = around.inner(row);
        let fits = !row.sign.is_one_sided() || row.sign == opening.sign;
        if let Some((name, text)) = tokens::assignment(row.text) {
            let mut entry = self.entry(text, opening)?;
            if gains_mark && matches!(entry.value, Printed::Sensitive) {
                entry.value = Printed::NewlySensitive;
            }
            return Ok(match object.members.entry(name) {
                std::collections::btree_map::Entry::Vacant(slot) => {
                    slot.insert(entry);
                    fits
                }
                std::collections::btree_map::Entry::Occupied(mut slot) => {
                    join(slot.get_mut(), entry) && fits
                }
            });
        }
        let Some((name, label, text)) = tokens::block(row.text) else {
            return Ok(false);
        };
        let block = self.entry(text, opening.deeper(LEVELS_PER_BLOCK - 1)?)?;
        let empty = if label.is_some() {
            Printed::Object(Object::default())
        } else {
            Printed::Blocks(Vec::new())
        };
        let blocks =
            object
                .members
                .entry(name.into())
                .or_insert(Entry::new(Sign::None, empty, block.line));
        if block.sign != Sign::None {
            blocks.sign = if around.sign.is_one_sided() {
                around.sign
            } else {
                Sign::Change
            };
        }
        Ok(fits
            && match (&mut blocks.value, label) {
                (Printed::Blocks(_), None) if matches!(block.value, Printed::Unknown) => {
                    blocks.becomes = Some(Box::new(Printed::Unknown));
                    true
                }
                (Printed::Blocks(list), None) => {
                    list.push(block);
                    true
                }
                (Printed::Object(map), Some(label)) => map.members.insert(label, block).is_none(),
                _ => false,
            })
    }

    fn list(
        &mut self,
        opening: Opening,
        bracket: char,
    ) -> Result<(Vec<Entry<'t>>, &'t str), Error> {
        let mut items = Vec::new();
        loop {
            let row = match self.next(opening, bracket) {
                Next::Row(row) => row,
                Next::End(rest) => return Ok((items, rest)),
            };
            match row.comment() {
                // One element stands for the run, whose stated length could be any.
                Some(comment) if tokens::hidden_count(comment).is_some() => {
                    items.push(Entry::new(Sign::None, Printed::Withheld, self.position))
                }
                Some(comment) if REMARKS.iter().any(|start| comment.starts_with(start)) => {}
                _ => items.push(self.entry(row.text, opening.inner(row))?),
            }
        }
    }

    /// `value`, or `value -> value`, either of which may go on over further lines.
    fn entry(&mut self, text: &'t str, opening: Opening) -> Result<Entry<'t>, Error> {
        let mut entry = Entry::new(opening.sign, Printed::Withheld, self.position);
        let mut read = self.value(text, opening, &mut entry.forces_replace)?;
        if let Some((value, rest)) = read.take() {
            read = match rest.strip_prefix(" -> ") {
                Some(text) => {
                    self.value(text, opening, &mut entry.forces_replace)?
                        .map(|(becomes, rest)| {
                            entry.becomes = Some(Box::new(becomes));
                            (value, rest)
                        })
                }
                None => Some((value, rest)),
            };
        }
        match read.and_then(|(value, rest)| Some((value, line_end(rest)?))) {
            Some((value, forces_replace)) => {
                entry.value = value;
                entry.forces_replace |= forces_replace;
            }
            None => {
                (entry.becomes, self.has_gaps) = (None, true);
                if entry.sign == Sign::None {
                    entry.sign = Sign::Change;
                }
            }
        }
        Ok(entry)
    }

    /// With the rest of the line that it ends in.
    fn value(
        &mut self,
        text: &'t str,
        opening: Opening,
        forces_replace: &mut bool,
    ) -> Result<Option<(Printed<'t>, &'t str)>, Error> {
        if let Some(scalar) = scalar(text) {
            return Ok(Some(scalar));
        }
        let (opener, remark) = text.split_at(text.find(' ').unwrap_or(text.len()));
        let Some(forces) = line_end(remark) else {
            return Ok(None);
        };
        *forces_replace |= forces;
        Ok(match opener {
            "{" => Some(self.object(opening.deeper(1)?)?),
            "[" => Some(
                self.list(opening.deeper(1)?, ']')
                    .map(|(items, rest)| (Printed::List(items), rest))?,
            ),
            "jsonencode(" => {
                let (mut items, rest) = self.list(opening.deeper(LEVELS_PER_DOCUMENT)?, ')')?;
                items
                    .pop()
                    .filter(|_| items.is_empty())
                    .map(|document| (Printed::Encoded(Box::new(document)), rest))
            }
            "<<-EOT" | "<<~EOT" => self.heredoc(opening),
            _ => None,
        })
    }

    /// Its signs stand two columns right of where its first line's text starts, and its text four.
    fn heredoc(&mut self, opening: Opening) -> Option<(Printed<'t>, &'t str)> {
        let (mut sides, mut is_sure) = (Box::<Sides<String>>::default(), true);
        let (sign_column, text_column) = (opening.column + 2, opening.column + 4);
        loop {
            let line = self.lines.get(self.position)?.text;
            let (row, indentation) = (Row::of(line), tokens::indentation(line));
            if indentation == opening.column
                && row.sign == Sign::None
                && row.text.starts_with("EOT")
            {
                self.position += 1;
                return is_sure.then_some((Printed::Heredoc(sides), &row.text[3..]));
            }
            let sign = line
                .as_bytes()
                .get(indentation)
                .and_then(|byte| tokens::sign(*byte));
            let has_only_sign = sign.is_some() && line.trim().len() == 1;
            let sign = match sign {
                _ if indentation >= text_column || indentation == line.len() => Sign::None,
                Some(sign) if indentation == sign_column => sign,
                // Moved to the first column, a sign cannot be told from a dash in the text, unless no text could stand there.
                Some(sign) if indentation == 0 && (row.column >= text_column || has_only_sign) => {
                    is_sure &= row.column < text_column + 2;
                    sign
                }
                _ if row.column <= opening.column && (row.column > 0 || is_outside(row, line)) => {
                    return None;
                }
                _ => {
                    is_sure = false;
                    Sign::None
                }
            };
            self.position += 1;
            for side in Side::BOTH.into_iter().filter(|side| sign.is_on(*side)) {
                sides[side].push_str(line.get(text_column..).unwrap_or_default());
                sides[side].push('\n');
            }
        }
    }
}

/// A key whose value changes its type is printed once removed and once added. Returns whether this is that.
fn join<'t>(first: &mut Entry<'t>, second: Entry<'t>) -> bool {
    let is_pair = (first.sign, second.sign) == (Sign::Remove, Sign::Add);
    if is_pair {
        (first.sign, first.becomes) = (Sign::Change, Some(Box::new(second.value)));
    }
    is_pair
}

/// Whether the line belongs to what follows a resource.
fn is_outside(row: Row, line: &str) -> bool {
    let header = row.comment().and_then(Header::read);
    header.is_some_and(|header| header.verb != Verb::Unknown)
        || phrases::landmark(line).is_some()
        || tokens::resource_opening(line).is_some()
}

/// Whether the end of a line says that it forces a replacement. None if it holds anything but remarks.
fn line_end(rest: &str) -> Option<bool> {
    let remarks = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    let known = [
        "",
        FORCES,
        "# whitespace changes",
        "# whitespace changes force replacement",
    ];
    known
        .contains(&remarks.trim_end_matches(','))
        .then(|| remarks.contains("replacement"))
}

/// A value that ends in its line.
fn scalar(text: &str) -> Option<(Printed<'_>, &str)> {
    if text.starts_with('"') {
        return tokens::quoted(text).map(|(text, rest)| (Printed::Text(text), rest));
    }
    if let Some((word, rest)) = WORDS
        .iter()
        .find_map(|(start, word)| Some((word, text.strip_prefix(start)?)))
    {
        let value = match word {
            Word::Unknown => Printed::Unknown,
            Word::Sensitive => Printed::Sensitive,
            Word::WriteOnly => Printed::Literal("null"),
        };
        return Some((value, rest));
    }
    for empty in ["[]", "{}"] {
        if let Some(rest) = text.strip_prefix(empty) {
            return Some((Printed::Literal(empty), rest));
        }
        let encoded = text
            .strip_prefix("jsonencode(")
            .and_then(|rest| rest.strip_prefix(empty)?.strip_prefix(')'));
        if let Some(rest) = encoded {
            return Some((Printed::Text(empty.into()), rest));
        }
    }
    tokens::literal(text).map(|(literal, rest)| (Printed::Literal(literal), rest))
}
