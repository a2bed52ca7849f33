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

/// Its instance keys, each with its brackets.
pub(crate) fn keys(address: &str) -> Vec<String> {
    let mut keys = Vec::new();
    if address.contains('[') {
        map_keys(address, |key| {
            keys.push(key.to_owned());
            String::new()
        });
    }
    keys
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

/// The module instance that it is in, which is empty at the root, and the rest.
pub(crate) fn split_module(address: &str) -> (&str, &str) {
    let mut rest = address;
    while let Some(inner) = rest.strip_prefix("module.") {
        let name = inner.find(['.', '[']).unwrap_or(inner.len());
        let key = if inner[name..].starts_with('[') {
            keys(&inner[name..]).first().map_or(0, String::len)
        } else {
            0
        };
        let Some(after) = inner[name + key..].strip_prefix('.') else {
            break;
        };
        rest = after;
    }
    (
        address[..address.len() - rest.len()].trim_end_matches('.'),
        rest,
    )
}

/// Whether it is no data source or ephemeral resource.
pub(crate) fn is_managed(address: &str) -> bool {
    let (_, resource) = split_module(address);
    !resource.starts_with("data.") && !resource.starts_with("ephemeral.")
}

/// The module instance that it is in, unless that is the root.
pub(crate) fn module(address: &str) -> Option<String> {
    let (module, _) = split_module(address);
    (!module.is_empty()).then(|| module.to_owned())
}
