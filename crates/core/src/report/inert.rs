//! Keeps text from a plan from acting as anything but text.

use std::borrow::Cow;

fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// The text with control, invisible and direction characters spelt out, so it stays on one line
/// and shows all that it holds.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|character| {
            if is_active(character) {
                character.escape_default().to_string()
            } else {
                character.to_string()
            }
        })
        .collect()
}

/// A Markdown code span, which may stand in a table.
pub(super) fn span(text: &str) -> String {
    // A table reads `\|` before it reads the span, and a backslash before that would undo it.
    let text = printable(text)
        .replace('`', "\u{2cb}")
        .replace('|', "\u{2223}");
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("`{text}`")
    }
}

/// A sentence in Markdown. What stands between backticks stays code, and the rest is escaped.
pub(super) fn sentence(text: &str) -> String {
    text.split('`')
        .enumerate()
        .map(|(position, part)| {
            if position % 2 == 1 {
                span(part)
            } else {
                escaped(part)
            }
        })
        .collect()
}

fn escaped(text: &str) -> String {
    let text = printable(text);
    let mut result = String::new();
    for (at, character) in text.char_indices() {
        let is_inside_word = text[..at].ends_with(char::is_alphanumeric)
            && text[at + character.len_utf8()..].starts_with(char::is_alphanumeric);
        match character {
            '&' => result.push_str("&amp;"),
            '<' => result.push_str("&lt;"),
            '>' => result.push_str("&gt;"),
            // A zero-width space keeps GitHub from making a mention, a reference, a link or an emoji.
            '@' | '#' => result.extend([character, '\u{200b}']),
            ':' | '.' if is_inside_word || text[at..].starts_with("://") => {
                result.extend([character, '\u{200b}'])
            }
            '_' if is_inside_word => result.push(character),
            '\\' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => {
                result.extend(['\\', character])
            }
            _ => result.push(character),
        }
    }
    result
}
