//! Resource addresses, such as `module.edge["west"].azurerm_public_ip.this[0]`.

/// The address with each instance key, brackets included, put through `replace`.
pub(crate) fn map_keys(address: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let mut result = String::new();
    let (mut key_start, mut in_string, mut escaped) = (None, false, false);
    for (at, character) in address.char_indices() {
        match (key_start, character) {
            (None, '[') => key_start = Some(at),
            (None, _) => result.push(character),
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(_), '"') => in_string = !in_string,
            (Some(start), ']') if !in_string => {
                result.push_str(&replace(&address[start..=at]));
                key_start = None;
            }
            (Some(_), _) => {}
        }
    }
    result
        + &key_start
            .map(|start| replace(&address[start..]))
            .unwrap_or_default()
}

/// The address of the block in the configuration that all instances share.
pub(crate) fn without_keys(address: &str) -> String {
    map_keys(address, |_| String::new())
}

pub(crate) fn resource_type(address: &str) -> String {
    without_keys(address)
        .rsplit('.')
        .nth(1)
        .unwrap_or_default()
        .to_owned()
}
