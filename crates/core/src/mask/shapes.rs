//! What a secret looks like, wherever in a text it stands.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::memchr2;

use super::looks;
use super::names::{self, Says};
use super::team::TeamRules;
use super::vocabulary::{finder, listed};
use crate::model::place_of;

/// Shorter than any real token, longer than a word in prose.
const SHORTEST_TOKEN: usize = 16;
/// How far a shape is followed. It keeps a text with many markers linear.
const REACH: usize = 512;
const LONGEST_NAME: usize = 80;

/// What sets a shape off.
#[derive(Clone, Copy)]
enum Marker {
    Url,
    PrivateKey,
    Token(&'static str),
    Webhook,
    Parameter,
    Lead,
    /// Part of a name that something may be assigned to.
    Stem,
}

static MARKERS: LazyLock<(AhoCorasick, Vec<Marker>)> = LazyLock::new(|| {
    let mut markers = vec![("://".to_owned(), Marker::Url)];
    for header in [
        "private key-----",
        "private key block-----",
        "putty-user-key-file-",
    ] {
        markers.push((header.to_owned(), Marker::PrivateKey));
    }
    markers.extend(
        listed("token")
            .iter()
            .map(|prefix| (prefix.to_string(), Marker::Token(prefix))),
    );
    markers.extend(
        listed("webhook")
            .iter()
            .map(|start| (start.to_string(), Marker::Webhook)),
    );
    markers.extend(
        listed("parameter")
            .iter()
            .map(|name| (format!("{name}="), Marker::Parameter)),
    );
    markers.extend(
        listed("lead")
            .iter()
            .map(|lead| (lead.replace('_', " "), Marker::Lead)),
    );
    markers.extend(names::stems().map(|stem| (stem.to_owned(), Marker::Stem)));
    let (patterns, kinds): (Vec<String>, _) = markers.into_iter().unzip();
    (finder(patterns), kinds)
});

/// Where the secrets in the text stand, such as what follows `AccountKey=`.
pub(super) fn find(text: &str, team: &TeamRules) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    // Names and ids, which are most of a plan, can hold no shape.
    let is_name_or_id = text.len() < SHORTEST_TOKEN + 3 || text.starts_with("/subscriptions/");
    let bytes = text.as_bytes();
    if is_name_or_id && memchr2(b'=', b':', bytes).is_none() && memchr2(b'>', b' ', bytes).is_none()
    {
        return found;
    }
    let (finder, kinds) = &*MARKERS;
    for marker in finder.find_overlapping_iter(text) {
        if found
            .last()
            .is_some_and(|last| last.contains(&marker.start()) && last.len() > REACH)
        {
            continue;
        }
        let (before, after) = (&text[..marker.start()], &text[marker.end()..]);
        let part = match kinds[marker.pattern().as_usize()] {
            Marker::Url => url_password(before, after),
            Marker::PrivateKey if !tail(before, 30).contains("-END ") => Some(private_key(after)),
            Marker::Token(prefix) if !before.ends_with(char::is_alphanumeric) => {
                token(&text[marker.start()..], prefix)
            }
            Marker::Webhook => Some(word(after)).filter(|rest| rest.len() >= 8),
            Marker::Parameter
                if before.is_empty() || before.ends_with(['?', '&', ';', '-', ' ']) =>
            {
                parameter(&text[marker.range()], after)
            }
            Marker::Lead => Some(word(after.trim_start_matches(['"', '\''])))
                .filter(|word| word.len() >= 8 && !looks::is_wordy(word)),
            Marker::Stem => assigned(text, marker.range(), team),
            _ => None,
        };
        found.extend(part.and_then(|part| place_of_secret(part, text)));
    }
    // A team's names need hold none of the stems.
    if !team.names.is_empty() {
        for name in text
            .split(|c| !is_in_name(c))
            .filter(|name| team.masks(name))
        {
            let value = assigned(text, place_of(name, text), team);
            found.extend(value.and_then(|value| place_of_secret(value, text)));
        }
    }
    found
}

fn place_of_secret(part: &str, text: &str) -> Option<Range<usize>> {
    (!part.is_empty() && !looks::is_reference(part)).then(|| place_of(part, text))
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.".contains(character)
}

fn head(text: &str, most: usize) -> &str {
    (0..=most.min(text.len()))
        .rev()
        .find_map(|end| text.get(..end))
        .unwrap_or_default()
}

fn tail(text: &str, most: usize) -> &str {
    (text.len().saturating_sub(most)..=text.len())
        .find_map(|start| text.get(start..))
        .unwrap_or_default()
}

fn until(text: &str, is_end: impl Fn(char) -> bool) -> &str {
    let text = head(text, REACH);
    &text[..text.find(is_end).unwrap_or(text.len())]
}

fn word(text: &str) -> &str {
    until(text, |c| c.is_whitespace() || ";&\"'<\\".contains(c))
}

fn private_key(after_header: &str) -> &str {
    &after_header[..after_header.find("-----END").unwrap_or(after_header.len())]
}

