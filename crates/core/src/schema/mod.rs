//! What a plan leaves out about its resources: which collections are sets, what is computed or
//! sensitive, how blocks are keyed and whether their order counts.
//!
//! The facts are data: tables generated from provider schemas, and a hand-kept overlay.

mod field;
mod ids;
mod mirror;
mod overlay;
mod provider;
mod table;
pub mod tables;
mod team;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

pub(crate) use field::{Field, Fields, Kind, Source};
use ids::CaselessIds;
pub use provider::{complete_schema_table, schema_table};
pub(crate) use table::Table;
pub(crate) use team::TeamType;

use crate::model::glob;
use crate::model::value::Value;

/// The facts about one resource type.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub root: Field,
    pub is_known: bool,
    /// A team's settings say that it holds data.
    pub is_stateful: bool,
    pub caseless_ids: CaselessIds,
    /// Attributes that tend to tell an unnamed block from its siblings, best first.
    pub identifying: Vec<&'static str>,
    /// An attribute that only the versions have in which varying fields took their latest kind.
    pub recent_if: Option<&'static str>,
}

impl Schema {
    /// The legacy SDK gives every resource an optional and computed `id`.
    pub fn is_legacy(&self) -> bool {
        self.root.field("id").source == Source::Either
    }

    /// Whether this object shows that its varying fields have their latest kind.
    pub fn is_recent(&self, object: &Value) -> bool {
        self.recent_if
            .is_some_and(|name| object.member(name).is_some())
    }
}

/// Finds schemas by resource type, and reads only those that are asked for.
#[derive(Default)]
pub(crate) struct Schemas {
    supplied: Vec<Table>,
    /// By a pattern of type names.
    described: BTreeMap<String, TeamType>,
    read: Mutex<HashMap<String, Arc<Schema>>>,
}

impl Schemas {
    pub fn supply(&mut self, table: Table) {
        self.supplied.push(table);
        self.read = Mutex::default();
    }

    pub fn supplied(&self) -> &[Table] {
        &self.supplied
    }

    pub fn describe(&mut self, types: BTreeMap<String, TeamType>) {
        self.described = types;
        self.read = Mutex::default();
    }

    pub fn of(&self, resource_type: &str) -> Arc<Schema> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(schema) = read.get(resource_type) {
            return schema.clone();
        }
        let schema = Arc::new(self.build(resource_type));
        read.insert(resource_type.to_owned(), schema.clone());
        schema
    }

    fn build(&self, resource_type: &str) -> Schema {
        let built_in = built_in(resource_type);
        let is_built_in = built_in.is_some();
        let supplied = self
            .supplied
            .iter()
            .rev()
            .find_map(|table| table.fields(resource_type));
        let fields = match (supplied, built_in) {
            (Some(supplied), Some(built_in)) => Some(with_secrets_of(&supplied, &built_in)),
            (supplied, built_in) => supplied.or(built_in),
        };
        let is_known = fields.is_some();
        let root = Field {
            kind: Kind::Object,
            fields: Some(fields.unwrap_or_default()),
            ..Field::default()
        };
        let mut schema = Schema {
            root,
            is_known,
            ..Schema::default()
        };
        overlay::apply(resource_type, &mut schema);
        for (pattern, described) in &self.described {
            if glob::matches(pattern, resource_type) {
                schema.is_stateful |= described.stateful;
                // Where order is known to count, no setting may hide a change of it.
                if !is_built_in {
                    described.apply_pairing(&mut schema.root);
                }
            }
        }
        schema
    }
}

fn built_in(resource_type: &str) -> Option<Arc<Fields>> {
    tables::of(resource_type.split('_').next()?)?.fields(resource_type)
}

pub(crate) fn is_built_in(resource_type: &str) -> bool {
    built_in(resource_type).is_some()
}

/// A supplied schema decides, but what any known version calls sensitive stays so.
fn with_secrets_of(supplied: &Fields, built_in: &Fields) -> Arc<Fields> {
    let mut merged = supplied.clone();
    for (name, known) in built_in
        .iter()
        .filter(|(_, field)| field.sensitive || field.has_sensitive_field())
    {
        let field = merged.entry(name.clone()).or_insert_with(|| known.clone());
        field.sensitive |= known.sensitive;
        if let (Some(supplied), Some(built_in)) = (&field.fields, &known.fields) {
            field.fields = Some(with_secrets_of(supplied, built_in));
        }
    }
    Arc::new(merged)
}
