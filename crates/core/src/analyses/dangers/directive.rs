//! Reads `data/dangers.txt`, and finds the values that its lines name.

use std::sync::LazyLock;

use crate::model::glob;
use crate::model::sections::Section;
use crate::model::value::Value;
use crate::model::words::{MASKED, code};

const OPTIONS: [&str; 11] = [
    "if", "sources", "ports", "from", "to", "protocol", "start", "end", "on", "each", "by-edit",
];

/// `[in DOCUMENT] KIND SUBJECT [OPTION=VALUE…] WORDS`
pub(super) struct Directive {
    /// The attribute whose JSON the paths lead into.
    pub document: Option<&'static str>,
    pub kind: &'static str,
    pub subject: Test,
    options: Vec<(&'static str, &'static str)>,
    pub words: String,
}

static SECTIONS: LazyLock<Vec<(Section, Vec<Directive>)>> = LazyLock::new(|| {
    let read = |section: Section| {
        let directives = section
            .lines
            .iter()
            .map(|line| Directive::read(line))
            .collect();
        (section, directives)
    };
    Section::read_all(include_str!("../../../data/dangers.txt"))
        .into_iter()
        .map(read)
        .collect()
});

pub(super) fn of(resource_type: &str) -> Vec<&'static Directive> {
    SECTIONS
        .iter()
        .filter(|(section, _)| section.is_about(resource_type))
        .flat_map(|(_, directives)| directives)
        .collect()
}

impl Directive {
    fn read(line: &'static str) -> Self {
        let mut tokens = line.split(' ').peekable();
        let document = tokens.next_if_eq(&"in").and_then(|_| tokens.next());
        let kind = tokens.next().unwrap_or_default();
        let subject = Test::read(if kind == "softened" {
            "."
        } else {
            tokens.next().unwrap_or_default()
        });
        let (mut options, mut words) = (Vec::new(), Vec::new());
        for token in tokens {
            match token.split_once('=') {
                Some(option) if OPTIONS.contains(&option.0) => options.push(option),
                None if token == "by-edit" => options.push((token, "")),
                _ => words.push(token),
            }
        }
        Self {
            document,
            kind,
            subject,
            options,
            words: words.join(" "),
        }
    }

    pub fn option(&self, name: &str) -> Option<&'static str> {
        self.options
            .iter()
            .find(|(option, _)| *option == name)
            .map(|(_, value)| *value)
    }

    /// Whether every `if` is known to hold.
    pub fn applies(&self, scope: Scope) -> bool {
        let mut conditions = self.options.iter().filter(|(option, _)| *option == "if");
        conditions.all(|(_, test)| Test::read(test).holds(scope) == Some(true))
    }
}

/// Where paths start: in a block, or after a `/` at the resource.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub resource: &'s Value<'s>,
    pub block: &'s Value<'s>,
}

impl<'s> Scope<'s> {
    pub fn of(resource: &'s Value<'s>) -> Self {
        Self {
            resource,
            block: resource,
        }
    }

    /// All that these paths lead to, through every block and list. What is unknown on the way stands for itself.
    pub fn values(self, paths: &str) -> Vec<&'s Value<'s>> {
        let mut found = Vec::new();
        for path in paths.split(',') {
            let mut reached = vec![if path.starts_with('/') {
                self.resource
            } else {
                self.block
            }];
            for name in path
                .trim_start_matches('/')
                .split('.')
                .filter(|name| !name.is_empty())
            {
                let step = |holder: &'s Value<'s>| match holder.get(name) {
                    _ if holder.is_unknown() => std::slice::from_ref(holder),
                    list if list.is_list() => list.items(),
                    value => std::slice::from_ref(value),
                };
                reached = reached.into_iter().flat_map(step).collect();
            }
            found.extend(reached.into_iter().filter(|value| !value.is_null()));
        }
        found
    }

    /// A scope for each block there.
    pub fn blocks(self, path: &str) -> impl Iterator<Item = Self> {
        self.values(path)
            .into_iter()
            .filter(|block| block.is_object())
            .map(move |block| Self { block, ..self })
    }
}

/// `[!]PATH[,PATH…][=PATTERN[|PATTERN…]]`: whether any of the values is set, or matches.
#[derive(Clone, Copy)]
pub(super) struct Test {
    is_negated: bool,
    pub paths: &'static str,
    pub patterns: Option<&'static str>,
}

