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

const KEYS: [&str; 3] = ["\"values", "\"before", "\"after"];
/// The state's own `values`, which the envelope looks into.
const STATE: [&str; 2] = ["{\"root_module\"", "{\"outputs\""];
/// Saved, refreshed and planned.
const VERSIONS: usize = 3;

/// Where an object that was taken out ends.
struct Cut {
    in_skeleton: usize,
    in_text: usize,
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
            json.extend([gap, "true"]);
            searched += object.len();
            copied = searched;
            cuts.push(Cut {
                in_skeleton: json.len(),
                in_text: copied,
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
        match self.cuts[..self.cuts.partition_point(|cut| cut.in_skeleton <= position)].last() {
            Some(cut) => cut.in_text + (position - cut.in_skeleton),
            None => self.start + position,
        }
    }

    /// Where a part of the skeleton is in the text.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.json.as_ptr() as usize;
        self.locate(start)..self.locate(start + part.len())
    }
}

/// The valid object that the text starts with. `known` are those of the same resource so far.
fn leading_object<'t>(text: &'t str, known: &mut Vec<&'t str>) -> Option<&'t str> {
    if let Some(repeat) = known.iter().find(|known| text.starts_with(**known)) {
        return Some(repeat);
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let object = &text[..values.byte_offset()];
    if known.len() < VERSIONS {
        known.push(object);
    }
    Some(object)
}
