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
    /// Somewhere inside a list or set that allows several blocks.
    pub(super) is_in_collection: bool,
    /// Inside a map of values or a document, where every byte is the user's.
    pub(super) is_verbatim: bool,
    pub(super) is_in_document: bool,
}

impl<'p> Place<'p> {
    pub(super) fn root(field: &'p Field) -> Self {
        Self {
            field,
            attribute: "",
            depth: 0,
            is_computed: false,
            is_element: false,
            is_in_collection: false,
            is_verbatim: false,
            is_in_document: false,
        }
    }

    pub(super) fn is_block(&self) -> bool {
        self.field.has_blocks() && self.field.kind != Kind::Map && !self.is_in_document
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
        let field = map_element.unwrap_or_else(|| self.field.field(name));
        Place {
            field,
            attribute: name,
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
            is_in_collection: self.is_in_collection || !self.field.single,
            ..*self
        }
    }

    pub(super) fn document(&self) -> Self {
        Self {
            field: self.field.document(),
            is_element: false,
            is_verbatim: true,
            is_in_document: true,
            ..*self
        }
    }
}
