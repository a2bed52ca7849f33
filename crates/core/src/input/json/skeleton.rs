//! A document without its large objects, so that its outline can be read without scanning them.
//!
//! Terraform writes each object up to four times. The first is checked by the JSON parser; a
//! repeat only has to be the same bytes. Each then gives way to a `true`, which fits wherever the
//! envelope keeps or skips a value, and is an error wherever it looks inside. So a skeleton that
//! parses says just what its document does.

use std::borrow::Cow;

use foldhash::HashMap;
use memchr::memmem;
use serde::de::IgnoredAny;

use crate::input::plan::Span;
use crate::model::place_of;

const KEYS: [&str; 7] = [
    "\"values",
    "\"sensitive_values",
    "\"before",
    "\"before_sensitive",
    "\"after",
    "\"after_sensitive",
    "\"after_unknown",
];
/// The state's own `values`, which the envelope looks into.
const STATE: [&str; 2] = ["{\"root_module\"", "{\"outputs\""];
/// Saved, refreshed and planned, each with its two masks.
const VERSIONS: usize = 9;
const STAND_IN: &str = "true";

/// An object that was taken out.
struct Cut {
    end_in_skeleton: usize,
    end_in_text: usize,
    /// Where the text first has it.
    original: Span,
}

pub(crate) struct Skeleton<'t> {
    pub json: Cow<'t, str>,
    /// Of the document, in the text.
    start: usize,
    cuts: Vec<Cut>,
}

impl<'t> Skeleton<'t> {
    /// The document as it is.
    pub fn whole(text: &'t str, start: usize) -> Self {
        Self {
            json: Cow::Borrowed(&text[start..]),
            start,
            cuts: Vec::new(),
        }
    }

    /// For a document that is on one line, as Terraform writes it. Any other gives one that does not parse.
    pub fn of_line(text: &'t str, start: usize) -> Self {
        let length = memchr::memchr(b'\n', &text.as_bytes()[start..]);
        let line = length.map_or(text, |length| &text[..start + length]);
        let (objects, addresses) = (
            memmem::Finder::new("\":{\""),
            memmem::FinderRev::new("\"address\":\""),
        );
        let (mut json, mut cuts, mut copied, mut searched) =
            (String::new(), Vec::new(), start, start);
        let (mut address, mut versions) = ("", HashMap::<&str, Vec<&str>>::default());
        while let Some(found) = objects.find(&line.as_bytes()[searched..]) {
            let (key, rest) = (&line[..searched + found], &line[searched + found + 2..]);
            searched += found + 2;
            if !KEYS.iter().any(|known| key.ends_with(known))
                || STATE.iter().any(|known| rest.starts_with(known))
            {
                continue;
            }
            let gap = &line[copied..searched];
            if let Some(at) = addresses.rfind(gap) {
                address = gap[at + addresses.needle().len()..]
                    .split("\",")
                    .next()
                    .unwrap_or_default();
            }
            let Some(object) = leading_object(rest, versions.entry(address).or_default()) else {
                break;
            };
            json.extend([gap, STAND_IN]);
            searched += object.len();
            copied = searched;
            cuts.push(Cut {
                end_in_skeleton: json.len(),
                end_in_text: copied,
                original: place_of(object, text),
            });
        }
        json += &line[copied..];
        Self {
            json: Cow::Owned(json),
            start,
            cuts,
        }
    }

    /// Where a position of the skeleton is in the text.
    pub fn locate(&self, position: usize) -> usize {
        match self.last_cut_before(position) {
            Some(cut) => cut.end_in_text + (position - cut.end_in_skeleton),
            None => self.start + position,
        }
    }

    fn last_cut_before(&self, position: usize) -> Option<&Cut> {
        let passed = |cut: &Cut| cut.end_in_skeleton <= position;
        self.cuts[..self.cuts.partition_point(passed)].last()
    }

    /// Where a value of the skeleton is in the text. A repeat gets the span of its original.
    pub fn span_of(&self, value: &str) -> Span {
        let Span { start, end } = place_of(value, &self.json);
        match self.last_cut_before(end) {
            Some(cut) if cut.end_in_skeleton == end && value == STAND_IN => cut.original.clone(),
            _ => self.locate(start)..self.locate(end),
        }
    }
}

/// The valid object that the text starts with. `known` are those of the same resource so far.
fn leading_object<'t>(text: &'t str, known: &mut Vec<&'t str>) -> Option<&'t str> {
    if let Some(original) = known.iter().find(|known| text.starts_with(**known)) {
        return Some(original);
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let object = &text[..values.byte_offset()];
    if known.len() < VERSIONS {
        known.push(object);
    }
    Some(object)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_stands_for_its_original_and_nothing_else_does() {
        let text = r#"{"address":"a.b","before":{"n":1},"after":{"n":1},"before_sensitive":{"n":false},"after_sensitive":{"n":true},"x":true}"#;
        let skeleton = Skeleton::of_line(text, 0);
        let values = skeleton.json.matches(STAND_IN);
        let spans = Vec::from_iter(values.map(|value| skeleton.span_of(value)));
        assert_eq!(
            Vec::from_iter(spans.iter().map(|span| &text[span.clone()])),
            [
                r#"{"n":1}"#,
                r#"{"n":1}"#,
                r#"{"n":false}"#,
                r#"{"n":true}"#,
                "true"
            ]
        );
        assert_eq!(spans[0], spans[1]);
        assert_eq!(skeleton.span_of(&skeleton.json), 0..text.len());
    }
}
