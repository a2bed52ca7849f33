//! Any text is refused or taken, as a list and as a `.tf` file. A list that is taken is taken
//! again in the spelling that plansift gives it.
#![no_main]

use plansift_core::{Input, Review};

const PLAN: &str = r#"{"terraform_version": "0.13.7", "resource_changes": [{
    "address": "azurerm_application_gateway.main",
    "change": {
        "actions": ["update"],
        "before": {"tags": {"a": "1"}, "sku": [{"capacity": 1}], "probe": [{"name": "p"}], "url_path_map": [{"name": "m"}]},
        "after": {"tags": {"b": "2"}, "sku": [{"capacity": 2}], "probe": [], "url_path_map": []}
    }
}]}"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let inputs = [
        Input::read("plan.json", PLAN.into()),
        Input::read("main.tf", text.into()),
    ];
    let mut review = Review::open(inputs.into_iter().flatten().collect()).unwrap();
    if review.set_rules(0, Some(text)).is_ok() {
        let list = review.resource(0).unwrap().ignoring.what_if.unwrap();
        assert_eq!(review.set_rules(0, Some(&list)), Ok(()), "{list}");
    }
});
