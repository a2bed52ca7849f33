//! Follows the configuration's references, through module inputs and outputs, to the resources that they end at.
//!
//! Addresses here have no instance keys.

use std::rc::Rc;

use foldhash::HashMap;

use crate::input::Plan;
use crate::model::value::Value;
use crate::model::{Order, address};

/// Far more modules and locals than any real value passes through.
const LONGEST_WAY: usize = 100;

/// Where an argument's value comes from.
#[derive(Default)]
pub(super) struct Sources {
    /// Resources, each with the attribute that is taken, if one is named.
    pub resources: Vec<(String, Option<String>)>,
    /// Some of it comes through what the plan omits: locals and dynamic blocks.
    pub has_gap: bool,
}

pub(super) struct References<'p> {
    plan: &'p Plan,
    followed: HashMap<(String, String), Rc<Sources>>,
}

impl<'p> References<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self {
            plan,
            followed: HashMap::default(),
        }
    }

    pub fn of_argument(&mut self, resource: &str, argument: &str) -> Rc<Sources> {
        let resource = address::without_keys(resource);
        self.follow(address::split_module(&resource).0, &resource, argument, 0)
    }

    /// `block` is a resource, a module call, an output or the locals of `module`.
    fn follow(&mut self, module: &str, block: &str, argument: &str, depth: usize) -> Rc<Sources> {
        let key = (block.to_owned(), argument.to_owned());
        if let Some(known) = self.followed.get(&key) {
            return known.clone();
        }
        // A circle ends here.
        self.followed.insert(key.clone(), Rc::default());
        let expressions = self.plan.configured(block);
        let expression = if argument.is_empty() {
            Some(&expressions)
        } else {
            expressions.member(argument)
        };
        let mut sources = Sources {
            has_gap: expression.is_none_or(Value::is_null),
            ..Sources::default()
        };
        let mut references = Vec::new();
        if let Some(expression) = expression.filter(|_| depth < LONGEST_WAY) {
            gather(expression, &mut references);
        }
        for reference in &references {
            // A reference is listed with each of its shorter forms.
            if !references.iter().any(|other| {
                other
                    .strip_prefix(&**reference)
                    .is_some_and(|rest| rest.starts_with('.'))
            }) {
                self.resolve(module, block, reference, depth + 1, &mut sources);
            }
        }
        sources.resources.order();
        sources.resources.dedup();
        let sources = Rc::new(sources);
        self.followed.insert(key, sources.clone());
        sources
    }

    fn resolve(
        &mut self,
        module: &str,
        block: &str,
        reference: &str,
        depth: usize,
        sources: &mut Sources,
    ) {
        let inside = |name: &str| {
            if module.is_empty() {
                name.to_owned()
            } else {
                format!("{module}.{name}")
            }
        };
        let further = match reference.split('.').collect::<Vec<_>>()[..] {
            ["var", ..] if module.is_empty() => return,
            ["var", name, ..] => {
                let caller = module
                    .rsplit_once("module.")
                    .map_or("", |(caller, _)| caller.trim_end_matches('.'));
                self.follow(caller, module, name, depth)
            }
            ["module", name, output, ..] => {
                let child = inside(&format!("module.{name}"));
                self.follow(&child, &format!("{child}.output.{output}"), "", depth)
            }
            ["local", name, ..] => self.follow(module, &inside("locals"), name, depth),
            ["each", "value", ..] => self.follow(module, &format!("{block} for_each"), "", depth),
            ["module", _] => return sources.has_gap = true,
            ["each" | "count" | "path" | "terraform" | "self", ..] | [_] | [] => return,
            ["data", kind, name, ref rest @ ..] => {
                return sources.resources.push((
                    inside(&format!("data.{kind}.{name}")),
                    rest.first().map(|it| it.to_string()),
                ));
            }
            [kind, name, ref rest @ ..] => {
                return sources.resources.push((
                    inside(&format!("{kind}.{name}")),
                    rest.first().map(|it| it.to_string()),
                ));
            }
        };
        sources.resources.extend(further.resources.iter().cloned());
        sources.has_gap |= further.has_gap;
    }
}

/// The references of an expression, or of all in a block.
fn gather(expression: &Value, references: &mut Vec<String>) {
    let listed = expression
        .get("references")
        .items()
        .iter()
        .filter_map(Value::text);
    references.extend(listed.map(address::without_keys));
    for (_, inner) in expression
        .members()
        .iter()
        .filter(|(name, _)| name != "constant_value")
    {
        gather(inner, references);
    }
    for block in expression.items() {
        gather(block, references);
    }
}
