//! Finds the plans in a file, an archive or a folder, by their content.

mod kinds;
mod unpack;

use super::{Contents, Decoded, binary, read_text};
use crate::model::words::code;
use crate::model::{Error, MAX_ARCHIVE_DEPTH, Order, distinct};
use kinds::Kind;
use unpack::{Budget, Zip};

/// These hold thousands of files, none of them the user's own.
const PASSED_OVER: [&str; 4] = [".git", ".terraform", "node_modules", "__MACOSX"];

/// The start of the path, up to a folder that is not searched.
pub(crate) fn passed_over(path: &str) -> Option<&str> {
    let mut end = 0;
    path.split_inclusive(['/', '\\']).find_map(|part| {
        end += part.len();
        PASSED_OVER
            .contains(&part.trim_end_matches(['/', '\\']))
            .then(|| &path[..end])
    })
}

pub(crate) fn read_file(name: &str, bytes: Vec<u8>) -> Result<Contents, Error> {
    Search::default()
        .file(name, bytes, 0)
        .map_err(|error| error.in_file(name))
}

pub(crate) fn read_folder(
    name: &str,
    mut files: Vec<(String, Vec<u8>)>,
) -> Result<Contents, Error> {
    let (mut search, mut contents) = (Search::default(), Contents::default());
    files.order_by(|one, other| one.0.cmp(&other.0));
    for (_, bytes) in &files {
        search
            .budget
            .spend(bytes.len() as u64)
            .map_err(|error| error.in_file(name))?;
    }
    for (path, bytes) in files {
        search.member(&path, bytes, 0, &mut contents)?;
    }
    settled(contents, "a folder with no plan in it").map_err(|error| error.in_file(name))
}

#[derive(Default)]
struct Search {
    budget: Budget,
}

impl Search {
    /// `depth` counts the archives around the file.
    fn file(&mut self, name: &str, bytes: Vec<u8>, depth: usize) -> Result<Contents, Error> {
        match kinds::of(&bytes) {
            Kind::Zip | Kind::Gzip if depth == MAX_ARCHIVE_DEPTH => Err(Error::TooManyFiles),
            Kind::Zip => self.zip(name, &bytes, depth + 1),
            Kind::Gzip => {
                let unpacked = unpack::gunzip(&bytes, &mut self.budget)?;
                drop(bytes);
                self.file(name, unpacked, depth + 1)
            }
            Kind::Foreign(what) => Err(Error::NotAPlan(what)),
            Kind::Text => read_text(name, Decoded::of(bytes)),
        }
    }

    fn zip(&mut self, name: &str, bytes: &[u8], depth: usize) -> Result<Contents, Error> {
        let zip = Zip::open(bytes)?;
        let all = zip.entries()?;
        let (entries, passed): (Vec<_>, Vec<_>) = all
            .iter()
            .partition(|entry| passed_over(&entry.path).is_none());
        // By their stated sizes, so that a bomb is refused before any of it is unpacked.
        for entry in &entries {
            self.budget.spend(entry.size)?;
        }
        let mut contents = Contents::default();
        if binary::is_plan(entries.iter().map(|entry| &*entry.path)) {
            let files = entries
                .iter()
                .map(|entry| Ok((entry.path.clone(), zip.unpack(entry)?)));
            contents
                .plans
                .push(binary::read(name, files.collect::<Result<_, Error>>()?)?);
            return Ok(contents);
        }
        for entry in entries {
            self.member(
                &format!("{name}/{}", entry.path),
                zip.unpack(entry)?,
                depth,
                &mut contents,
            )?;
        }
        for folder in distinct(passed.iter().filter_map(|entry| passed_over(&entry.path))) {
            contents.skipped.push(format!(
                "{} (not searched)",
                code(format!("{name}/{folder}"))
            ));
        }
        settled(contents, "a zip archive with no plan in it")
    }

    /// What is no plan is skipped. A broken plan refuses them all, since the others alone would hide its changes.
    fn member(
        &mut self,
        path: &str,
        bytes: Vec<u8>,
        depth: usize,
        all: &mut Contents,
    ) -> Result<(), Error> {
        match self.file(path, bytes, depth) {
            Ok(mut contents) => {
                for plan in contents
                    .plans
                    .iter_mut()
                    .filter(|plan| !plan.name.starts_with(path))
                {
                    plan.name = format!("{path} [{}]", plan.name);
                }
                all.append(contents);
            }
            // It may be a plan, so it must not get lost among the other files.
            Err(Error::NotAPlan(what)) if what.ends_with("unpacked first") => {
                all.skipped.insert(0, format!("{} ({what})", code(path)))
            }
            Err(Error::NotAPlan(_)) => all.skipped.push(code(path)),
            Err(error) => return Err(error.in_file(path)),
        }
        Ok(())
    }
}

fn settled(mut contents: Contents, if_empty: &'static str) -> Result<Contents, Error> {
    if !contents.plans.is_empty() {
        // A saved report opens only alone.
        let reports = std::mem::take(&mut contents.reports);
        contents.skipped.extend(
            reports
                .iter()
                .map(|(_, report)| format!("{} (a saved report)", code(&report.file))),
        );
    }
    if contents.is_empty() {
        Err(Error::NotAPlan(if_empty))
    } else {
        Ok(contents)
    }
}
