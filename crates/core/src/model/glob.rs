//! Patterns in which `*` stands for any run of characters and `?` for one.

pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (mut in_pattern, mut in_text) = (0, 0);
    let mut last_star = None;
    while in_text < text.len() {
        match (pattern.get(in_pattern), last_star) {
            (Some(b'*'), _) => {
                in_pattern += 1;
                last_star = Some((in_pattern, in_text));
            }
            (Some(&wanted), _) if wanted == b'?' || wanted == text[in_text] => {
                in_pattern += 1;
                in_text += 1;
            }
            (_, Some((after_star, start))) => {
                (in_pattern, in_text) = (after_star, start + 1);
                last_star = Some((after_star, in_text));
            }
            (_, None) => return false,
        }
    }
    pattern[in_pattern..].iter().all(|&byte| byte == b'*')
}
