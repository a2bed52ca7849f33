//! Browsers compile WebAssembly as it is called, and optimise only what has run for a while.
//! Sifting a made-up gateway while the user looks for a file spares the first real plan that wait.

use plansift_core::Input;
use serde_json::{Value, json};

use crate::session::Desk;

const SITES: usize = 100;
const ROUNDS: usize = 3;

fn gateway(unset: &Value) -> Value {
    let each = |block: &dyn Fn(String) -> Value| {
        Value::from_iter((0..SITES).map(|site| block(format!("site-{site}.example"))))
    };
    json!({
        "frontend_ip_configuration": [{"name": "it"}],
        "frontend_port": [{"name": "it", "port": 80}],
        "backend_address_pool": each(&|name| json!({"name": name, "fqdns": [name], "id": "/subscriptions/0/resourceGroups/it"})),
        "backend_http_settings": each(&|name| json!({"name": name, "path": unset, "port": 80, "protocol": "Http"})),
        "http_listener": each(&|name| json!({
            "name": name, "host_name": name, "protocol": "Http", "ssl_certificate_name": unset,
            "frontend_ip_configuration_name": "it", "frontend_port_name": "it",
        })),
        "request_routing_rule": each(&|name| json!({
            "name": name, "http_listener_name": name, "url_path_map_name": unset,
            "backend_address_pool_name": name, "backend_http_settings_name": name,
        })),
    })
}

pub fn run() {
    let masks = json!({"http_listener": vec![json!({"id": true}); SITES]});
    let change = json!({"actions": ["update"], "before": gateway(&json!("")), "after": gateway(&Value::Null), "after_unknown": masks});
    let plan = json!({"planned_values": change, "resource_changes": [{"address": "azurerm_application_gateway.it", "change": change}]});
    for _ in 0..ROUNDS {
        let mut desk = Desk::default();
        let _ = desk.open(Vec::from_iter(Input::read_text("warm-up", plan.to_string())));
        let _ = serde_json::to_string(&desk.screen());
    }
}
