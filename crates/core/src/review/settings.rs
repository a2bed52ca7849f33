//! A team's `plansift.toml`. `docs/settings.md` describes it.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use crate::mask::TeamRules;
use crate::model::words::{clipped, code, count, listed, some_of};
use crate::model::{Error, Finding, Severity, glob};
use crate::report::gate;
use crate::schema::{self, TeamType};

const LARGEST_FILE: usize = 1_000_000;
const MOST_LISTED: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Settings {
    /// The file's name. Without one, there are no settings.
    pub file: Option<String>,
    pub fail_on: Vec<String>,
    accepted: Vec<Accepted>,
    pub masking: TeamRules,
    pub types: BTreeMap<String, TeamType>,
}

/// The file as it is written. A word keeps its place, so that an error can give its line.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    fail_on: Vec<Spanned<String>>,
    accept: Vec<Accepted>,
    mask: Masking,
    types: BTreeMap<String, TeamType>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Accepted {
    address: String,
    code: Spanned<String>,
    reason: Spanned<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Masking {
    names: Vec<Spanned<String>>,
    patterns: Vec<Spanned<String>>,
    show: Vec<Spanned<String>>,
}

/// A place in the file, and what is wrong there.
type Mistake = (Range<usize>, String);

impl Settings {
    pub fn read(name: &str, text: &str) -> Result<Self, Error> {
        let settings = Self::parse(text).map_err(|(place, cause)| {
            let before = text.bytes().take(place.start);
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            Error::Settings { line, cause }.in_file(name)
        })?;
        Ok(Self {
            file: Some(name.to_owned()),
            ..settings
        })
    }

    fn parse(text: &str) -> Result<Self, Mistake> {
        if text.len() > LARGEST_FILE {
            let limit = LARGEST_FILE / 1_000_000;
            return Err((0..0, format!("the file is past the limit of {limit} MB")));
        }
        let written: Written = toml::from_str(text).map_err(|error| {
            (
                error.span().unwrap_or_default(),
                clipped(error.message(), 300),
            )
        })?;
        for word in &written.fail_on {
            gate::check_word(word.get_ref()).map_err(|cause| (word.span(), cause))?;
        }
        for Accepted { code, reason, .. } in &written.accept {
            gate::check_code(code.get_ref()).map_err(|cause| (code.span(), cause))?;
            if reason.get_ref().trim().is_empty() {
                return Err((
                    reason.span(),
                    "an accepted finding needs a reason".to_owned(),
                ));
            }
        }
        Ok(Self {
            file: None,
            fail_on: written
                .fail_on
                .into_iter()
                .map(Spanned::into_inner)
                .collect(),
            accepted: written.accept,
            masking: TeamRules {
                names: patterns(written.mask.names)?,
                patterns: patterns(written.mask.patterns)?,
                shown: patterns(written.mask.show)?,
            },
            types: written.types,
        })
    }

    /// Gives each finding that the team has accepted its reason.
    pub fn accept(&self, address: &str, findings: &mut [Finding]) {
        for finding in findings {
            let covers = |rule: &&Accepted| {
                *rule.code.get_ref() == finding.code && glob::matches(&rule.address, address)
            };
            let rule = self.accepted.iter().find(covers);
            finding.accepted = rule.map(|rule| rule.reason.get_ref().trim().to_owned());
        }
    }

    /// What is in effect. A pattern to mask may give a secret away, so it is only counted.
    pub fn note(&self) -> Option<Finding> {
        let file = code(self.file.as_ref()?);
        let codes = |words: &[String]| Vec::from_iter(words.iter().map(code));
        let accepted = self.accepted.iter();
        let accepted =
            accepted.map(|it| format!("{} in {}", code(it.code.get_ref()), code(&it.address)));
        let patterns = self.masking.patterns.len();
        let mut masked = codes(&self.masking.names);
        masked.extend((patterns > 0).then(|| count(patterns, "pattern")));
        let types_where = |test: &dyn Fn(&str, &TeamType) -> bool| {
            let types = self.types.iter().filter(|(name, it)| test(name, it));
            Vec::from_iter(types.map(|(name, _)| code(name)))
        };
        let parts = [
            ("fail on", codes(&self.fail_on)),
            ("accept", accepted.collect()),
            ("mask", masked),
            ("show", codes(&self.masking.shown)),
            (
                "give keys or unordered lists for",
                types_where(&|name, it| it.has_pairing() && !schema::is_built_in(name)),
            ),
            (
                "cannot change the pairing of the built-in",
                types_where(&|name, it| it.has_pairing() && schema::is_built_in(name)),
            ),
            ("count as stateful", types_where(&|_, it| it.stateful)),
        ];
        let parts = parts.iter().filter(|(_, items)| !items.is_empty());
        let parts = parts.map(|(verb, items)| format!("{verb} {}", some_of(items, MOST_LISTED)));
        let message = match Vec::from_iter(parts).join("; ") {
            parts if parts.is_empty() => format!("The settings in {file} are empty."),
            parts => format!("The settings in {file} {parts}."),
        };
        Some(Finding::new(gate::SETTINGS, Severity::Info, message, ""))
    }
}

/// In lower case. A regular expression would match nothing, and so mask nothing without a word.
fn patterns(written: Vec<Spanned<String>>) -> Result<Vec<String>, Mistake> {
    const OF_EXPRESSIONS: [&str; 7] = ["[", "\\", "^", "$", "{", "(", "|"];
    let mut patterns = Vec::new();
    for pattern in written {
        let text = pattern.get_ref();
        if text.is_empty() || OF_EXPRESSIONS.iter().any(|sign| text.contains(sign)) {
            let signs = listed(&OF_EXPRESSIONS.map(code));
            return Err((
                pattern.span(),
                format!(
                    "a pattern is plain text with `*` and `?`, not empty, and with none of {signs}"
                ),
            ));
        }
        patterns.push(text.to_ascii_lowercase());
    }
    Ok(patterns)
}
