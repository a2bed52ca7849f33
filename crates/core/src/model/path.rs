//! A place in a resource, as `replace_paths` and `ignore_changes` name one.

use std::fmt;

use crate::model::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    /// `.name`
    Attribute(String),
    /// `["name"]`
    Key(String),
    Index(usize),
}

impl Step {
    /// A key as an HCL string, in which nothing reads as a template.
    pub fn quoted(key: &str) -> String {
        hcl_edit::expr::Expression::from(key).to_string()
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) | Self::Key(name) => Some(name),
            Self::Index(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(pub Vec<Step>);

impl Path {
    /// A step that is neither a name nor an index, such as a set's element, ends the path.
    pub fn from_json(steps: &Value) -> Self {
        let step = |step: &Value| match step.text() {
            Some(name) => Some(Step::Attribute(name.to_owned())),
            None => Some(Step::Index(step.integer()?.try_into().ok()?)),
        };
        Self(steps.items().iter().map_while(step).collect())
    }

    pub fn attribute(name: &str) -> Self {
        Self(vec![Step::Attribute(name.to_owned())])
    }

    pub fn map_key(map: &str, key: &str) -> Self {
        Self(vec![
            Step::Attribute(map.to_owned()),
            Step::Key(key.to_owned()),
        ])
    }

    pub fn root(&self) -> &str {
        self.0.first().and_then(Step::name).unwrap_or_default()
    }

    pub fn find<'v, 'a>(&self, root: &'v Value<'a>) -> Option<&'v Value<'a>> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Attribute(name) | Step::Key(name) => value.member(name),
            Step::Index(index) => value.items().get(*index),
        })
    }

    pub fn find_mut<'v, 'a>(&self, root: &'v mut Value<'a>) -> Option<&'v mut Value<'a>> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Attribute(name) | Step::Key(name) => value.member_mut(name),
            Step::Index(index) => value.items_mut().get_mut(*index),
        })
    }
}

/// In HCL.
impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(position, step)| match step {
                Step::Attribute(name) if position == 0 => out.write_str(name),
                Step::Attribute(name) => write!(out, ".{name}"),
                Step::Key(key) => write!(out, "[{}]", Step::quoted(key)),
                Step::Index(index) => write!(out, "[{index}]"),
            })
    }
}

/// Paths, each of which stands for all that lies inside it too.
#[derive(Default)]
pub(crate) struct PathSet(foldhash::HashSet<Vec<Step>>);

impl PathSet {
    /// `.name` and `["name"]` lead to the same place.
    fn plain(path: &Path) -> Vec<Step> {
        path.0
            .iter()
            .map(|step| {
                step.name()
                    .map_or_else(|| step.clone(), |name| Step::Key(name.to_owned()))
            })
            .collect()
    }

    pub fn insert(&mut self, path: &Path) {
        self.0.insert(Self::plain(path));
    }

    /// Whether the path is one of these or lies inside one.
    pub fn covers(&self, path: &Path) -> bool {
        let steps = Self::plain(path);
        (0..=steps.len()).any(|length| self.0.contains(&steps[..length]))
    }
}
