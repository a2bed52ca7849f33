//! Finds the JSON documents in a file as it really arrives: between the lines of a CI log, or
//! several in a row.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use aho_corasick::AhoCorasick;

use super::contents::{Contents, Excerpt};
use super::decoded::Decoded;
use super::json::envelope::Envelope;
use super::json::outline;
use super::json::skeleton::Skeleton;
use crate::model::Error;

/// `is_log` says that a log's timestamps were taken off.
pub(super) fn read(name: &str, text: &Arc<Decoded>, is_log: bool) -> Result<Contents, Error> {
    let mut scan = Scan {
        name,
        text,
        contents: Contents::default(),
        other: None,
        taken: Vec::new(),
        last_plan: None,
    };
    let has_other_text = match scan.find_documents().and_then(|()| scan.check_leftovers()) {
        // Any binary file has a brace somewhere.
        Err(_) if text.contains('\0') && !has_plan_key(text) => false,
        other => other?,
    };
    let Scan {
        mut contents,
        other,
        ..
    } = scan;
    if contents.is_empty() {
        return Err(Error::NotAPlan(describe_text(text, other)));
    }
    for plan in &mut contents.plans {
        plan.find_lost_text(is_log || has_other_text);
    }
    Ok(contents)
}

pub(super) fn has_plan_key(text: &str) -> bool {
    plan_key_in(text).is_some()
}

/// Keys that only a plan has. Text with one of them is read as a plan, or refuses the file.
const PLAN_KEYS: [&str; 9] = [
    "resource_changes",
    "resource_drift",
    "planned_values",
    "output_changes",
    "prior_state",
    "after_unknown",
    "after_sensitive",
    "provider_config_key",
    "applyable",
];
/// A CI wrapper repeats the plan after one of these.
const ECHOES: [&str; 3] = ["::debug::", "::set-output", "##[debug]"];
/// How much of a line before a plan is looked at.
const LONGEST_LEAD: usize = 1_000;

struct Scan<'s> {
    name: &'s str,
    text: &'s Arc<Decoded>,
    contents: Contents,
    /// What the first other document is.
    other: Option<&'static str>,
    /// The parts of the text that were read, in order.
    taken: Vec<Range<usize>>,
    /// The last plan, and whether it stood in an echo.
    last_plan: Option<(Range<usize>, bool)>,
}

impl Scan<'_> {
    fn find_documents(&mut self) -> Result<(), Error> {
        let text: &str = self.text;
        // Inside a document that is broken or is no plan, only what starts like a plan is tried. That keeps the scan linear.
        let (mut position, mut inside_until) = (0, 0);
        while let Some(start) = text[position..].find('{').map(|offset| position + offset) {
            let lead = lead(text, position, start);
            let is_like_plan = starts_like_a_plan(&text[start..]);
            // Making a skeleton reads the whole line, so only a line's first document gets one.
            let is_first = position == 0 || text[position..start].contains('\n');
            position = start + 1;
            if start < inside_until && !is_like_plan {
                continue;
            }
            let is_echo = ECHOES.iter().any(|marker| lead.contains(marker));
            if is_echo && self.repeats_last_plan(start) {
                position = next_line(text, start);
                self.taken.push(start..position);
                continue;
            }
            let (skeleton, whole) = (
                is_first.then(|| Skeleton::of_line(text, start)),
                Skeleton::whole(text, start),
            );
            let quick = skeleton
                .as_ref()
                .and_then(|skeleton| envelope_of(skeleton).ok());
            match quick.map_or_else(|| envelope_of(&whole), Ok) {
                Ok((envelope, skeleton, end)) => {
                    let name = unit_name(lead).unwrap_or(self.name);
                    if self.take(name, start..end, skeleton, envelope, is_echo)?
                        || plan_key_in(&text[start..end]).is_none()
                    {
                        position = end;
                    } else if start < inside_until {
                        return Err(Error::PartOfAPlan(line_at(text, start)));
                    } else {
                        inside_until = end;
                    }
                }
                // One broken plan refuses the file: the others alone would hide its changes.
                Err(error) if is_like_plan && start >= inside_until => {
                    return Err(locate(text, start, &error));
                }
                Err(_) if is_like_plan => return Err(Error::PartOfAPlan(line_at(text, start))),
                Err(error) => {
                    let line_start = (1..error.line()).fold(start, |at, _| next_line(text, at));
                    inside_until = if error.is_eof() {
                        text.len()
                    } else {
                        line_start + error.column().saturating_sub(1)
                    };
                }
            }
        }
        Ok(())
    }

    /// Returns whether it is a plan, a schema or a report.
    fn take(
        &mut self,
        name: &str,
        extent: Range<usize>,
        skeleton: &Skeleton,
        envelope: Envelope,
        is_echo: bool,
    ) -> Result<bool, Error> {
        let excerpt = || Excerpt {
            file: self.name.to_owned(),
            text: self.text.clone(),
            span: extent.clone(),
        };
        if let Some(version) = envelope.report_version {
            self.contents.reports.push((version, excerpt()));
        } else if envelope.encrypted_data.is_some() && envelope.lineage.is_none() {
            return Err(Error::Encrypted);
        } else if envelope.provider_schemas.is_none() && !envelope.is_plan() {
            self.other.get_or_insert(envelope.description());
            // A state has some of a plan's keys.
            if envelope.format_version.is_none() || envelope.values.is_none() {
                return Ok(false);
            }
        } else {
            if envelope.provider_schemas.is_some() {
                self.contents.schemas.push(excerpt());
            }
            let was_echoed =
                matches!(self.last_plan, Some((_, true))) && self.repeats_last_plan(extent.start);
            if envelope.is_plan() && !was_echoed {
                self.contents.plans.push(outline::plan(
                    name,
                    self.text,
                    extent.clone(),
                    skeleton,
                    envelope,
                )?);
            }
            self.last_plan = Some((extent.clone(), is_echo));
        }
        self.taken.push(extent);
        Ok(true)
    }

    /// Whether the rest of the line is the last plan, or its start. A runner escapes `%` and line breaks there.
    fn repeats_last_plan(&self, start: usize) -> bool {
        let Some((last, _)) = &self.last_plan else {
            return false;
        };
        let line = self.text[start..next_line(self.text, start)]
            .replace("%0D", "\r")
            .replace("%0A", "\n")
            .replace("%25", "%");
        self.text[last.clone()].starts_with(line.trim_end())
    }

    /// Refuses a file with a piece of a plan outside its documents. Returns whether there is any other text.
    fn check_leftovers(&self) -> Result<bool, Error> {
        let (mut start, mut has_text) = (0, false);
        for taken in self
            .taken
            .iter()
            .chain([&(self.text.len()..self.text.len())])
        {
            let leftover = &self.text[start..taken.start];
            if let Some(offset) = plan_key_in(leftover) {
                return Err(Error::PartOfAPlan(line_at(self.text, start + offset)));
            }
            has_text |= !leftover.trim().is_empty();
            start = taken.end;
        }
        Ok(has_text)
    }
}

