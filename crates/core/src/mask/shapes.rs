//! Text that looks like a secret, wherever it stands.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::{memchr, memchr3};

use super::names;

const URL: &str = "://";
const PRIVATE_KEY: &str = "private key-----";
const BEARER: &str = "bearer ";
const PARAMETERS: [&str; 4] = ["sig=", "signature=", "code=", "pwd="];
/// Shorter than any real token, longer than a word after "Bearer" in prose.
const SHORTEST_TOKEN: usize = 16;

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let markers = [URL, PRIVATE_KEY, BEARER]
        .into_iter()
        .chain(PARAMETERS)
        .map(String::from);
    names::finder(markers.chain(names::spellings()))
});

/// The secret parts of the text, such as what follows `AccountKey=`.
pub(super) fn secret_parts(text: &str) -> impl Iterator<Item = &str> {
    // Every shape has one of these. Names and ids, which are most of a plan, have none.
    let has_joint = memchr3(b'=', b':', b'>', text.as_bytes())
        .or_else(|| memchr(b' ', text.as_bytes()))
        .is_some();
    has_joint
        .then(|| FINDER.find_overlapping_iter(text))
        .into_iter()
        .flatten()
        .filter_map(|found| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let part = match found.pattern().as_usize() {
                0 => url_password(after)?,
                1 => word(after.trim_start()),
                2 => Some(word(after)).filter(|token| token.len() >= SHORTEST_TOKEN)?,
                3..7 if before.is_empty() || before.ends_with(['?', '&', ';', '-', ' ']) => {
                    word(after)
                }
                3..7 => return None,
                // `allow-credentials="true"` is a switch.
                _ => Some(word(assigned(before, after)?))
                    .filter(|value| !matches!(*value, "true" | "false"))?,
            };
            (!part.is_empty() || found.pattern().as_usize() == 1).then_some(part)
        })
}

/// Up to the first delimiter. The bound keeps a text with many markers linear.
fn word(text: &str) -> &str {
    let ends = |&(at, c): &(usize, char)| at >= 256 || c.is_whitespace() || ";&\"'<".contains(c);
    &text[..text
        .char_indices()
        .find(ends)
        .map_or(text.len(), |(at, _)| at)]
}

/// `user:password@host`, or a long token alone before the `@`.
fn url_password(after_scheme: &str) -> Option<&str> {
    let authority = after_scheme
        .split(|c: char| c.is_whitespace() || "/?#\"".contains(c))
        .next()?;
    let (user, _) = authority.rsplit_once('@')?;
    user.split_once(':')
        .map(|(_, password)| password)
        .or(Some(user).filter(|token| token.len() >= SHORTEST_TOKEN))
}

/// What is assigned to the word between these two texts, in a connection string, a script, YAML,
/// JSON or XML.
fn assigned<'t>(before: &str, after: &'t str) -> Option<&'t str> {
    let after = ["_key", "-key", "Key", "s"]
        .iter()
        .find_map(|tail| after.strip_prefix(tail))
        .unwrap_or(after);
    let unquoted = after.trim_start_matches(['"', '\'', '\\']);
    let spaced = unquoted.trim_start_matches(' ');
    let value = match spaced.as_bytes().first()? {
        b'=' => &spaced[1..],
        // An ARN has `:secret:name`.
        b':' if spaced[1..].starts_with([' ', '"', '\\']) => &spaced[1..],
        b'>' if !before.ends_with('/') => &spaced[1..],
        _ if spaced.starts_with("value=") => &spaced["value=".len()..],
        _ if after.starts_with(' ') && before.ends_with('-') => spaced,
        _ => return None,
    };
    Some(value.trim_start_matches([' ', '"', '\'', '\\']))
}
