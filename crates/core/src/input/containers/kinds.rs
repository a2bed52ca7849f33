//! Files that are known by their first bytes.

pub(super) enum Kind {
    Zip,
    Gzip,
    /// With what it is.
    Foreign(&'static str),
    Text,
}

/// The offset, the bytes there, and what the file then is.
const FOREIGN: [(usize, &[u8], &str); 12] = [
    (0, b"\x89PNG", "a PNG picture, not a plan"),
    (0, b"\xff\xd8\xff", "a JPEG picture, not a plan"),
    (0, b"GIF87a", "a GIF picture, not a plan"),
    (0, b"GIF89a", "a GIF picture, not a plan"),
    (8, b"WEBPVP8", "a WebP picture, not a plan"),
    (0, b"%PDF-", "a PDF document, not a plan"),
    (0, b"\x7fELF", "a program, not a plan"),
    (
        0,
        b"\xfd7zXZ\0",
        "an xz archive, which must be unpacked first",
    ),
    (
        0,
        b"\x28\xb5\x2f\xfd",
        "a Zstandard archive, which must be unpacked first",
    ),
    (
        0,
        b"7z\xbc\xaf",
        "a 7-Zip archive, which must be unpacked first",
    ),
    (
        4,
        b"1AY&SY",
        "a bzip2 archive, which must be unpacked first",
    ),
    (257, b"ustar", "a tar archive, which must be unpacked first"),
];

pub(super) fn of(bytes: &[u8]) -> Kind {
    let has = |offset: usize, start: &[u8]| {
        bytes
            .get(offset..)
            .is_some_and(|rest| rest.starts_with(start))
    };
    if has(0, b"PK\x03\x04") || has(0, b"PK\x05\x06") {
        Kind::Zip
    } else if has(0, b"\x1f\x8b") {
        Kind::Gzip
    } else {
        let foreign = FOREIGN
            .iter()
            .find(|(offset, start, _)| has(*offset, start));
        foreign.map_or(Kind::Text, |(.., what)| Kind::Foreign(what))
    }
}