/// What stands before `start` in its line, and after `since`.
fn lead(text: &str, since: usize, start: usize) -> &str {
    let lead = (since.max(start.saturating_sub(LONGEST_LEAD))..=start)
        .find_map(|from| text.get(from..start));
    lead.unwrap_or_default()
        .rsplit('\n')
        .next()
        .unwrap_or_default()
}

/// Where the text has one of a plan's keys, in quotes that may be escaped.
fn plan_key_in(text: &str) -> Option<usize> {
    static KEYS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::new(PLAN_KEYS.iter().chain(&["actions", "errored"]))
            .expect("a few short patterns always fit")
    });
    let is_key = |found: &aho_corasick::Match| {
        let Some(rest) = text[found.end()..]
            .trim_start_matches('\\')
            .strip_prefix("\":")
        else {
            return false;
        };
        let value = rest.trim_start_matches([' ', '\r', '\n', '[', '\\', '"']);
        // Other JSON has these two as well.
        match &text[found.range()] {
            "actions" => ["create", "update", "delete", "forget", "no-op"]
                .iter()
                .any(|action| {
                    value
                        .strip_prefix(action)
                        .is_some_and(|end| end.starts_with(['"', '\\']))
                }),
            "errored" => value.starts_with("false}") || value.starts_with("true}"),
            _ => true,
        }
    };
    KEYS.find_iter(text).find(is_key).map(|found| found.start())
}

fn line_at(text: &str, position: usize) -> usize {
    text[..position].matches('\n').count() + 1
}

/// With the skeleton that it borrows from, and its end in the text.
pub(super) fn envelope_of<'s>(
    skeleton: &'s Skeleton,
) -> serde_json::Result<(Envelope<'s>, &'s Skeleton<'s>, usize)> {
    let mut stream = serde_json::Deserializer::from_str(&skeleton.json).into_iter();
    let envelope = stream
        .next()
        .unwrap_or_else(|| Err(serde::de::Error::custom("no document")))?;
    Ok((envelope, skeleton, skeleton.locate(stream.byte_offset())))
}

fn next_line(text: &str, from: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[from..]).map_or(text.len(), |newline| from + newline + 1)
}

fn starts_like_a_plan(json: &str) -> bool {
    const FIRST_KEYS: &str = "format_version plan_format_version terraform_version report_version variables \
        planned_values resource_drift resource_changes output_changes prior_state configuration checks applyable \
        complete errored action_invocations deferred_changes timestamp relevant_attributes";
    let inside = json[1..].trim_start();
    match inside.strip_prefix('"').map(|key| key.split_once('"')) {
        Some(Some((key, rest))) => {
            FIRST_KEYS.split(' ').any(|known| known == key) && !rest.trim_start().starts_with('=')
        }
        Some(None) => true,
        None => inside.is_empty(),
    }
}

fn locate(text: &str, start: usize, error: &serde_json::Error) -> Error {
    let line = text[..start].matches('\n').count() + error.line();
    // A line break inside a string is where a log cut a long line.
    let ends_in_string = error.is_syntax() && error.column() == 0;
    if error.is_eof() || ends_in_string {
        return Error::CutOff(line - usize::from(error.column() == 0 && line > 1));
    }
    Error::Damaged {
        line,
        column: error.column(),
    }
}

/// The unit in Terragrunt's `08:43:10.702 STDOUT [unit] tofu: `.
fn unit_name(lead: &str) -> Option<&str> {
    Some(
        lead.split_once("STDOUT")?
            .1
            .split_once(" [")?
            .1
            .split_once(']')?
            .0,
    )
}

fn describe_text(text: &str, other_document: Option<&'static str>) -> &'static str {
    match other_document {
        _ if text.trim().is_empty() => "an empty file; the command that wrote it may have failed",
        Some(description) => description,
        _ if text.contains('\0') => {
            "not a plan, but binary data or UTF-16 text without a byte order mark"
        }
        _ if text.contains("resource \"") => "Terraform configuration, not a plan",
        _ => "not a plan",
    }
}
