//! The lists in `.tf` files, matched to resource addresses through local modules.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::Span;
use hcl_edit::structure::Block;

use super::syntax::is_within_limits;
use crate::model::{Error, address, distinct};

const LARGEST_FILE: usize = 10_000_000;
const DEEPEST_FILE: usize = 60;

/// What one `.tf` file says about modules and ignoring.
pub(crate) struct TfFile {
    name: String,
    folder: String,
    /// `type.name` with its list, if that has any rule.
    resources: Vec<(String, Option<String>)>,
    /// The calls of local modules, with their folders.
    pub modules: Vec<(String, String)>,
}

impl TfFile {
    pub fn read(name: &str, text: &str) -> Result<Self, Error> {
        if text.len() > LARGEST_FILE || !is_within_limits(text, DEEPEST_FILE) {
            let limits = format!(
                "{} MB or {DEEPEST_FILE} levels of nesting",
                LARGEST_FILE / 1_000_000
            );
            return Err(Error::Configuration(format!(
                "The file is past the limit of {limits}."
            )));
        }
        let body = hcl_edit::parser::parse_body(text).map_err(|error| {
            let (line, column) = (error.location().line(), error.location().column());
            Error::Configuration(format!(
                "This is not valid HCL at line {line}, column {column}."
            ))
        })?;
        let folder = normal(&format!("{name}/.."));
        let resource = |block: &Block| {
            let [resource_type, label] = &block.labels[..] else {
                return None;
            };
            let list = block.body.get_blocks("lifecycle").find_map(|lifecycle| {
                let list = &lifecycle.body.get_attribute("ignore_changes")?.value;
                let is_empty = list.as_array().is_some_and(|rules| rules.is_empty());
                text.get(list.span()?).filter(|_| !is_empty)
            });
            Some((
                format!("{}.{}", resource_type.as_str(), label.as_str()),
                list.map(str::to_owned),
            ))
        };
        let module = |block: &Block| {
            let source = block
                .body
                .get_attribute("source")?
                .value
                .as_str()
                .filter(|source| source.starts_with('.'))?;
            Some((
                block.labels.first()?.as_str().to_owned(),
                normal(&format!("{folder}/{source}")),
            ))
        };
        let resources = body.get_blocks("resource").filter_map(resource).collect();
        let modules = body.get_blocks("module").filter_map(module).collect();
        Ok(Self {
            name: name.to_owned(),
            folder,
            resources,
            modules,
        })
    }

    fn is_override(&self) -> bool {
        self.name
            .rsplit(['/', '\\', '_'])
            .next()
            .is_some_and(|end| end.starts_with("override."))
    }
}

/// The path without `.` and, as far as can be, `..`.
fn normal(path: &str) -> String {
    let mut parts = vec![if path.starts_with('/') { "" } else { "." }];
    for part in path
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
    {
        match parts[..] {
            [_, .., last] if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub(crate) enum InForce<'c> {
    NotGiven,
    Found {
        list: Option<&'c str>,
        file: &'c str,
    },
    /// These files could each be the resource's.
    Ambiguous(Vec<&'c str>),
}

#[derive(Default)]
pub(crate) struct Configuration {
    files: Vec<TfFile>,
    /// For each `type.name`, the files that have it, and where.
    blocks: BTreeMap<String, Vec<(usize, usize)>>,
    /// For each folder and module name, the folders that it may mean.
    calls: BTreeMap<(String, String), Vec<String>>,
    /// The folders that no other calls.
    roots: BTreeSet<String>,
}

impl Configuration {
    /// A file that is given again takes the place of its earlier self.
    pub fn add(&mut self, files: Vec<TfFile>) {
        let names = distinct(files.iter().map(|file| &*file.name));
        self.files
            .retain(|earlier| names.binary_search(&&*earlier.name).is_err());
        *self = Self {
            files: std::mem::take(&mut self.files)
                .into_iter()
                .chain(files)
                .collect(),
            ..Self::default()
        };
        for (number, file) in self.files.iter().enumerate() {
            self.roots.insert(file.folder.clone());
            for (position, (name, _)) in file.resources.iter().enumerate() {
                self.blocks
                    .entry(name.clone())
                    .or_default()
                    .push((number, position));
            }
            for (name, folder) in &file.modules {
                self.calls
                    .entry((file.folder.clone(), name.clone()))
                    .or_default()
                    .push(folder.clone());
            }
        }
        for called in self.calls.values().flatten() {
            let _ = self.roots.remove(called);
        }
    }

    pub fn in_force(&self, address: &str) -> InForce<'_> {
        if self.files.is_empty() {
            return InForce::NotGiven;
        }
        let address = address::without_keys(address);
        let mut rest = &*address;
        let mut folders: Vec<&String> = self.roots.iter().collect();
        while let Some((module, inner)) = rest
            .strip_prefix("module.")
            .and_then(|rest| rest.split_once('.'))
        {
            let called = |folder: &String| self.calls.get(&(folder.clone(), module.to_owned()));
            folders = distinct(folders.into_iter().filter_map(called).flatten());
            rest = inner;
        }
        let blocks = self.blocks.get(rest).into_iter().flatten();
        let namesakes: Vec<_> = blocks
            .map(|&(file, at)| {
                (
                    &self.files[file],
                    self.files[file].resources[at].1.as_deref(),
                )
            })
            .collect();
        let mut found: Vec<_> = namesakes
            .iter()
            .filter(|(file, _)| folders.binary_search(&&file.folder).is_ok())
            .collect();
        let overridden: Vec<_> = found
            .iter()
            .filter(|(file, list)| file.is_override() && list.is_some())
            .map(|(file, _)| &file.folder)
            .collect();
        found.retain(|(file, list)| {
            if overridden.contains(&&file.folder) {
                file.is_override() && list.is_some()
            } else {
                !file.is_override()
            }
        });
        match found[..] {
            [(file, list), ..] if found.iter().all(|(_, other)| other == list) => InForce::Found {
                list: *list,
                file: &file.name,
            },
            [_, ..] => InForce::Ambiguous(found.iter().map(|(file, _)| &*file.name).collect()),
            // A module's files, without the files that call it.
            [] => {
                let loose = namesakes.iter().filter(|(file, list)| {
                    list.is_some() && self.roots.contains(&file.folder) && rest != address
                });
                let files: Vec<&str> = loose.map(|(file, _)| &*file.name).collect();
                if files.is_empty() {
                    InForce::NotGiven
                } else {
                    InForce::Ambiguous(files)
                }
            }
        }
    }
}
