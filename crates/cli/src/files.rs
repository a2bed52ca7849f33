//! Reads the files that the command line names.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{IsTerminal, Read, stdin};
use std::path::{Path, PathBuf};

use plansift_core::{Error, Input, MAX_BYTES};

use crate::Failure;

fn unreadable(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |error| format!("Cannot read {}: {error}. Check the path.", path.display()).into()
}

pub fn read(path: &Path) -> Result<Input, Failure> {
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        if stdin().is_terminal() {
            return Err(
                "No plan was given. Run `terraform show -json tfplan | plansift`, or see `plansift --help`.".into()
            );
        }
        stdin()
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(unreadable(path))?;
        return Ok(Input::read("stdin", bytes)?);
    }
    let file = File::open(path).map_err(unreadable(path))?;
    let size = file.metadata().map_err(unreadable(path))?.len();
    if size > MAX_BYTES {
        return Err(format!("{}: {}", path.display(), Error::TooLarge).into());
    }
    bytes.reserve(size as usize + 1);
    file.take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable(path))?;
    Ok(Input::read(&path.to_string_lossy(), bytes)?)
}

pub fn read_schema(path: &Path) -> Result<Input, Failure> {
    let wrong = || format!("{}: {}", path.display(), Error::NotASchema).into();
    match read(path) {
        Ok(input) if input.is_supplement() => Ok(input),
        Err(failure) if !failure.is::<Error>() => Err(failure),
        _ => Err(wrong()),
    }
}

/// The `.tf` files of a root module, and of the local modules that it calls.
pub fn read_configuration(root: &Path) -> Result<Vec<Input>, Failure> {
    let (mut inputs, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        if !seen.insert(folder.canonicalize().map_err(unreadable(&folder))?) {
            continue;
        }
        let entries = folder
            .read_dir()
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let paths: BTreeSet<PathBuf> = entries.map_err(unreadable(&folder))?;
        for path in paths
            .iter()
            .filter(|path| Input::is_configuration(&path.to_string_lossy()) && path.is_file())
        {
            let input = read(path)?;
            pending.extend(
                input
                    .local_modules()
                    .map(PathBuf::from)
                    .filter(|module| module.is_dir()),
            );
            inputs.push(input);
        }
    }
    if inputs.is_empty() {
        return Err(format!(
            "{} holds no .tf files. Give the folder in which you run `terraform plan`.",
            root.display()
        )
        .into());
    }
    Ok(inputs)
}