impl Test {
    fn read(text: &'static str) -> Self {
        let rest = text.trim_start_matches('!');
        let (paths, patterns) = rest
            .split_once('=')
            .map_or((rest, None), |(paths, patterns)| (paths, Some(patterns)));
        Self {
            is_negated: rest != text,
            paths,
            patterns,
        }
    }

    pub fn matching<'s>(self, scope: Scope<'s>) -> Vec<&'s Value<'s>> {
        let mut values = scope.values(self.paths);
        values.retain(|value| match self.patterns {
            Some(patterns) => patterns.split('|').any(|pattern| is_like(value, pattern)),
            None => value.is_set() && !is_like(value, "false"),
        });
        values
    }

    /// None if that is known only after apply.
    pub fn holds(self, scope: Scope) -> Option<bool> {
        let is_found = !self.matching(scope).is_empty();
        let is_unsure = !is_found
            && scope
                .values(self.paths)
                .iter()
                .any(|value| value.is_unknown());
        (!is_unsure).then_some(is_found != self.is_negated)
    }
}

/// In any letter case. A `*` alone stands for itself.
pub(super) fn is_like(value: &Value, pattern: &str) -> bool {
    let matches = |text: &str| {
        if pattern == "*" {
            text == "*"
        } else {
            glob::matches(&pattern.to_ascii_lowercase(), &text.to_ascii_lowercase())
        }
    };
    value.sealed().is_some_and(|text| text.satisfies(matches))
}

/// A value for a sentence.
pub(super) fn said(value: &Value) -> String {
    match value.reveal() {
        _ if value.is_unknown() => "(known after apply)".to_owned(),
        Some(_) if !value.is_open() => MASKED.to_owned(),
        Some(scalar) => code(scalar.as_str()),
        None => "unset".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::schema::{Field, Table};

    const KINDS: &str = "holds softened softened-if kept-if guard lapse protects retention retention-or-ever tls tls-version public public-by-edit private inbound grant policy";

    fn complete_table(provider: &str) -> Table {
        let path = format!(
            "{}/../../fixtures/schemas/{provider}.schema.gz",
            env!("CARGO_MANIFEST_DIR")
        );
        let mut text = String::new();
        flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
            .read_to_string(&mut text)
            .unwrap();
        Table::new(text.into())
    }

    /// Each path of the directive, from the resource.
    fn paths(directive: &Directive) -> Vec<String> {
        let block = if directive.kind == "inbound" {
            directive.subject.paths
        } else {
            directive.option("each").unwrap_or(".")
        };
        let mut lists: Vec<&str> = directive
            .options
            .iter()
            .filter(|(name, _)| *name != "each")
            .map(|(_, value)| Test::read(value).paths)
            .collect();
        lists.push(if directive.kind == "inbound" {
            "."
        } else {
            directive.subject.paths
        });
        let whole = |path: &str| {
            path.strip_prefix('/')
                .map_or_else(|| format!("{block}.{path}"), str::to_owned)
        };
        lists
            .iter()
            .flat_map(|list| list.split(','))
            .map(whole)
            .collect()
    }

    #[test]
    fn every_type_and_attribute_is_in_its_providers_schema() {
        let tables = ["azurerm", "azuread", "aws", "google", "kubernetes"]
            .map(|provider| (provider, complete_table(provider)));
        let (mut faults, mut types) = (Vec::new(), std::collections::BTreeSet::new());
        for (section, directives) in SECTIONS.iter() {
            for directive in directives {
                assert!(
                    KINDS.split(' ').any(|kind| kind == directive.kind),
                    "{}",
                    directive.kind
                );
            }
            for name in section.subjects.iter().filter(|name| !name.contains('*')) {
                let (_, table) = tables
                    .iter()
                    .find(|(provider, _)| name.split('_').next() == Some(provider))
                    .unwrap();
                let Some(fields) = table.fields(name) else {
                    faults.push(name.to_string());
                    continue;
                };
                types.insert(name);
                let root = Field {
                    fields: Some(fields),
                    ..Field::default()
                };
                // A manifest can hold anything.
                for path in directives
                    .iter()
                    .flat_map(paths)
                    .filter(|path| !path.contains("manifest."))
                {
                    if path
                        .split('.')
                        .filter(|step| !step.is_empty())
                        .try_fold(&root, |field, step| field.known(step))
                        .is_none()
                    {
                        faults.push(format!("{name} {path}"));
                    }
                }
            }
        }
        assert_eq!(faults, [""; 0]);
        assert!(types.len() > 200, "{}", types.len());
    }
}
