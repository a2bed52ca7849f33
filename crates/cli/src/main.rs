//! `plansift`: a thin shell over the core, for terminals and pipelines.

mod arguments;
mod files;
mod json;

use plansift_core::report::gate;
use std::io::{BufWriter, ErrorKind, Write, stdout};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::Parser;
use plansift_core::report::{Report, printable, without_commands};
use plansift_core::{Error, Review};

use arguments::{Arguments, Format};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Room for the deepest plan that is accepted, which some systems' main thread lacks.
const STACK_BYTES: usize = 32 << 20;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // Clap would exit with 2, which means "changes" here.
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || run(&arguments));
    let result = worker.map_err(Failure::from).and_then(|worker| {
        worker
            .join()
            .unwrap_or_else(|_| Err("Stopped by an internal error.".into()))
    });
    result.unwrap_or_else(|failure| {
        let _ = writeln!(
            std::io::stderr(),
            "plansift: {}",
            without_commands(&printable(&failure.to_string()))
        );
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let plans = arguments.plans.iter().map(|path| files::read(path));
    let mut inputs = plans
        .chain(arguments.schema.iter().map(|path| files::read_schema(path)))
        .collect::<Result<Vec<_>, _>>()?;
    if let Some(root) = &arguments.config {
        inputs.extend(files::read_configuration(root)?);
    }
    if let Some(word) = arguments
        .fail_on
        .iter()
        .find(|word| gate::needs_earlier_plan(word))
        && arguments.since.is_none()
    {
        return Err(format!("--fail-on {word} needs an earlier plan. Add --since EARLIER.").into());
    }
    let mut review = Review::open(inputs)?;
    for option in &arguments.ignore {
        try_list(&mut review, option)?;
    }
    let mut report = match &arguments.since {
        Some(path) => {
            let schemas = arguments.schema.iter().map(|path| files::read_schema(path));
            let inputs = schemas
                .chain([files::read(path)])
                .collect::<Result<_, _>>()?;
            review.export_since(&Review::open(inputs).map_err(|error| format!("--since: {error}"))?)
        }
        None => review.export(),
    };
    let passes =
        arguments.fail_on.is_empty() || gate::trips(&report, &arguments.fail_on).is_empty();
    for url in &arguments.trace {
        let traces = Some(review.trace(None, url)?).filter(|traces| !traces.is_empty());
        report.traces.extend(
            traces.ok_or(
                "The plan has no Application Gateway to trace through. Leave out --trace.",
            )?,
        );
    }
    match print(&report, arguments.format) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            return Err(format!("Cannot write the report: {error}.").into());
        }
        _ => {}
    }
    if !passes {
        for trip in gate::trips(&report, &arguments.fail_on) {
            let _ = writeln!(
                std::io::stderr(),
                "plansift: gate: {}",
                without_commands(&printable(&trip))
            );
        }
        return Ok(ExitCode::from(3));
    }
    let summary = report.summary();
    // The process ends here, and freeing a large report piece by piece takes a while.
    std::mem::forget((review, report));
    Ok(ExitCode::from(match arguments.detailed_exitcode {
        true if summary.has_errors() => 3,
        true if summary.has_changes() => 2,
        _ => 0,
    }))
}

/// An address can hold `=` in a key, so the option is split where an address ends.
fn try_list(review: &mut Review, option: &str) -> Result<(), Failure> {
    let splits = || {
        option
            .match_indices('=')
            .map(|(at, _)| (option[..at].trim(), &option[at + 1..]))
    };
    let (first, _) = splits().next().ok_or(
        "--ignore needs ADDRESS=LIST, such as 'azurerm_application_gateway.main=[probe]'.",
    )?;
    let (address, list) = splits()
        .find(|(address, _)| !review.find(address).is_empty())
        .ok_or_else(|| Error::NoSuchResource(format!("`{first}`")))?;
    for index in review.find(address) {
        review
            .set_rules(index, Some(list))
            .map_err(|error| format!("{address}: {error}"))?;
    }
    Ok(())
}

fn print(report: &Report, format: Format) -> std::io::Result<()> {
    if let Format::Text = format {
        let coloured = AutoStream::choice(&stdout()) != ColorChoice::Never;
        return AutoStream::always(stdout().lock()).write_all(report.to_text(coloured).as_bytes());
    }
    let mut out = BufWriter::with_capacity(1 << 16, stdout().lock());
    if let Format::Json = format {
        json::write(&mut out, report)?;
        out.write_all(b"\n")?;
    } else {
        out.write_all(report.to_markdown().as_bytes())?;
    }
    out.flush()
}
