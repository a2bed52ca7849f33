//! The plan as Terraform's renderer pairs it: a set's elements only if exactly equal, a list's by index.

use foldhash::HashMap;

use super::pairing::Pairing;
use super::{Differ, Place, fingerprint};
use crate::model::value::{NULL, Value, aligned};
use crate::model::{DiffNode, Name, Note, Printed, Reason, Shape, Side, Sides, Status};
use crate::schema::Kind;

impl Differ<'_> {
    /// How many top-level blocks Terraform prints with each sign. None without a schema.
    pub fn printed(&self, before: &Value, after: &Value) -> Option<Printed> {
        let mut total = Printed::default();
        for (name, old, new) in aligned(before, after) {
            let field = self.schema.root.field(name);
            let (old, new) = (old.unwrap_or(&NULL), new.unwrap_or(&NULL));
            // Terraform hides the elements of a sensitive attribute, though not those of a block type.
            let is_printed =
                field.has_blocks() && (field.is_block || (new.is_open() && !new.is_unknown()));
            if !is_printed || old == new || !matches!(field.kind, Kind::List | Kind::Set) {
                continue;
            }
            let sides = Sides::new(old.items(), new.items());
            let counts = if field.kind == Kind::Set {
                as_set(sides)
            } else {
                self.as_list(sides)
            };
            if field.varies && !self.is_recent && as_set(sides) != self.as_list(sides) {
                total.at_least = true;
                continue;
            }
            total.removed += counts.removed;
            total.added += counts.added;
            total.edited += counts.edited;
        }
        self.schema.is_known.then_some(total)
    }

    fn as_list(&self, Sides { before, after }: Sides<&[Value]>) -> Printed {
        Printed {
            removed: before.len().saturating_sub(after.len()),
            added: after.len().saturating_sub(before.len()),
            edited: before
                .iter()
                .zip(after)
                .filter(|(old, new)| !self.prints_alike(old, new))
                .count(),
            at_least: false,
        }
    }

    /// For the legacy SDK, Terraform shows `""` as null.
    fn prints_alike(&self, old: &Value, new: &Value) -> bool {
        let is_null = |value: &Value| {
            value.is_null() || (self.is_legacy && value.is_empty() && !value.is_collection())
        };
        if old.is_object() && new.is_object() {
            return aligned(old, new).all(|(_, old, new)| {
                self.prints_alike(old.unwrap_or(&NULL), new.unwrap_or(&NULL))
            });
        }
        if old.is_list() && new.is_list() && old.items().len() == new.items().len() {
            return old
                .items()
                .iter()
                .zip(new.items())
                .all(|(old, new)| self.prints_alike(old, new));
        }
        old == new || (is_null(old) && is_null(new))
    }

    pub(super) fn pair_literally(&self, sides: Sides<&[Value]>, place: Place) -> Pairing {
        if place.field.kind == Kind::Set || !sides.into_iter().flatten().any(Value::is_object) {
            return exactly(sides);
        }
        let mut pairing = Pairing::new(sides.before.len(), sides.after.len());
        pairing.by_tag(|_, index| Some(index as u64));
        pairing
    }

    /// The `sifted` tree with its block types paired as Terraform pairs them. Each block keeps its
    /// sifted status, and `planned` has Terraform's sign for it.
    pub fn as_printed(
        &self,
        before: &Value,
        after: &Value,
        sifted: Vec<DiffNode>,
    ) -> Vec<DiffNode> {
        let literal = Self {
            is_literal: true,
            ..*self
        }
        .resource(before, after);
        let mut literal: HashMap<Name, DiffNode> = literal
            .into_iter()
            .map(|node| (node.name.clone(), node))
            .collect();
        let repair = |sifted: DiffNode| {
            let Some(mut printed) = literal
                .remove(&sifted.name)
                .filter(|node| node.shape.is_block_type())
            else {
                return sifted;
            };
            if self.schema.root.field(&sifted.name.label()).varies && !self.is_recent {
                printed.note = Some(Note::PairedAsSet);
            }
            let by_name: HashMap<&Name, &DiffNode> = sifted
                .children
                .iter()
                .map(|block| (&block.name, block))
                .collect();
            for block in printed
                .children
                .iter_mut()
                .filter(|block| block.status != Status::Unchanged)
            {
                // A block that is printed twice is named twice.
                if let (Shape::Set, Name::Repeated(name, 2)) = (printed.shape, &block.name) {
                    let first = Name::Own(name.clone());
                    if !by_name.contains_key(&block.name) && by_name.contains_key(&first) {
                        block.name = first;
                    }
                }
                if let Some(truth) = by_name.get(&block.name).filter(|_| !block.name.is_number()) {
                    relabel(block, truth);
                }
            }
            DiffNode {
                status: sifted.status,
                reason: sifted.reason,
                planned: sifted.planned,
                ..printed
            }
        };
        sifted.into_iter().map(repair).collect()
    }
}

fn relabel(block: &mut DiffNode, truth: &DiffNode) {
    let printed = block.status;
    block.status = if truth.status == Status::Unchanged {
        Status::Spurious
    } else {
        truth.status
    };
    block.reason = (block.status == Status::Spurious).then_some(Reason::SpuriousParts);
    block.rule.clone_from(&truth.rule);
    if block.status != printed {
        block.planned = Some(printed);
        block.note = (block.status == Status::Changed).then_some(Note::InFactEdited);
    }
}

fn exactly(sides: Sides<&[Value]>) -> Pairing {
    let mut pairing = Pairing::new(sides.before.len(), sides.after.len());
    pairing.by_tag(|side, index| Some(fingerprint::exact(&sides[side][index])));
    pairing
}

fn as_set(sides: Sides<&[Value]>) -> Printed {
    let pairing = exactly(sides);
    Printed {
        removed: pairing.single(Side::Before).count(),
        added: pairing.single(Side::After).count(),
        ..Printed::default()
    }
}
