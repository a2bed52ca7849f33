//! Names that say that their value is a secret.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

const WORDS: [&str; 6] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
];
const PHRASES: [(&str, &str); 8] = [
    ("access", "key"),
    ("account", "key"),
    ("api", "key"),
    ("private", "key"),
    ("subscription", "key"),
    ("instrumentation", "key"),
    ("connection", "string"),
    ("conn", "string"),
];
/// Last words of names that only point at a secret, or describe one.
const POINTERS: [&str; 8] = [
    "id",
    "ids",
    "name",
    "names",
    "arn",
    "arns",
    "type",
    "permissions",
];

/// Every spelling of the words and phrases.
pub(super) fn spellings() -> impl Iterator<Item = String> {
    let phrases = PHRASES.iter().flat_map(|(first, second)| {
        ["", "_", "-", " ", "."].map(|gap| format!("{first}{gap}{second}"))
    });
    WORDS.map(String::from).into_iter().chain(phrases)
}

pub(super) fn finder(patterns: impl Iterator<Item = String>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .prefilter(false);
    builder
        .build(patterns)
        .expect("a few short patterns always fit")
}

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| finder(spellings()));

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Says {
    /// `key_vault_secret_id`
    Pointer,
    Nothing,
    /// `token_endpoint`
    MaybeSecret,
    /// `admin_password`
    Secret,
}

pub(super) fn says(name: &str) -> Says {
    if POINTERS.iter().any(|pointer| ends_with_word(name, pointer)) {
        return Says::Pointer;
    }
    match FINDER.find_iter(name).last() {
        Some(found) if matches!(&name[found.end()..], "" | "s" | "S") => Says::Secret,
        Some(_) => Says::MaybeSecret,
        None if ends_with_word(name, "pwd") || name.eq_ignore_ascii_case("authorization") => {
            Says::MaybeSecret
        }
        None => Says::Nothing,
    }
}

/// Whether the name's last word is that one, in snake, kebab or camel case.
fn ends_with_word(name: &str, word: &str) -> bool {
    let Some((rest, last)) = name
        .len()
        .checked_sub(word.len())
        .map(|at| name.as_bytes().split_at(at))
    else {
        return false;
    };
    let is_own_word = |before: &u8| {
        !before.is_ascii_alphanumeric()
            || (before.is_ascii_lowercase() && last[0].is_ascii_uppercase())
    };
    last.eq_ignore_ascii_case(word.as_bytes()) && rest.last().is_none_or(is_own_word)
}

/// The words after that directive in `data/masking.txt`.
fn listed(directive: &str) -> Vec<&'static str> {
    let lines = include_str!("../../data/masking.txt")
        .lines()
        .filter_map(|line| line.split_once(' '));
    lines
        .filter(|(first, _)| *first == directive)
        .flat_map(|(_, words)| words.split(' '))
        .collect()
}

/// Whether the values of this map are masked, apart from those of harmless keys.
pub(super) fn is_settings_map(name: &str) -> bool {
    static MAPS: LazyLock<Vec<&str>> = LazyLock::new(|| listed("settings-map"));
    MAPS.contains(&name)
}

pub(super) fn is_harmless_setting(key: &str) -> bool {
    static HARMLESS: LazyLock<Vec<&str>> = LazyLock::new(|| listed("harmless-setting"));
    HARMLESS.contains(&key)
}

/// Keys that a cloud and its tools define, which give nothing away even in a masked map.
pub(super) fn is_well_known_key(key: &str) -> bool {
    static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| listed("well-known-key"));
    is_harmless_setting(key) || KEYS.contains(&key)
}
