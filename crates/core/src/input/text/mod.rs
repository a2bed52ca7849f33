//! The plan as Terraform prints it for people, in a log, a comment or alone.

mod body;
mod draft;
mod headers;
mod lines;
mod phrases;
mod scan;
mod sides;
mod tokens;
mod tree;

use super::plan::Plan;
use crate::model::{Error, MAX_LINES};
use crate::schema::Schemas;
use draft::Draft;
use lines::Stream;

/// None, if the text prints no plan.
pub(super) fn read(name: &str, log: &str) -> Result<Vec<Plan>, Error> {
    let log = lines::with_plain_spaces(lines::uncoloured(log));
    let schemas = Schemas::default();
    if !phrases::may_hold_plan(&log) {
        return Ok(Vec::new());
    }
    if memchr::memchr_iter(b'\n', log.as_bytes()).count() > MAX_LINES {
        return Err(Error::TooManyLines);
    }
    let mut found = Vec::new();
    for stream in lines::streams(&log) {
        found.push((scan::drafts(&stream, &schemas)?, stream));
    }
    let mut plans = Vec::new();
    if found.iter().all(|(drafts, _)| drafts.is_empty()) {
        return Ok(plans);
    }
    for (mut drafts, stream) in found {
        if drafts.is_empty() {
            drafts.extend(missing_plan(&stream));
        }
        for draft in drafts {
            let project = draft.project.map(project_name);
            // To the second: two copies of a log do not agree in the fraction.
            let time = draft
                .stamp
                .and_then(|stamp| stamp.split('.').next())
                .filter(|time| time.contains(':'));
            let mut plan = draft.into_plan(stream.unit.or(project.as_deref()).unwrap_or(name))?;
            plan.printing = time.map(|time| {
                (
                    time.trim_start_matches('\u{feff}').to_owned(),
                    name.to_owned(),
                )
            });
            plan.find_lost_text(true);
            plans.push(plan);
        }
    }
    Ok(plans)
}

/// A unit that Terragrunt ran, and that failed or was cut off before it printed its plan.
fn missing_plan<'t>(stream: &Stream) -> Option<Draft<'t>> {
    let starts = |start| {
        stream
            .lines
            .iter()
            .any(|line| line.text.trim_start_matches(['│', ' ']).starts_with(start))
    };
    let mut draft = Draft::default();
    draft.errored = starts("Error: ");
    (stream.has_run && !starts("{")).then_some(draft)
}

/// ``dir: `edge` workspace: `prod` `` gives `edge prod`.
fn project_name(heading: &str) -> String {
    let names = heading
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|name| !["default", "."].contains(name));
    Some(Vec::from_iter(names).join(" "))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "root".to_owned())
}
