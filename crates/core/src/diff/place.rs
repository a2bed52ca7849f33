//! Where in a resource a comparison stands, as far as the rules care.

use crate::schema::{Field, Kind, Source};

#[derive(Clone, Copy)]
pub(crate) struct Place<'p> {
    pub(super) field: &'p Field,
    /// The attribute that this is, or is an element of.
    pub(super) attribute: &'p str,
    /// How many objects lie around it; the resource is the first.
    depth: usize,
    pub(super) is_computed: bool,
    /// Directly in a list or set.
    pub(super) is_element: bool,

    /// Inside a map of values or a document, where every byte is the user's.
    pub(super) is_verbatim: bool,
    /// How many documents lie around it.
    pub(super) documents: u8,
    /// An attribute of a block that the schema describes, or an element of one.
    pub(super) is_declared: bool,
    /// What holds for members of these names at any depth of the document.
    anywhere: &'p Field,
}

impl<'p> Place<'p> {
    pub(super) fn root(field: &'p Field) -> Self {
        Self {
            field,
            attribute: "",
            depth: 0,
            is_computed: false,
            is_element: false,
            is_verbatim: false,
            documents: 0,
            is_declared: false,
            anywhere: Field::plain(),
        }
    }

    pub(super) fn is_block(&self) -> bool {
        self.field.has_blocks() && self.field.kind != Kind::Map && self.documents == 0
    }

    pub(super) fn is_root(&self) -> bool {
        self.depth == 0
    }

    /// Inside a nested block.
    pub(super) fn is_nested(&self) -> bool {
        self.depth > 1
    }

    pub(super) fn member<'m>(&self, name: &'m str, map_element: Option<&'m Field>) -> Place<'m>
    where
        'p: 'm,
    {
        let mut field = map_element.or_else(|| self.field.known(name));
        if self.documents > 0 {
            field = field
                .or_else(|| self.field.known("*"))
                .or_else(|| self.anywhere.known(name));
        }
        let field = field.unwrap_or_else(|| Field::plain());
        Place {
            field,
            attribute: name,
            is_declared: self.is_block(),
            depth: self.depth + 1,
            is_computed: self.is_computed || field.source == Source::Computed,
            is_element: false,
            is_verbatim: self.is_verbatim
                || (self.field.kind == Kind::Map && map_element.is_none())
                || self.attribute == "tags",
            ..*self
        }
    }

    /// An attribute or block type of the block here.
    pub fn at(&self, name: &'p str) -> Self {
        self.member(name, None)
    }

    pub fn element(&self) -> Self {
        Self {
            is_element: true,
            ..*self
        }
    }

    /// The root of the document that stands here.
    pub(super) fn document(&self) -> Self {
        let field = self
            .field
            .parsed
            .as_ref()
            .map_or(Field::plain(), |parsed| &parsed.root);
        Self {
            field,
            anywhere: field.field("**"),
            is_element: false,
            ..self.decoded()
        }
    }

    /// The text that stands here in an encoding.
    pub(super) fn decoded(&self) -> Self {
        Self {
            is_verbatim: true,
            is_declared: false,
            documents: self.documents + 1,
            ..*self
        }
    }

    /// Whether an object here is a document.
    pub(super) fn is_dynamic(&self) -> bool {
        self.documents == 0
            && self
                .field
                .parsed
                .as_ref()
                .is_some_and(|parsed| parsed.is_dynamic)
    }
}
