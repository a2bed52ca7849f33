//! One printed plan, as it is gathered, and whether it is whole.

use super::headers::{Header, Verb};
use super::phrases::Counts;
use super::sides::{self, Place};
use super::tree::{self, Entry, Printed, Sign};
use crate::input::json::writer::{Masks, Writer};
use crate::input::plan::{Form, Plan};
use crate::model::{Error, Side, address};
use crate::schema::{Kind, Schema, Schemas};

/// Its lists are JSON as soon as each resource is read, so that only one tree is held at a time.
#[derive(Default)]
pub(super) struct Draft<'t> {
    changes: Writer,
    drift: Writer,
    outputs: Writer,
    counted: Counts,
    pub summary: Option<Counts>,
    /// As a pull-request comment names it.
    pub project: Option<&'t str>,
    /// What the log put before its first line.
    pub stamp: Option<&'t str>,
    pub has_drift: bool,
    /// Its list of actions has begun.
    pub has_actions: bool,
    pub has_outputs: bool,
    /// It says that it has no actions.
    pub is_idle: bool,
    pub is_cut: bool,
    pub is_targeted: bool,
    pub errored: bool,
}

impl Draft<'_> {
    pub fn is_closed(&self) -> bool {
        self.summary.is_some() || self.is_idle
    }

    pub fn has_content(&self) -> bool {
        self.has_drift || self.has_actions || self.has_outputs || self.errored
    }

    /// `symbol` is what stands before the word `resource`.
    pub fn add_resource(
        &mut self,
        header: &Header,
        symbol: &str,
        mut entry: Entry,
        schemas: &Schemas,
    ) {
        let actions: &[&str] = match (header.verb, symbol) {
            (Verb::Create, _) => &["create"],
            (Verb::Update | Verb::Drifted, _) => &["update"],
            (Verb::Delete | Verb::Vanished, _) => &["delete"],
            (Verb::Replace, _) if symbol.contains('.') => &["create", "forget"],
            (Verb::Replace, _) if symbol.starts_with('+') => &["create", "delete"],
            (Verb::Replace, _) => &["delete", "create"],
            (Verb::Read, _) => &["read"],
            (Verb::Forget, _) => &["forget"],
            (Verb::Keep, _) => &["no-op"],
            (Verb::Unknown, _) => &["not recognised in the text"],
        };
        let out = if matches!(header.verb, Verb::Drifted | Verb::Vanished) {
            self.has_drift = true;
            &mut self.drift
        } else {
            // A refresh-only plan lists its moves among the drift.
            self.has_actions |= header.verb != Verb::Keep || !self.has_drift;
            self.count(actions, header.is_import);
            &mut self.changes
        };
        out.raw("{")
            .optional("address", header.address)
            .optional("previous_address", header.previous_address)
            .optional("deposed", header.deposed)
            .optional("action_reason", header.reason);
        out.key("change").raw("{");
        if header.is_import {
            out.key("importing").raw("{}");
        }
        let (schema, mut paths) = (
            schemas.of(&address::resource_type(header.address)),
            Vec::new(),
        );
        if header.verb == Verb::Replace {
            sides::replace_paths(&entry, &schema.root, &mut Vec::new(), &mut paths);
        }
        tree::share_names(vec![&mut entry]);
        show_recency(&mut entry, &schema);
        write_change(
            out.key("replace_paths").value(&paths),
            actions,
            &entry,
            &schema,
        );
        out.close("}}");
    }

    fn count(&mut self, actions: &[&str], is_import: bool) {
        let has = |action| usize::from(actions.contains(&action));
        let counted = &mut self.counted;
        counted.add += has("create");
        counted.change += has("update");
        counted.destroy += has("delete");
        counted.import += usize::from(is_import);
        *counted.forget.get_or_insert(0) += has("forget");
    }

    pub fn add_output(&mut self, name: &str, mut entry: Entry) {
        let action = match entry.sign {
            Sign::None => "no-op",
            Sign::Add => "create",
            Sign::Remove => "delete",
            Sign::Change => "update",
        };
        tree::share_names(vec![&mut entry]);
        write_change(
            self.outputs.key(name).raw("{"),
            &[action],
            &entry,
            &Schema::default(),
        );
        self.outputs.close("}");
    }

    /// Why the text cannot be all of the plan.
    fn gap(&self) -> Option<String> {
        let counted = |stated: Counts| Counts {
            forget: stated.forget.map(|_| self.counted.forget.unwrap_or(0)),
            ..self.counted
        };
        let spell = |counts: Counts| {
            let rare = [
                (counts.import, "import"),
                (counts.forget.unwrap_or(0), "forget"),
                (counts.other, "invoke"),
            ];
            let rare: String = rare
                .iter()
                .filter(|(number, _)| *number > 0)
                .map(|(number, verb)| format!(", {number} to {verb}"))
                .collect();
            format!(
                "{} to add, {} to change, {} to destroy{rare}",
                counts.add, counts.change, counts.destroy
            )
        };
        match self.summary {
            Some(stated) if stated != counted(stated) => Some(format!(
                "its summary says {}, but the text lists {}",
                spell(stated),
                spell(counted(stated))
            )),
            _ if self.is_cut => Some("part of the text is cut off".to_owned()),
            None if self.has_actions || !self.is_idle => {
                Some("the text has no summary, so it may be cut off".to_owned())
            }
            _ => None,
        }
    }

    pub fn into_plan(self, name: &str) -> Result<Plan, Error> {
        let (gap, mut out) = (self.gap(), Writer::default());
        out.raw("{").key("errored").value(&self.errored);
        out.key("complete")
            .value(&(gap.is_none() && !self.is_targeted && !self.errored));
        out.key("resource_changes")
            .raw("[")
            .close(&self.changes.finish())
            .close("]");
        out.key("resource_drift")
            .raw("[")
            .close(&self.drift.finish())
            .close("]");
        out.key("output_changes")
            .raw("{")
            .close(&self.outputs.finish())
            .close("}}");
        let mut plan = out.into_plan(name, Form::Text)?;
        plan.text_gap = gap;
        Ok(plan)
    }
}

/// Only recent providers have certain blocks as sets, whose elements are both removed and added.
/// The attribute that would say so is hidden.
fn show_recency(resource: &mut Entry, schema: &Schema) {
    let (Printed::Object(object), Some(name)) = (&mut resource.value, schema.recent_if) else {
        return;
    };
    let is_recent = object.members.iter().any(|(name, member)| {
        let (field, Printed::Blocks(blocks)) = (schema.root.field(name), &member.value) else {
            return false;
        };
        let has = |sign| blocks.iter().any(|block| block.sign == sign);
        field.varies && field.kind == Kind::Set && has(Sign::Remove) && has(Sign::Add)
    });
    if is_recent {
        let hidden = Entry::new(Sign::None, Printed::Withheld, resource.line);
        object.members.entry(name.into()).or_insert(hidden);
    }
}

fn write_change(out: &mut Writer, actions: &[&str], entry: &Entry, schema: &Schema) {
    out.key("actions").value(&actions);
    let [before, after] = [("before", Side::Before), ("after", Side::After)].map(|(key, side)| {
        if entry.sign.is_on(side) {
            sides::write(
                out.key(key),
                entry,
                Place {
                    side,
                    field: &schema.root,
                    is_legacy: schema.is_legacy(),
                    is_added_again: false,
                    is_in_whole_element: false,
                },
            )
        } else {
            Masks::default()
        }
    });
    out.masks(&before, &after);
}
