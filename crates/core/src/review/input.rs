//! One file, read.

use std::borrow::Cow;

use crate::ignore::TfFile;
use crate::input;
use crate::input::Plan;
use crate::model::{Error, MAX_BYTES};
use crate::report::Report;
use crate::schema::{Table, schema_table};

/// What a file holds: plans, a saved report, a provider schema or configuration.
#[derive(Default)]
pub struct Input {
    pub(super) plans: Vec<Plan>,
    pub(super) reports: Vec<Report>,
    pub(super) schemas: Vec<Table>,
    pub(super) files: Vec<TfFile>,
}

impl Input {
    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark. Configuration is known by its
    /// name, whose folders say which module it is in.
    pub fn read(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::TooLarge.in_file(name));
        }
        let text = match encoding_rs::UTF_8.decode(&bytes).0 {
            // Unchanged text keeps its buffer: a plan can be a large part of the memory there is.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).unwrap_or_default()
            }
            text => text.into_owned(),
        };
        Self::read_text(name, text)
    }

    /// As [`Input::read`], for a file that is already decoded and known to be within [`MAX_BYTES`].
    pub fn read_text(name: &str, text: String) -> Result<Self, Error> {
        Self::parse(name, text).map_err(|error| error.in_file(name))
    }

    fn parse(name: &str, text: String) -> Result<Self, Error> {
        if Self::is_configuration(name) {
            return Ok(Self {
                files: vec![TfFile::read(name, &text)?],
                ..Self::default()
            });
        }
        let input::Contents {
            text,
            plans,
            schemas,
            reports,
        } = input::read(name, text)?;
        let schemas = schemas
            .into_iter()
            .map(|span| Ok(Table::new(schema_table(&[&text[span]])?.into())));
        let reports = reports
            .into_iter()
            .map(|(version, span)| Report::read(version, &text[span]));
        Ok(Self {
            plans,
            schemas: schemas.collect::<Result<_, Error>>()?,
            reports: reports.collect::<Result<_, _>>()?,
            files: Vec::new(),
        })
    }

    /// Whether a file of that name is read as Terraform configuration.
    pub fn is_configuration(name: &str) -> bool {
        name.ends_with(".tf") || name.ends_with(".tofu")
    }

    /// Whether it only goes with a plan, as configuration and schemas do.
    pub fn is_supplement(&self) -> bool {
        self.plans.is_empty() && self.reports.is_empty()
    }

    /// The folders of the local modules that it calls.
    pub fn local_modules(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .flat_map(|file| &file.modules)
            .map(|(_, folder)| &**folder)
    }

    pub(super) fn merged(inputs: Vec<Self>) -> Self {
        inputs.into_iter().fold(Self::default(), |mut all, input| {
            all.plans.extend(input.plans);
            all.reports.extend(input.reports);
            all.schemas.extend(input.schemas);
            all.files.extend(input.files);
            all
        })
    }
}
