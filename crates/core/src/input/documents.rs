//! Finds the JSON documents in a file as it really arrives: between the lines of a CI log, or
//! several in a row.

use std::ops::Range;
use std::sync::Arc;

use super::json::envelope::Envelope;
use super::json::outline;
use super::json::skeleton::Skeleton;
use super::plan::{LOG_MASK, Plan, UNDECODED};
use super::timestamps::timestamp_length;
use crate::model::Error;

/// What one file holds.
#[derive(Default)]
pub(crate) struct Contents {
    pub text: Arc<String>,
    pub plans: Vec<Plan>,
    pub schemas: Vec<Range<usize>>,
    pub reports: Vec<(u64, Range<usize>)>,
}

pub(crate) fn read(name: &str, mut text: String) -> Result<Contents, Error> {
    if text.starts_with("PK\u{3}\u{4}") {
        return Err(Error::NotAPlan(
            "a binary plan file or another ZIP archive, not JSON",
        ));
    } else if text.starts_with("\u{1f}\u{fffd}") {
        return Err(Error::NotAPlan(
            "a gzip archive, which must be unpacked first",
        ));
    }
    let is_log = timestamp_length(&text) > 0;
    if is_log {
        text = text
            .split_inclusive('\n')
            .map(|line| &line[timestamp_length(line)..])
            .collect();
    }
    let mut contents = Contents {
        text: Arc::new(text),
        ..Contents::default()
    };
    let other = find_documents(name, &mut contents)?;
    if contents.plans.is_empty() && contents.schemas.is_empty() && contents.reports.is_empty() {
        return Err(Error::NotAPlan(describe_text(&contents.text, other)));
    }
    let several = contents.plans.len() > 1;
    for (number, plan) in contents.plans.iter_mut().enumerate() {
        let holds = |mark: &&str| {
            memchr::memmem::find(plan.text[plan.extent.clone()].as_bytes(), mark.as_bytes())
                .is_some()
        };
        plan.lost_text_marks = [UNDECODED]
            .into_iter()
            .chain(is_log.then_some(LOG_MASK))
            .filter(holds)
            .collect();
        if several && plan.name == name {
            plan.name = format!("{name} #{}", number + 1);
        }
    }
    Ok(contents)
}

/// Fills in the plans, schemas and reports. Returns what the first other document is.
fn find_documents(name: &str, contents: &mut Contents) -> Result<Option<&'static str>, Error> {
    let text = contents.text.clone();
    let mut other = None;
    let mut position = 0;
    while position < text.len() {
        let rest = &text[position..];
        let stop = memchr::memchr2(b'{', b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let (lead, candidate) = rest.split_at(stop);
        let start = position + stop;
        // A CI wrapper repeats the plan in a debug line.
        let is_echo = ["::", "##["]
            .iter()
            .any(|marker| lead.trim_start().starts_with(marker));
        if is_echo || !candidate.starts_with('{') {
            position = next_line(&text, start);
            continue;
        }
        // Only a line's first document gets a skeleton, since making one reads the whole line.
        let is_first = position == 0 || text[..position].ends_with('\n');
        let (skeleton, whole) = (
            is_first.then(|| Skeleton::of_line(&text, start)),
            Skeleton::whole(&text, start),
        );
        let quick = skeleton
            .as_ref()
            .and_then(|skeleton| envelope_of(skeleton).ok());
        match quick.map_or_else(|| envelope_of(&whole), Ok) {
            Ok((envelope, skeleton, end)) => {
                position = end;
                if let Some(version) = envelope.report_version {
                    contents.reports.push((version, start..position));
                    continue;
                }
                if envelope.provider_schemas.is_some() {
                    contents.schemas.push(start..position);
                }
                if envelope.is_plan() {
                    let name = unit_name(lead).unwrap_or(name);
                    contents.plans.push(outline::plan(
                        name,
                        &text,
                        start..position,
                        skeleton,
                        envelope,
                    )?);
                } else {
                    other.get_or_insert(envelope.description());
                }
            }
            // One broken plan refuses the file: the others alone would hide its changes.
            Err(error) if starts_like_a_plan(candidate) => {
                return Err(locate(&text, start, &error));
            }
            Err(error) => {
                position = (0..error.line().max(1)).fold(start, |at, _| next_line(&text, at))
            }
        }
    }
    Ok(other)
}

/// With the skeleton that it borrows from, and its end in the text.
fn envelope_of<'s>(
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
    const PRINTED: [&str; 4] = [
        "will perform the following actions",
        "No changes. ",
        " to change, ",
        "Changes to Outputs:",
    ];
    let is_printed = PRINTED.iter().any(|phrase| text.contains(phrase));
    match other_document {
        _ if text.trim().is_empty() => "an empty file; the command that wrote it may have failed",
        Some(description) if !is_printed || text.trim_start().starts_with('{') => description,
        _ if is_printed => "the text that Terraform prints for people, not its JSON plan",
        _ if text.contains('\0') => "binary data, or UTF-16 text without a byte order mark",
        _ if text.contains("resource \"") => "Terraform configuration, not a plan",
        _ => "not a JSON plan",
    }
}
