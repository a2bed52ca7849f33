//! The comment that opens a resource, such as `# aws_vpc.main will be created`.

use crate::model::address;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    Create,
    Update,
    Delete,
    Replace,
    Read,
    Forget,
    /// A move or an import, and nothing else.
    Keep,
    Drifted,
    Vanished,
    Unknown,
}

/// How the sentence goes on after the address, and the reason that it gives.
const VERBS: [(&str, Verb, &str); 14] = [
    ("will be created", Verb::Create, ""),
    ("will be updated in-place", Verb::Update, ""),
    ("will be destroyed", Verb::Delete, ""),
    ("must be replaced", Verb::Replace, ""),
    ("is tainted, so", Verb::Replace, "replace_because_tainted"),
    (
        "will be replaced, as requested",
        Verb::Replace,
        "replace_by_request",
    ),
    (
        "will be replaced due to changes in",
        Verb::Replace,
        "replace_by_triggers",
    ),
    ("will be read during apply", Verb::Read, ""),
    ("will no longer be managed by", Verb::Forget, ""),
    ("will be removed from the", Verb::Forget, ""),
    ("will be imported", Verb::Keep, ""),
    ("has moved to ", Verb::Keep, ""),
    ("has changed", Verb::Drifted, ""),
    ("has been deleted", Verb::Vanished, ""),
];

/// What a remark under the sentence holds, and the reason that it gives. The first that fits counts.
const REASONS: [(&str, &str); 10] = [
    ("was moved to", "delete_because_no_move_target"),
    ("is not in for_each map", "delete_because_each_key"),
    ("is out of range for count", "delete_because_count_index"),
    (
        "because resource does not use",
        "delete_because_wrong_repetition",
    ),
    ("because resource uses", "delete_because_wrong_repetition"),
    ("because module.", "delete_because_no_module"),
    (
        "is not in configuration",
        "delete_because_no_resource_config",
    ),
    (
        "config refers to values not yet known",
        "read_because_config_unknown",
    ),
    (
        "depends on a resource or a module with changes pending",
        "read_because_dependency_pending",
    ),
    (
        "config will be reloaded to verify a check block",
        "read_because_check_nested",
    ),
];

pub(super) struct Header<'t> {
    pub address: &'t str,
    pub previous_address: &'t str,
    pub deposed: &'t str,
    pub verb: Verb,
    pub reason: &'static str,
    pub is_import: bool,
}

impl<'t> Header<'t> {
    /// `comment` is what follows the `# `.
    pub fn read(comment: &'t str) -> Option<Self> {
        let (address, mut sentence) = split_address(comment)?;
        let mut deposed = "";
        if let Some((key, rest)) = sentence
            .strip_prefix("(deposed object")
            .and_then(|rest| rest.split_once(") "))
        {
            (deposed, sentence) = (
                if key.is_empty() {
                    "unnamed"
                } else {
                    key.trim()
                },
                rest,
            );
        }
        let sentence = sentence.replace("has been changed", "has changed");
        let known = VERBS.iter().find(|(start, ..)| sentence.starts_with(start));
        let (_, verb, reason) = *known.unwrap_or(&("", Verb::Unknown, ""));
        let is_import = sentence.starts_with("will be imported");
        let mut header = Self {
            address,
            previous_address: "",
            deposed,
            verb,
            reason,
            is_import,
        };
        if let Some(target) = comment[address.len()..].strip_prefix(" has moved to ") {
            (header.previous_address, header.address) = (address, target.trim_end());
        }
        Some(header)
    }

    /// Takes a further comment, such as `(moved from aws_vpc.old)`.
    pub fn add_remark(&mut self, remark: &'t str) {
        if let Some(previous) = remark.strip_prefix("(moved from ") {
            self.previous_address = previous.trim_end().strip_suffix(')').unwrap_or(previous);
        } else if remark.starts_with("(imported from") || remark.starts_with("(will be imported") {
            self.is_import = true;
        } else if let Some((_, reason)) = REASONS.iter().find(|(words, _)| remark.contains(words)) {
            // A module's resource, too, is named by an address that starts with the module.
            let named = remark.strip_prefix("(because ").and_then(split_address);
            let is_own = named.is_some_and(|(named, _)| {
                address::without_keys(named) == address::without_keys(self.address)
            });
            self.reason = if is_own && *reason == "delete_because_no_module" {
                "delete_because_no_resource_config"
            } else {
                reason
            };
        }
    }
}

/// An address ends at the first space outside the quotes of its keys.
fn split_address(text: &str) -> Option<(&str, &str)> {
    let (mut in_string, mut is_escaped) = (false, false);
    let end = text.bytes().position(|byte| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        byte == b' ' && !in_string
    })?;
    let bare = address::without_keys(&text[..end]);
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c))
    };
    (bare.contains('.') && bare.split('.').all(is_name)).then(|| (&text[..end], &text[end + 1..]))
}
