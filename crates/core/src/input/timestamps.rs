//! What a CI log puts before each line.

const TIMESTAMP: &[u8] = b"0000-00-00T00:00:00";
/// The longest names of a job and a step, as `gh run view --log` prints them before the time.
const LONGEST_NAMES: usize = 400;

/// The text without the time before each line. None if no line has one.
pub(super) fn without_timestamps(text: &str) -> Option<String> {
    let lines = || text.split_inclusive('\n');
    lines()
        .any(|line| prefix_length(line) > 0)
        .then(|| lines().map(|line| &line[prefix_length(line)..]).collect())
}

pub(super) fn prefix_length(line: &str) -> usize {
    let head = &line.as_bytes()[..line.len().min(LONGEST_NAMES)];
    let after_names = memchr::memchr_iter(b'\t', head).nth(1).map(|tab| tab + 1);
    for start in [Some(0), after_names].into_iter().flatten() {
        let rest = line[start..].trim_start_matches('\u{feff}');
        if let Some(after_time) = strip_timestamp(rest) {
            return line.len() - after_time.len();
        }
    }
    0
}

/// What follows a leading `2022-06-27T06:14:20.5259235Z `.
fn strip_timestamp(line: &str) -> Option<&str> {
    let fits = |(wanted, byte): (&u8, u8)| {
        if *wanted == b'0' {
            byte.is_ascii_digit()
        } else {
            *wanted == byte
        }
    };
    if line.len() < TIMESTAMP.len() || !TIMESTAMP.iter().zip(line.bytes()).all(fits) {
        return None;
    }
    let rest = line[TIMESTAMP.len()..]
        .trim_start_matches(|c: char| c.is_ascii_digit() || ".:+-Z".contains(c));
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}
