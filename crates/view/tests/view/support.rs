//! A workspace, handled as the page handles it.

use std::io::Read;

use plansift_core::Input;
use plansift_view::Workspace;
use plansift_view::protocol::{Action, Item, Row, Screen};
pub use serde_json::{Value, json};

pub struct Page(pub Workspace);

pub fn fixture(name: &str) -> Input {
    let path = format!(
        "{}/../../fixtures/{name}/plan.json.gz",
        env!("CARGO_MANIFEST_DIR")
    );
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
        .read_to_end(&mut bytes)
        .unwrap();
    Input::read(name, bytes).unwrap()
}

/// A plan of updates, each given as its address, before and after.
pub fn updates(changes: &[(&str, Value, Value)]) -> Input {
    let change = |(address, before, after): &(&str, Value, Value)| json!({"address": address, "change": {"actions": ["update"], "before": before, "after": after}});
    let plan = json!({"format_version": "1.2", "resource_changes": Value::from_iter(changes.iter().map(change))});
    Input::read_text("plan.json", plan.to_string()).unwrap()
}

/// A plan in which each of these resources changes its size, from 0 to that number.
pub fn resized(sizes: &[(&str, usize)]) -> Input {
    let change = |&(address, size)| (address, json!({"size": 0}), json!({"size": size}));
    updates(&Vec::from_iter(sizes.iter().map(change)))
}

impl Page {
    pub fn open(input: Input) -> Self {
        let mut page = Self(Workspace::default());
        page.0.open(vec![input]).unwrap();
        page.act(Action::RowsInView(0..1000));
        page.act(Action::ListInView(0..1000));
        page
    }

    pub fn act(&mut self, action: Action) -> Screen {
        self.0.apply(action);
        self.screen()
    }

    pub fn screen(&self) -> Screen {
        self.0.screen()
    }

    pub fn address(&self) -> String {
        self.screen().head.unwrap().resource.address
    }

    pub fn row(&self, name: &str) -> Row {
        self.screen()
            .rows
            .items
            .into_iter()
            .find(|row| row.name == name)
            .expect(name)
    }

    pub fn under_cursor(&self) -> String {
        let screen = self.screen();
        screen
            .rows
            .items
            .into_iter()
            .find(|row| Some(row.index) == screen.cursor)
            .unwrap()
            .name
    }

    /// The addresses in the list.
    pub fn listed(&self) -> Vec<String> {
        let address = |item| match item {
            Item::Resource { entry, .. } => Some(entry.address),
            _ => None,
        };
        self.screen()
            .list
            .items
            .into_iter()
            .filter_map(address)
            .collect()
    }

    /// The list as it is drawn, with a group's size and a tick after the address.
    pub fn lines(&self) -> Vec<String> {
        let line = |item| match item {
            Item::Heading(it) => format!(
                "{}{} · {}",
                "  ".repeat(it.module.len().max(1) - 1),
                it.title,
                it.count
            ),
            Item::Resource {
                entry,
                stands_for,
                is_ticked,
                ..
            } => {
                let size = if stands_for > 1 {
                    format!(" ×{stands_for}")
                } else {
                    String::new()
                };
                format!(
                    "{}{size}{}",
                    entry.address,
                    if is_ticked == Some(true) { " ✓" } else { "" }
                )
            }
        };
        self.screen().list.items.into_iter().map(line).collect()
    }

    /// Each row's values, as `before | after`.
    pub fn values(&self) -> Vec<String> {
        let line = |row: Row| {
            let text = row.cells.map(|cell| {
                String::from_iter(cell.into_iter().flat_map(|it| it.value).map(|it| it.text))
            });
            format!("{} | {}", text.before, text.after)
        };
        self.screen().rows.items.into_iter().map(line).collect()
    }
}
