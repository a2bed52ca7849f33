//! Bytes to resource changes. A [`Plan`] points into its text, and builds trees only when asked.

pub(crate) mod address;
mod envelope;
pub(crate) mod input;
mod outline;
mod path;
mod skeleton;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use path::{Path, Step};

use crate::Error;
use crate::report::Action;
use crate::same::is_same;
use crate::value::{Marks, Secrecy, Value};

/// Where a JSON value stands in the text. Empty if it is absent or null.
pub(crate) type Span = Range<usize>;

/// What a CI log puts in place of a secret.
pub(crate) const LOG_MASK: &str = "***";
/// What decoding puts in place of bytes that are no Unicode.
pub(crate) const UNDECODED: &str = "\u{fffd}";

pub(crate) struct Plan {
    pub name: String,
    text: Arc<String>,
    extent: Span,
    pub terraform_version: Option<String>,
    pub errored: bool,
    pub incomplete: bool,
    /// The marks of lost text that it holds.
    pub blots: Vec<&'static str>,
    lists_drift: bool,
    pub deferred_invocations: usize,
    pub checks: Span,
    /// Resources, then deferred ones, invoked actions and outputs.
    pub changes: Vec<Change>,
    /// Each resource block's expressions, by its address without keys.
    expressions: HashMap<String, Span>,
    pub sources: SecretSources,
}

/// The parts of a plan that are never shown, but whose secrets may be copied into those that are.
#[derive(Default)]
pub(crate) struct SecretSources {
    pub variable_values: Span,
    pub root_variables: Span,
    /// For each module, its variables and the arguments that it is called with.
    pub modules: Vec<(Span, Span)>,
    pub providers: Span,
    pub data_sources: Vec<(String, Side)>,
}

#[derive(Clone, Default)]
pub(crate) struct Side {
    value: Span,
    unknown: Span,
    sensitive: Span,
}

#[derive(Clone, Default)]
pub(crate) struct Sides {
    pub before: Side,
    pub after: Side,
}

#[derive(Default)]
pub(crate) struct Change {
    pub address: String,
    pub previous_address: Option<String>,
    pub deposed: Option<String>,
    pub resource_type: String,
    pub action: Action,
    /// The actions as the plan spells them.
    pub actions: Vec<String>,
    pub reason: Option<String>,
    pub is_import: bool,
    /// Why Terraform put it off.
    pub deferred: Option<String>,
    /// The name, if this is an output.
    pub output: Option<String>,
    is_sensitive_output: bool,
    replace_paths: Span,
    pub sides: Sides,
    /// The last saved state against the refreshed one.
    pub drift: Option<Sides>,
}

impl Plan {
    fn json(&self, span: &Span) -> &str {
        if span.is_empty() { "null" } else { &self.text[span.clone()] }
    }

    pub fn value(&self, span: &Span) -> Result<Value<'_>, Error> {
        Ok(Value::parse(self.json(span))?)
    }

    /// One side of a change, with the plan's own marks.
    pub fn marked(&self, side: &Side) -> Result<Value<'_>, Error> {
        let mut value = self.value(&side.value)?;
        value.mark(self.json(&side.unknown), Marks::Unknown)?;
        value.mark(self.json(&side.sensitive), Marks::Sensitive)?;
        Ok(value)
    }

    /// As [`Plan::marked`], with an output wrapped so that it reads as an object of one attribute.
    pub fn object(&self, change: &Change, side: &Side) -> Result<Value<'_>, Error> {
        let mut value = self.marked(side)?;
        let Some(name) = &change.output else { return Ok(value) };
        if change.is_sensitive_output {
            value.hide(Secrecy::Secret);
        }
        let mut object = Value::default();
        object.set_member(name, Some(value).filter(|value| !value.is_null()));
        Ok(object)
    }

    /// Whether two sides are the same to the letter, marks included.
    pub fn are_identical(&self, one: &Side, other: &Side) -> bool {
        let has_unknowns = |side: &Side| self.json(&side.unknown).contains("true");
        is_same(self.json(&one.value), self.json(&other.value))
            && is_same(self.json(&one.sensitive), self.json(&other.sensitive))
            && !has_unknowns(one)
            && !has_unknowns(other)
    }

    /// The unparsed values of a change, for a quick search.
    pub fn raw_values(&self, change: &Change) -> [&str; 2] {
        [self.json(&change.sides.before.value), self.json(&change.sides.after.value)]
    }

    /// Whether text was lost from a change's values, so that different ones may look the same.
    pub fn is_blotted(&self, change: &Change) -> bool {
        self.blots.iter().any(|blot| self.raw_values(change).iter().any(|raw| raw.contains(blot)))
    }

    pub fn replace_paths(&self, change: &Change) -> Result<Vec<Path>, Error> {
        Ok(self.value(&change.replace_paths)?.items().iter().map(Path::from_json).collect())
    }

    /// The expressions that configure a resource; null where the plan does not have them.
    pub fn expressions(&self, change: &Change) -> Value<'_> {
        let span = self.expressions.get(&address::without_keys(&change.address));
        span.and_then(|span| self.value(span).ok()).unwrap_or_default()
    }

    /// Whether an earlier Terraform than that made the plan. One that does not say counts as recent.
    pub fn is_before(&self, version: [u32; 3]) -> bool {
        let numbers = self.terraform_version.iter().flat_map(|text| text.split(['.', '-']).take(3));
        let numbers: Vec<u32> = numbers.map_while(|number| number.parse().ok()).collect();
        numbers.len() >= 2 && numbers[..] < version[..numbers.len()]
    }

    /// Whether a change made outside Terraform would be listed.
    pub fn reports_drift(&self) -> bool {
        self.lists_drift || !self.is_before([0, 15, 4])
    }
}
