//! A log to the lines that each run of Terraform printed: without colours or prefixes, and unit by unit.

use std::borrow::Cow;

use foldhash::HashMap;

use super::phrases;
use crate::input::timestamps::prefix_length;

/// The longest prefix that is looked for.
const LONGEST_PREFIX: usize = 400;
const TERRAGRUNT_LEVELS: [&str; 5] = ["STDOUT", "STDERR", "INFO", "WARN", "ERROR"];

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub text: &'t str,
    /// What a CI service put before it.
    pub stamp: &'t str,
}

/// The lines of one Terragrunt unit, or those of none.
#[derive(Default)]
pub(super) struct Stream<'t> {
    pub unit: Option<&'t str>,
    /// Terragrunt ran Terraform for the unit.
    pub has_run: bool,
    /// The log ends in its last line, which may so be cut short.
    pub ends_abruptly: bool,
    pub lines: Vec<Line<'t>>,
}

/// Without a terminal's escape sequences.
pub(super) fn uncoloured(text: &str) -> Cow<'_, str> {
    // GitHub's command line spells the escape character out.
    if text.contains("^[[0m") {
        return Cow::Owned(uncoloured(&text.replace("^[[", "\u{1b}[")).into_owned());
    }
    let mut pieces = text.split('\u{1b}');
    let first = pieces.next().unwrap_or_default();
    if first.len() == text.len() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    plain.push_str(first);
    for piece in pieces {
        let bytes = piece.as_bytes();
        let end = match bytes.first() {
            Some(b'[') => bytes
                .iter()
                .skip(1)
                .position(|byte| !(b' '..=b'?').contains(byte))
                .map(|at| at + 1)
                .filter(|&at| bytes[at].is_ascii_alphabetic()),
            // Buildkite's times stand in such a sequence.
            Some(b'_' | b']') => memchr::memchr2(7, b'\n', bytes).filter(|&at| bytes[at] == 7),
            _ => None,
        };
        plain.push_str(&piece[end.map_or(0, |end| end + 1)..]);
    }
    Cow::Owned(plain)
}

/// Text copied from a mail or a web page has no-break spaces, and then has them at the start of a
/// resource's heading too. In other text they are part of a value, and stay.
pub(super) fn with_plain_spaces(text: Cow<str>) -> Cow<str> {
    const NO_BREAK: char = '\u{a0}';
    let is_copied_heading = |line: &str| {
        let start = Vec::from_iter(line.chars().take("  # ".len()));
        start.get(2) == Some(&'#') && start.contains(&NO_BREAK)
    };
    if text.contains(NO_BREAK) && text.lines().any(is_copied_heading) {
        Cow::Owned(text.replace(NO_BREAK, " "))
    } else {
        text
    }
}

pub(super) fn streams(log: &str) -> Vec<Stream<'_>> {
    let (mut streams, mut positions) = (vec![Stream::default()], HashMap::default());
    for whole in log.split_inclusive('\n') {
        let line = whole.trim_end_matches(['\n', '\r']);
        let (stamp, line) = line.split_at(prefix_length(line));
        let (position, text) = match terragrunt(line) {
            Some((unit, text, has_run)) => {
                let position =
                    unit.map_or(0, |unit| *positions.entry(unit).or_insert(streams.len()));
                if position == streams.len() {
                    streams.push(Stream {
                        unit,
                        ..Stream::default()
                    });
                }
                streams[position].has_run |= has_run && unit.is_some();
                (position, text)
            }
            None => (0, line),
        };
        streams[position].lines.push(Line { text, stamp });
        streams[position].ends_abruptly = !whole.ends_with('\n');
    }
    for stream in &mut streams {
        strip_other_prefixes(&mut stream.lines);
    }
    streams
}

/// The unit and the text of `08:43:10.702 STDOUT [unit] tofu: text`, or of the earlier `[unit] text`,
/// and whether the line names the tool.
fn terragrunt(line: &str) -> Option<(Option<&str>, &str, bool)> {
    if line.starts_with('[') {
        return bracketed(line).map(|(unit, text)| (Some(unit), text, false));
    }
    let is_time = |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(':');
    let rest = line
        .split_once(' ')
        .filter(|(time, _)| is_time(time))
        .map_or(line, |(_, rest)| rest);
    let rest = TERRAGRUNT_LEVELS
        .iter()
        .find_map(|level| rest.strip_prefix(level))?
        .trim_start_matches(' ');
    let (unit, rest) = bracketed(rest).map_or((None, rest), |(unit, rest)| (Some(unit), rest));
    let by_tool = rest.split_once(':').filter(|(tool, _)| {
        !tool.contains(' ') && (tool.contains("terraform") || tool.contains("tofu"))
    });
    match by_tool {
        Some((_, text)) => Some((unit, text.strip_prefix(' ').unwrap_or(text), true)),
        None => unit.map(|_| (unit, rest, false)),
    }
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (unit, rest) = text.strip_prefix('[')?.split_once(']')?;
    // Jenkins writes the time so.
    let is_time = unit.starts_with(|c: char| c.is_ascii_digit()) && unit.contains(':');
    let rest = if rest.is_empty() {
        rest
    } else {
        rest.strip_prefix(' ')?
    };
    (!unit.is_empty() && !is_time && !unit.contains('"')).then_some((unit, rest))
}

/// What stands before one of Terraform's own sentences is a prefix, and the lines after it have one like it.
fn strip_other_prefixes(lines: &mut [Line]) {
    let mut model = "";
    for line in lines {
        let mut length = like_prefix(model, line.text);
        // An indented line may be a value, which can say anything.
        if !line.text[length..].starts_with("    ")
            && let Some(start) =
                phrases::find_landmark(&line.text[length..]).map(|start| length + start)
            && start <= LONGEST_PREFIX
            && (start == length || model.is_empty() || length == 0)
            && is_prefix(&line.text[..start])
        {
            (model, length) = (&line.text[..start], start);
        }
        if line.stamp.is_empty() {
            line.stamp = &line.text[..length];
        }
        line.text = &line.text[length..];
    }
}

/// Quotes, signs and indentation are those of a value that holds the sentence.
fn is_prefix(lead: &str) -> bool {
    !lead.contains(['"', '=']) && !lead.starts_with("  ") && !lead.starts_with(['+', '-', '!', '~'])
}

/// How much of the line's start is the model but for its digits. An empty line may lack the last spaces.
fn like_prefix(model: &str, line: &str) -> usize {
    let length = model.len().min(line.len());
    let alike =
        |(one, other): (u8, u8)| one == other || (one.is_ascii_digit() && other.is_ascii_digit());
    let fits = length >= model.trim_end().len() && model.bytes().zip(line.bytes()).all(alike);
    if fits && line.is_char_boundary(length) {
        length
    } else {
        0
    }
}
