//! The secrets of a plan, gathered so that unmarked copies of them can be found.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashSet;

use super::rules::Rules;
use super::{names, shapes};
use crate::input::Plan;
use crate::model::Error;
use crate::model::value::{Secrecy, Value, hash};
use crate::schema::{Field, Schemas};

/// A shorter match could be an accident.
const SHORTEST_COPY: usize = 8;
/// The same, for a value that is hidden only because its whole map or list is.
const SHORTEST_COVERED_COPY: usize = 16;
/// Enough of a long secret to know it by.
const LONGEST_PATTERN: usize = 64;

#[derive(Default)]
pub(crate) struct Secrets {
    finder: Option<AhoCorasick>,
    short: HashSet<u64>,
}

impl Secrets {
    /// Reads every value of the plans, so it also refuses those that cannot be read.
    pub fn gather<'p>(
        plans: impl IntoIterator<Item = &'p Plan>,
        schemas: &Schemas,
    ) -> Result<Self, Error> {
        let mut harvest = Harvest::default();
        for plan in plans {
            harvest
                .plan(plan, schemas)
                .map_err(|error| error.in_file(&plan.name))?;
        }
        if harvest.long.is_empty() {
            return Ok(Self {
                finder: None,
                short: harvest.short,
            });
        }
        let kind = (harvest.long.len() > 100).then_some(AhoCorasickKind::ContiguousNFA);
        let finder = AhoCorasick::builder()
            .kind(kind)
            .build(&harvest.long)
            .map_err(|_| Error::TooLarge)?;
        Ok(Self {
            finder: Some(finder),
            short: harvest.short,
        })
    }

    pub(super) fn occur_in(&self, text: &str) -> bool {
        text.len() >= SHORTEST_COPY
            && self
                .finder
                .as_ref()
                .is_some_and(|finder| finder.is_match(text))
    }

    pub(super) fn include_short(&self, text: &str) -> bool {
        self.short.contains(&hash(text))
    }

    /// Whether a name, key or message holds a secret or looks as if it did.
    pub fn taint(&self, text: &str) -> bool {
        self.occur_in(text) || shapes::secret_parts(text).next().is_some()
    }
}

#[derive(Default)]
pub(super) struct Harvest {
    long: HashSet<Vec<u8>>,
    short: HashSet<u64>,
}

impl Harvest {
    pub fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        if secret.len() < SHORTEST_COPY {
            self.short.insert(hash(secret));
            return;
        }
        let pattern = &secret.as_bytes()[..secret.len().min(LONGEST_PATTERN)];
        if !self.long.contains(pattern) {
            self.long.insert(pattern.to_vec());
        }
    }

    /// Takes the members of a map or list that is secret as a whole. A set of blocks is marked as a
    /// whole for the sake of one value, so its others are no secrets elsewhere.
    pub fn add_members(&mut self, collection: &Value) {
        for member in collection.children().filter_map(Value::reveal) {
            if member.as_str().len() >= SHORTEST_COVERED_COPY {
                self.add(member.as_str());
            }
        }
    }

    fn add_all(&mut self, value: &Value) {
        if let Some(scalar) = value.reveal() {
            self.add(scalar.as_str());
        }
        for child in value.children() {
            self.add_all(child);
        }
    }

    fn search(&mut self, mut value: Value, field: &Field) {
        Rules::harvesting(self).apply(&mut value, field);
    }

    fn variable(&mut self, name: &str, declaration: &Value, value: &Value) {
        if declaration.get("sensitive").is_set() || names::says(name) == names::Says::Secret {
            self.add_all(value);
        }
        let mut value = value.clone();
        if declaration.get("sensitive").is_set() {
            value.hide(Secrecy::Secret);
        }
        self.search(value, Field::plain());
    }

    fn plan(&mut self, plan: &Plan, schemas: &Schemas) -> Result<(), Error> {
        let sources = &plan.sources;
        let declared = plan.value(&sources.root_variables)?;
        for (name, given) in plan.value(&sources.variable_values)?.members() {
            self.variable(name, declared.get(name), given.get("value"));
        }
        for (variables, arguments) in sources
            .modules
            .iter()
            .filter(|(variables, _)| !variables.is_empty())
        {
            let arguments = plan.value(arguments)?;
            for (name, declaration) in plan.value(variables)?.members() {
                self.variable(name, declaration, declaration.get("default"));
                self.variable(name, declaration, arguments.get(name).get("constant_value"));
            }
        }
        for provider in plan.value(&sources.providers)?.children() {
            for (name, expression) in provider.get("expressions").members() {
                self.variable(name, &Value::default(), expression.get("constant_value"));
            }
        }
        for (resource_type, side) in &sources.data_sources {
            self.search(plan.marked(side)?, &schemas.of(resource_type).root);
        }
        for change in &plan.changes {
            let schema = schemas.of(&change.resource_type);
            let drift = change
                .drift
                .iter()
                .flat_map(|drift| [&drift.before, &drift.after]);
            let sides: Vec<_> = [&change.sides.before, &change.sides.after]
                .into_iter()
                .chain(drift)
                .collect();
            for (position, side) in sides.iter().enumerate() {
                if !sides[..position]
                    .iter()
                    .any(|earlier| plan.are_identical(earlier, side))
                {
                    self.search(plan.object(change, side)?, &schema.root);
                }
            }
        }
        Ok(())
    }
}
