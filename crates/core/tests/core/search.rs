//! Finding resources by what their rows show.

use crate::support::*;

#[test]
fn rows_are_found_as_they_read_and_actions_by_name() {
    let review = open(&plan_of([
        change(
            "thing.a",
            &["update"],
            &json!({"port": 80, "enabled": false}),
            &json!({"port": 8090, "enabled": true}),
        ),
        change(
            "thing.b",
            &["delete", "create"],
            &json!({"ratio": 0.25, "host": "Shop.example"}),
            &json!({"ratio": 0.75, "host": "Shop.example"}),
        ),
        change(
            "thing.c",
            &["update"],
            &json!({"size": 8090, "key": marked("first-secret-value")}),
            &json!({"size": 1, "key": marked("second-secret-value")}),
        ),
    ]));
    let saved = try_open(serde_json::to_vec(&review.export()).unwrap()).unwrap();
    let expected: [(&str, &[usize]); 10] = [
        ("true", &[0]),
        ("0.75", &[1]),
        ("8090", &[0, 2]),
        ("port = 8090", &[0]),
        ("port=8090", &[0]),
        ("host = \"shop.example\"", &[1]),
        ("Replace", &[1]),
        ("thing.c", &[2]),
        ("secret-value", &[]),
        ("port = 1", &[]),
    ];
    for (query, found) in expected {
        assert_eq!(review.search(query), found, "{query}");
        assert_eq!(saved.search(query), found, "{query} in the saved report");
    }
}
