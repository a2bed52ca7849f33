//! Writes the report, and the command's own manuals.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Result, Write, stdout};

use anstream::{AutoStream, ColorChoice};
use clap::CommandFactory;
use plansift_core::report::Report;

use crate::arguments::{Arguments, Format, Output};
use crate::{Failure, json};

/// The files come first, so that a reader who closes the pipe loses none.
pub fn report(report: &Report, arguments: &Arguments) -> std::result::Result<(), Failure> {
    for Output { format, path } in &arguments.output {
        File::create(path)
            .and_then(|file| write(file, report, *format, arguments.markdown_limit))
            .map_err(|error| {
                format!("Cannot write {}: {error}. Check the path.", path.display())
            })?;
    }
    printed(match arguments.format {
        Format::Text if AutoStream::choice(&stdout()) != ColorChoice::Never => {
            AutoStream::always(stdout().lock()).write_all(report.to_text(true).as_bytes())
        }
        format => write(stdout().lock(), report, format, arguments.markdown_limit),
    })
}

fn write(out: impl Write, report: &Report, format: Format, markdown_limit: usize) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let text = match format {
        Format::Text => report.to_text(false),
        Format::Markdown => report.to_markdown_within(markdown_limit),
        Format::Html => report.to_html(),
        Format::Json => {
            json::write(&mut out, report)?;
            "\n".to_owned()
        }
    };
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// The completions if a shell is named, and else the man page.
pub fn manual(shell: Option<clap_complete::Shell>) -> std::result::Result<(), Failure> {
    let (mut command, mut text) = (Arguments::command(), Vec::new());
    match shell {
        Some(shell) => clap_complete::generate(shell, &mut command, "plansift", &mut text),
        None => clap_mangen::Man::new(command).render(&mut text)?,
    }
    printed(stdout().write_all(&text))
}

fn printed(result: Result<()>) -> std::result::Result<(), Failure> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("Cannot write the report: {error}.").into())
        }
        _ => Ok(()),
    }
}
