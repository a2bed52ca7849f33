//! Fetches the provider tables. All are fetched, whatever a plan holds, so no request tells anything about one.

use gloo::net::http::Request;
use plansift_core::tables;

/// A table that does not arrive stays missing, and the core then opens no plan.
pub async fn fetch() {
    if tables::are_complete() {
        return;
    }
    for provider in tables::PROVIDERS {
        // The worker's script lies in the same folder.
        if let Ok(response) = Request::get(&format!("{provider}.schema.txt")).send().await
            && response.ok()
            && let Ok(text) = response.text().await
        {
            tables::install(provider, text);
        }
    }
}
