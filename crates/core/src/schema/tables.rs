//! The generated tables of the providers that plansift knows.
//!
//! They are built in. With the feature `served-tables`, the page fetches them and calls [`install`].

use std::sync::OnceLock;

use super::table::Table;

macro_rules! tables {
    ($($provider:literal)*) => {
        /// Each has the table `data/PROVIDER.schema`.
        pub const PROVIDERS: &[&str] = &[$($provider),*];
        #[cfg(not(feature = "served-tables"))]
        const BUILT_IN: &[&str] = &[$(include_str!(concat!("../../data/", $provider, ".schema"))),*];
    };
}
tables!("azurerm" "aws" "azuread" "google" "helm" "kubernetes" "random" "tls");

static TABLES: [OnceLock<Table>; PROVIDERS.len()] = [const { OnceLock::new() }; PROVIDERS.len()];

/// Takes the text of one provider's table. Any other text, such as a host's fallback page, is left out.
pub fn install(provider: &str, text: String) {
    if let Some(position) = PROVIDERS.iter().position(|known| *known == provider)
        && text.contains(&format!("\n{provider}_"))
    {
        TABLES[position].get_or_init(|| Table::new(text.into()));
    }
}

/// Whether every table is at hand.
pub fn are_complete() -> bool {
    !cfg!(feature = "served-tables") || TABLES.iter().all(|table| table.get().is_some())
}

pub(super) fn of(provider: &str) -> Option<&'static Table> {
    let position = PROVIDERS.iter().position(|known| *known == provider)?;
    #[cfg(not(feature = "served-tables"))]
    TABLES[position].get_or_init(|| Table::new(BUILT_IN[position].into()));
    TABLES[position].get()
}
