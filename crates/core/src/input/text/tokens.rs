//! The parts of one printed line.

use std::borrow::Cow;

use super::tree::Sign;

/// A line without its sign and indentation.
#[derive(Clone, Copy)]
pub(super) struct Row<'t> {
    pub sign: Sign,
    /// Where `text` starts. It is the same whether or not a comment moved the sign to the first column.
    pub column: usize,
    pub text: &'t str,
}

pub(super) fn sign(byte: u8) -> Option<Sign> {
    match byte {
        b'+' => Some(Sign::Add),
        b'-' => Some(Sign::Remove),
        b'~' | b'!' => Some(Sign::Change),
        _ => None,
    }
}

pub(super) fn indentation(line: &str) -> usize {
    line.bytes()
        .position(|byte| byte != b' ')
        .unwrap_or(line.len())
}

impl<'t> Row<'t> {
    pub fn of(line: &'t str) -> Self {
        let mut column = indentation(line);
        let signed = match line.as_bytes()[column..] {
            [first, b' ', ..] => sign(first),
            _ => None,
        };
        if signed.is_some() {
            column += 1 + indentation(&line[column + 1..]);
        }
        Self {
            sign: signed.unwrap_or(Sign::None),
            column,
            text: line[column..].trim_end(),
        }
    }

    pub fn comment(&self) -> Option<&'t str> {
        self.text.strip_prefix("# ")
    }
}

/// The text of a leading string in Go's quotes, and what follows it.
pub(super) fn quoted(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut unescaped = String::new();
    loop {
        let (plain, special) = rest.split_at(memchr::memchr2(b'"', b'\\', rest.as_bytes())?);
        if let Some(after) = special.strip_prefix('"') {
            return Some((
                if unescaped.is_empty() {
                    plain.into()
                } else {
                    (unescaped + plain).into()
                },
                after,
            ));
        }
        let code = |digits: usize| {
            Some((
                char::from_u32(u32::from_str_radix(special.get(2..2 + digits)?, 16).ok()?)?,
                digits,
            ))
        };
        let (character, digits) = match *special.as_bytes().get(1)? {
            b'x' => code(2)?,
            b'u' => code(4)?,
            b'U' => code(8)?,
            letter => (
                b"\x07\x08\x0c\n\r\t\x0b\\\""[memchr::memchr(letter, b"abfnrtv\\\"")?] as char,
                0,
            ),
        };
        unescaped.push_str(plain);
        unescaped.push(character);
        rest = &special[2 + digits..];
    }
}

/// The name and the value of `name = value`.
pub(super) fn assignment(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let (name, rest) =
        quoted(text).or_else(|| text.split_once(' ').map(|(name, rest)| (name.into(), rest)))?;
    Some((name, rest[indentation(rest)..].strip_prefix("= ")?))
}

/// The type, any label, and the rest of a line that opens a block.
pub(super) fn block(text: &str) -> Option<(&str, Option<Cow<'_, str>>, &str)> {
    let (name, rest) = text.split_once(' ')?;
    let (label, rest) = quoted(rest).map_or((None, rest), |(label, rest)| {
        (Some(label), rest.trim_start())
    });
    let is_name = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    (is_name && rest.starts_with(['{', '('])).then_some((name, label, rest))
}

/// A leading number, boolean or null, and what follows it.
pub(super) fn literal(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_at(text.find([' ', ',']).unwrap_or(text.len()));
    (matches!(word, "null" | "true" | "false") || word.parse::<serde_json::Number>().is_ok())
        .then_some((word, rest))
}

/// The number in `(3 unchanged attributes hidden)`.
pub(super) fn hidden_count(comment: &str) -> Option<usize> {
    comment
        .strip_prefix('(')?
        .strip_suffix(" hidden)")?
        .split_once(" unchanged ")?
        .0
        .parse()
        .ok()
}

/// The symbol before `resource "type" "name" {`, and that word's column. Its sign may have been moved.
pub(super) fn resource_opening(line: &str) -> Option<(&str, usize)> {
    let rest = line.trim_start_matches([' ', '+', '-', '~', '!', '/', '<', '=', '.']);
    let labels = ["resource \"", "data \"", "ephemeral \""]
        .iter()
        .find_map(|word| rest.strip_prefix(word))?;
    let column = line.len() - rest.len();
    labels
        .contains("\" {")
        .then(|| (line[..column].trim(), column))
}
