//! The files that the build put beside the page's script.

pub fn url(name: &str) -> String {
    gloo::utils::body()
        .get_attribute("data-assets")
        .unwrap_or_default()
        + name
}
