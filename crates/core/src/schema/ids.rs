//! Resource ids in which letter case means nothing.

use crate::model::glob;

#[derive(Clone, Default)]
pub(crate) struct CaselessIds {
    /// How such an id starts, with a pattern for each segment.
    pub(super) starts: Vec<&'static str>,
    /// An attribute with one of these in its name holds text for another reader, even if it looks like an id.
    pub(super) except: Vec<&'static str>,
}

impl CaselessIds {
    pub fn include(&self, attribute: &str, text: &str) -> bool {
        text.starts_with('/')
            && self.starts.iter().any(|start| starts_like(text, start))
            && !text.contains([' ', '\n', '?', '*'])
            && !self.except.iter().any(|word| attribute.contains(word))
    }
}

fn starts_like(id: &str, start: &str) -> bool {
    let mut segments = id.split('/');
    start.split('/').all(|pattern| {
        let segment = segments.next().unwrap_or_default();
        segment.eq_ignore_ascii_case(pattern) || glob::matches(pattern, segment)
    })
}
