//! A list as the block that goes in the configuration.

use std::fmt::Write;

use super::Rules;
use crate::model::{Path, Step};

pub(crate) fn lifecycle(rules: &Rules, placeholders: &[Path]) -> String {
    let mut block = String::new();
    if !placeholders.is_empty() {
        block
            .push_str("# Before 0.14, Terraform ignores a key only if the configuration has it.\n");
    }
    for (key, map) in placeholders.iter().filter_map(|path| path.0.split_last()) {
        let key = hcl_edit::expr::Expression::from(Step::name(key).unwrap_or_default());
        let _ = writeln!(
            block,
            "# Add to {}:  {key} = \"placeholder\"",
            Path(map.to_vec())
        );
    }
    let list = if rules.all || rules.rules.len() <= 1 {
        rules.list()
    } else {
        rules.rules.iter().fold("[\n".to_owned(), |list, rule| {
            list + "    " + &rule.text + ",\n"
        }) + "  ]"
    };
    block + "lifecycle {\n  ignore_changes = " + &list + "\n}"
}