fn token<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let token = until(text, |c| !c.is_ascii_alphanumeric() && !"_-.".contains(c));
    let rest = token.strip_prefix(prefix)?;
    let has_long_run = rest.split(['_', '-', '.']).any(|run| run.len() >= 12);
    (rest.len() >= SHORTEST_TOKEN && has_long_run && !looks::is_wordy(rest)).then_some(token)
}

fn parameter<'t>(marker: &str, after: &'t str) -> Option<&'t str> {
    // `key=` also gives the names of things.
    Some(word(after))
        .filter(|value| !marker.eq_ignore_ascii_case("key=") || looks::is_key_like(value))
}

/// `user:password@host`, or a long token alone before the `@`.
fn url_password<'t>(scheme: &str, rest: &'t str) -> Option<&'t str> {
    let url = until(rest, |c| c.is_whitespace() || c == '"');
    let user = until(url, |c| ":/?#@".contains(c));
    let Some(after_user) = url[user.len()..].strip_prefix(':') else {
        let is_token = url[user.len()..].starts_with('@')
            && user.len() >= SHORTEST_TOKEN
            && !looks::is_wordy(user);
        return is_token.then_some(user);
    };
    let authority = until(after_user, |c| "/?#".contains(c));
    if let Some((password, _)) = authority.rsplit_once('@') {
        return Some(password);
    }
    // The password has `/`, `?` or `#` in it, unless this is a host with a port.
    let is_host = user.contains('.')
        || user.starts_with('[')
        || scheme.ends_with("http")
        || scheme.ends_with("https");
    let is_port = !authority.is_empty() && authority.bytes().all(|byte| byte.is_ascii_digit());
    let (password, host) = after_user.rsplit_once('@')?;
    let is_no_password = (is_host && is_port) || host.starts_with("sha256:");
    (!is_no_password).then_some(password)
}

/// What is assigned to the name around that stem, in a connection string, a script, YAML, JSON or XML.
fn assigned<'t>(text: &'t str, stem: Range<usize>, team: &TeamRules) -> Option<&'t str> {
    let lead = tail(&text[..stem.start], LONGEST_NAME);
    let start = stem.start - (lead.len() - lead.trim_end_matches(is_in_name).len());
    let end = stem.end + until(head(&text[stem.end..], LONGEST_NAME), |c| !is_in_name(c)).len();
    let (before, name, after) = (&text[..start], &text[start..end], &text[end..]);
    let value = after_separator(before, name, after)?.trim_start_matches([' ', '\t', '\\']);
    let says = team.says(name);
    let value = match value.chars().next()? {
        _ if says == Says::Nothing => return None,
        '|' | '>' if until(&value[1..], |c| c == '\n').trim().len() <= 1 => {
            indented_block(before, value)
        }
        quote @ ('"' | '\'') => until(&value[1..], |c| c == quote).trim_end_matches('\\'),
        '{' | '['
            if !name.starts_with('-') && after.trim_start_matches(['"', ' ']).starts_with(':') =>
        {
            return None;
        }
        _ => until(value, |c| {
            c.is_whitespace() || ";\"'<".contains(c) || (c == '&' && before.ends_with(['?', '&']))
        }),
    };
    let is_secret = if says == Says::SomeKey {
        looks::is_key_like(value)
    } else {
        !looks::is_setting(value)
    };
    is_secret.then_some(value)
}

/// The text from the value on, if the name is given one.
fn after_separator<'t>(before: &str, name: &str, after: &'t str) -> Option<&'t str> {
    let unquoted = after.trim_start_matches(['"', '\'', '\\', ']']);
    let spaced = unquoted.trim_start_matches([' ', '\t']);
    match spaced.as_bytes().first()? {
        b'=' => return Some(spaced[1..].trim_start_matches('>')),
        // An ARN has `:secret:name`.
        b':' if spaced[1..].starts_with([' ', '"', '\\']) => return Some(&spaced[1..]),
        b'>' if before.ends_with('<') => return Some(&spaced[1..]),
        _ => {}
    }
    if name.starts_with('-') && after.starts_with(' ') && !spaced.starts_with('-') {
        // A command may go on in the next line.
        return Some(spaced.strip_prefix("\\\n").unwrap_or(spaced));
    }
    // A pair, such as `name: PASSWORD` and then `value: …`.
    let next =
        head(unquoted, REACH).trim_start_matches([' ', '\t', '\r', '\n', ',', '"', '\'', '\\']);
    let skipped = head(unquoted, REACH).len() - next.len();
    let is_value = next.get(.."value".len())?.eq_ignore_ascii_case("value");
    let rest = unquoted[skipped + "value".len()..].trim_start_matches(['"', '\'', '\\', ' ']);
    rest.strip_prefix([':', '=']).filter(|_| is_value)
}

/// The lines after YAML's `|` or `>` that are indented further than the name is.
fn indented_block<'t>(before_name: &str, rest: &'t str) -> &'t str {
    let indent = tail(before_name, REACH)
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .len();
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next().unwrap_or_default().len();
    let is_inside =
        |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > indent;
    &rest[first..first + lines.take_while(is_inside).map(str::len).sum::<usize>()]
}
