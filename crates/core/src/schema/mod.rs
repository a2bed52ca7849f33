//! What a plan leaves out about its resources: which collections are sets, what is computed or
//! sensitive, how blocks are keyed and whether their order counts.
//!
//! The facts are data: tables generated from provider schemas, and a hand-kept overlay.

mod ids;
mod mirror;
mod overlay;
mod provider;
mod table;
pub mod tables;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;

use ids::CaselessIds;
pub(crate) use mirror::Mirror;
pub use provider::schema_table;
pub(crate) use table::Table;

use crate::model::value::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A scalar, or anything that the schema does not describe.
    #[default]
    Plain,
    List,
    Set,
    Map,
    Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Source {
    #[default]
    Input,
    /// Optional and computed: the configuration may set it.
    Either,
    Computed,
}

/// What a string holds, where other bytes can mean the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Content {
    #[default]
    Bytes,
    Json,
    IamPolicy,
}

#[derive(Clone, Default)]
pub(crate) struct Field {
    pub kind: Kind,
    pub source: Source,
    /// A list or set that allows one element.
    pub single: bool,
    /// Written as a block, not as an attribute.
    pub is_block: bool,
    pub sensitive: bool,
    /// A list in one major version and a set in another.
    pub varies: bool,
    /// The fields of an object, or of a collection's elements, where these are objects.
    pub fields: Option<Arc<Fields>>,
    pub key: Option<&'static str>,
    pub unordered: bool,
    /// Compared by index and byte for byte.
    pub pinned: bool,
    pub content: Content,
    /// What the server fills in when the field is unset.
    pub default: Option<Value<'static>>,
    /// Keys of this map that the provider writes from other arguments.
    pub mirrors: Vec<Mirror>,
    /// The map whose keys the provider copies into this one.
    pub follows: Option<&'static str>,
}

pub(crate) type Fields = HashMap<Box<str>, Field>;

static PLAIN: Field = Field {
    kind: Kind::Plain,
    source: Source::Input,
    single: false,
    is_block: false,
    sensitive: false,
    varies: false,
    fields: None,
    key: None,
    unordered: false,
    pinned: false,
    content: Content::Bytes,
    default: None,
    mirrors: Vec::new(),
    follows: None,
};

impl Field {
    pub fn plain() -> &'static Field {
        &PLAIN
    }

    /// A member that the table does not know is an ordinary input.
    pub fn field(&self, name: &str) -> &Field {
        self.fields
            .as_ref()
            .and_then(|fields| fields.get(name))
            .unwrap_or(&PLAIN)
    }

    pub fn has_blocks(&self) -> bool {
        self.fields.is_some()
    }

    /// The facts about each value, if this is a map of objects.
    pub fn map_element(&self) -> Option<Field> {
        let fields = self.fields.as_ref().filter(|_| self.kind == Kind::Map)?;
        Some(Field {
            kind: Kind::Object,
            fields: Some(fields.clone()),
            ..Field::default()
        })
    }

    pub fn is_ordered(&self) -> bool {
        self.kind != Kind::Set && !self.unordered
    }

    /// The attribute that identifies these elements: the overlay's, or else an evident one.
    pub fn key_of<'v, 'a: 'v>(
        &self,
        mut elements: impl Iterator<Item = &'v Value<'a>>,
    ) -> Option<&'static str> {
        let evident = |element: &Value| {
            ["name", "key"]
                .into_iter()
                .find(|key| element.get(key).sealed().is_some())
        };
        self.key.or_else(|| elements.find_map(evident))
    }

    /// What is known about the JSON document in this string.
    pub fn document(&self) -> &'static Field {
        static IAM_POLICY: LazyLock<Field> = LazyLock::new(overlay::iam_policy);
        if self.content == Content::IamPolicy {
            &IAM_POLICY
        } else {
            &PLAIN
        }
    }

    pub fn has_sensitive_field(&self) -> bool {
        let mut fields = self.fields.iter().flat_map(|fields| fields.values());
        fields.any(|field| field.sensitive || field.has_sensitive_field())
    }
}

/// The facts about one resource type.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub root: Field,
    pub is_known: bool,
    pub caseless_ids: CaselessIds,
    /// An attribute that only the versions have in which varying fields took their latest kind.
    recent_if: Option<&'static str>,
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
    read: Mutex<HashMap<String, Arc<Schema>>>,
}

impl Schemas {
    pub fn supply(&mut self, table: Table) {
        self.supplied.push(table);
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
        let provider = resource_type.split('_').next().unwrap_or_default();
        let built_in = tables::of(provider).and_then(|table| table.fields(resource_type));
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
        schema
    }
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
