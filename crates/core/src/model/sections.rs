//! The format of the project's data files: `[subjects]`, then a directive on each line.

use super::glob;

pub(crate) struct Section {
    /// Patterns for resource types, or one `@name` of something else.
    pub subjects: Vec<&'static str>,
    pub lines: Vec<&'static str>,
}

impl Section {
    pub fn read_all(text: &'static str) -> Vec<Self> {
        let mut sections: Vec<Self> = Vec::new();
        for line in text
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            if let Some(subjects) = line.strip_prefix('[') {
                sections.push(Self {
                    subjects: subjects.trim_end_matches(']').split(' ').collect(),
                    lines: Vec::new(),
                });
            } else if let Some(section) = sections.last_mut() {
                section.lines.push(line);
            }
        }
        sections
    }

    pub fn is_about(&self, resource_type: &str) -> bool {
        self.subjects
            .iter()
            .any(|pattern| !pattern.starts_with('@') && glob::matches(pattern, resource_type))
    }
}
