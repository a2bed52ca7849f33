//! The time that a CI log puts before each line.

/// The length of a leading `2022-06-27T06:14:20.5259235Z `, or 0.
pub(super) fn timestamp_length(line: &str) -> usize {
    const SHAPE: &[u8] = b"0000-00-00T00:00:00";
    let fits = |(wanted, byte): (&u8, u8)| {
        if *wanted == b'0' {
            byte.is_ascii_digit()
        } else {
            *wanted == byte
        }
    };
    if line.len() < SHAPE.len() || !SHAPE.iter().zip(line.bytes()).all(fits) {
        return 0;
    }
    let rest =
        line[SHAPE.len()..].trim_start_matches(|c: char| c.is_ascii_digit() || ".:+-Z".contains(c));
    line.len() - rest.strip_prefix(' ').unwrap_or(rest).len()
}
