//! HCL expressions as Terraform's JSON gives them: a constant, or what they refer to.

use std::fmt::Write;

use hcl_edit::expr::{Expression, ForExpr, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::structure::Body;
use hcl_edit::template::ForTemplateExpr;
use hcl_edit::visit::{self, Visit};
use serde_json::{Map, Value as Json, json};

/// A reference is cut to this many steps, since it is listed once for each.
const LONGEST_REFERENCE: usize = 12;

/// The arguments and blocks of a body, without those named. Terraform leaves `dynamic` blocks out too.
pub(super) fn of_body(body: &Body, left_out: &[&str]) -> Map<String, Json> {
    let mut members = Map::new();
    for attribute in body
        .attributes()
        .filter(|it| !left_out.contains(&it.key.as_str()))
    {
        members.insert(
            attribute.key.as_str().to_owned(),
            of_expression(&attribute.value),
        );
    }
    for block in body.blocks() {
        let name = block.ident.as_str();
        if name != "dynamic"
            && !left_out.contains(&name)
            && let Json::Array(blocks) = members.entry(name).or_insert(Json::Array(Vec::new()))
        {
            blocks.push(of_body(&block.body, &[]).into());
        }
    }
    members
}

pub(super) fn of_expression(expression: &Expression) -> Json {
    if let Some(value) = constant(expression) {
        return json!({"constant_value": value});
    }
    let mut references = References::default();
    references.visit_expr(expression);
    if references.found.is_empty() {
        json!({})
    } else {
        json!({"references": references.found})
    }
}

/// The value, if it is written out.
pub(super) fn constant(expression: &Expression) -> Option<Json> {
    Some(match expression {
        Expression::Null(_) => Json::Null,
        Expression::Bool(flag) => (*flag.value()).into(),
        Expression::Number(number) => Json::Number(number.value().to_string().parse().ok()?),
        Expression::String(text) => text.as_str().into(),
        Expression::HeredocTemplate(heredoc) => {
            let parts = heredoc
                .template
                .iter()
                .map(|part| Some(part.as_literal()?.as_str()));
            parts.collect::<Option<String>>()?.into()
        }
        Expression::Parenthesis(wrapper) => constant(wrapper.inner())?,
        Expression::Array(items) => items.iter().map(constant).collect::<Option<_>>()?,
        Expression::Object(members) => {
            let mut object = Map::new();
            for (key, value) in members.iter() {
                let name = match key {
                    ObjectKey::Ident(name) => name.as_str(),
                    ObjectKey::Expression(name) => name.as_str()?,
                };
                object.insert(name.to_owned(), constant(value.expr())?);
            }
            object.into()
        }
        _ => return None,
    })
}

#[derive(Default)]
struct References {
    found: Vec<String>,
    /// The names that the `for` expressions around the visited one bind.
    bound: Vec<String>,
}

impl References {
    /// The reference, and each shorter one that still names an object.
    fn add(&mut self, root: &str, traversal: &Traversal) {
        let (mut reference, start) = (root.to_owned(), self.found.len());
        for (position, operator) in traversal
            .operators
            .iter()
            .take(LONGEST_REFERENCE)
            .enumerate()
        {
            let _ = match operator.value() {
                TraversalOperator::GetAttr(name) => write!(reference, ".{}", name.as_str()),
                TraversalOperator::LegacyIndex(index) => write!(reference, "[{}]", index.value()),
                TraversalOperator::Index(key) => match constant(key) {
                    Some(key) => write!(reference, "[{key}]"),
                    None => break,
                },
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => break,
            };
            if position > 0 || !["data", "ephemeral"].contains(&root) {
                self.found.push(reference.clone());
            }
        }
        // Terraform lists a module's instance without the module.
        if root == "module"
            && self
                .found
                .get(start + 1)
                .is_some_and(|it| it.ends_with(']'))
        {
            self.found.remove(start);
        }
        self.found[start..].reverse();
    }
}

impl Visit for References {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        if let Some(root) = traversal.expr.as_variable()
            && !self.bound.iter().any(|name| name == root.as_str())
        {
            self.add(root.as_str(), traversal);
        }
        visit::visit_traversal(self, traversal);
    }

    fn visit_for_expr(&mut self, node: &ForExpr) {
        self.visit_expr(&node.intro.collection_expr);
        let outer = self.bound.len();
        let names = node.intro.key_var.iter().chain([&node.intro.value_var]);
        self.bound
            .extend(names.map(|name| name.as_str().to_owned()));
        let condition = node.cond.iter().map(|condition| &condition.expr);
        for part in node
            .key_expr
            .iter()
            .chain([&node.value_expr])
            .chain(condition)
        {
            self.visit_expr(part);
        }
        self.bound.truncate(outer);
    }

    fn visit_for_template_expr(&mut self, node: &ForTemplateExpr) {
        self.visit_expr(&node.collection_expr);
        let outer = self.bound.len();
        let names = node.key_var.iter().chain([&node.value_var]);
        self.bound
            .extend(names.map(|name| name.as_str().to_owned()));
        self.visit_template(&node.template);
        self.bound.truncate(outer);
    }
}
