//! The text of a list, to paths. What is refused here is refused for any resource.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, TraversalOperator};

use crate::input::is_within_limits;
use crate::model::words::code;
use crate::model::{Path, Refusal, Step};

const LONGEST_LIST: usize = 65_536;
const DEEPEST_LIST: usize = 6;
const HOW: &str = r#"Write a list like `[probe, sku[0].capacity, tags["owner"]]`, or `all`."#;

pub(super) enum Written {
    All,
    List(Vec<Element>),
}

pub(super) struct Element {
    /// Empty for `"*"`.
    pub path: Path,
    pub is_quoted: bool,
    pub span: Range<usize>,
}

/// A refusal of that part of the list. `mend` is what should stand there.
pub(super) fn refusal(
    list: &str,
    span: &Range<usize>,
    cause: String,
    mend: Option<&str>,
) -> Refusal {
    let lead = list.get(..span.start).unwrap_or_default();
    Refusal {
        line: lead.matches('\n').count() + 1,
        column: lead.rsplit('\n').next().unwrap_or_default().chars().count() + 1,
        cause,
        cure: mend.map_or_else(|| HOW.to_owned(), |mend| format!("Write {}.", code(mend))),
        mended: mend
            .map(|mend| format!("{lead}{mend}{}", list.get(span.end..).unwrap_or_default())),
    }
}

pub(super) fn parse(list: &str) -> Result<Written, Refusal> {
    if list.len() > LONGEST_LIST || !is_within_limits(list, DEEPEST_LIST) {
        return Err(refusal(
            list,
            &(0..0),
            "This is too long or too deeply nested to be a list of paths.".into(),
            None,
        ));
    }
    // As an attribute's value, it may have comments and blank lines around it.
    let wrapped = format!("(\n{list}\n)");
    let unwrap = |span: Range<usize>| {
        let [start, end] = [span.start, span.end].map(|at| at.saturating_sub(2).min(list.len()));
        start..end
    };
    let expression = hcl_edit::parser::parse_expr(&wrapped).map_err(|error| {
        syntax_error(
            list,
            unwrap(error.location().offset()..0).start,
            error.message(),
        )
    })?;
    let whole = 0..list.len();
    match expression.as_parenthesis().map(|wrapper| wrapper.inner()) {
        Some(Expression::Variable(name)) if name.as_str() == "all" => Ok(Written::All),
        Some(Expression::Array(items)) => {
            let elements = items
                .iter()
                .map(|item| element(list, item, unwrap(item.span().unwrap_or_default())));
            Ok(Written::List(elements.collect::<Result<_, _>>()?))
        }
        Some(Expression::String(text)) if text.as_str() == "all" => Err(refusal(
            list,
            &whole,
            "`all` is a keyword, and takes no quotes.".into(),
            Some("all"),
        )),
        Some(single) if path(single).is_ok() => Err(refusal(
            list,
            &whole,
            "A rule must stand in a list.".into(),
            Some(&format!("[{}]", list.trim())),
        )),
        _ => Err(refusal(
            list,
            &whole,
            "This is not a list of paths.".into(),
            None,
        )),
    }
}

/// The rules of both lists, each once. None if either is no list. An empty text has no rules.
pub fn join_lists(one: &str, other: &str) -> Option<String> {
    let mut rules: Vec<String> = Vec::new();
    for list in [one, other]
        .into_iter()
        .filter(|list| !list.trim().is_empty())
    {
        let Written::List(elements) = parse(list).ok()? else {
            return Some("all".to_owned());
        };
        for Element { path, .. } in elements {
            let rule = if path.0.is_empty() {
                "\"*\"".to_owned()
            } else {
                path.to_string()
            };
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
    }
    Some(format!("[{}]", rules.join(", ")))
}

fn syntax_error(list: &str, offset: usize, message: &str) -> Refusal {
    if let Some(dot) = list.find(".[") {
        let start = list[..dot]
            .rfind(|c: char| c.is_whitespace() || ",[".contains(c))
            .map_or(0, |at| at + 1);
        let start = (start..=dot)
            .find(|&at| list.is_char_boundary(at))
            .unwrap_or(dot);
        let end = list[dot..].find(']').map_or(dot + 2, |at| dot + at + 1);
        let mend = format!("{}{}", &list[start..dot], &list[dot + 1..end]);
        return refusal(
            list,
            &(start..end),
            "No dot goes before a bracket.".into(),
            Some(&mend),
        );
    }
    if let Some((_, value)) = list
        .split_once('=')
        .filter(|(lead, _)| lead.trim() == "ignore_changes")
    {
        return refusal(
            list,
            &(0..list.len()),
            "Give only what follows `ignore_changes =`.".into(),
            Some(value.trim()),
        );
    }
    let offset = (0..=offset)
        .rev()
        .find(|&at| list.is_char_boundary(at))
        .unwrap_or(0);
    let cause = if offset == list.len() {
        "The list is not closed.".to_owned()
    } else {
        format!(
            "This is not valid HCL: {}.",
            message.lines().next().unwrap_or_default()
        )
    };
    refusal(list, &(offset..offset), cause, None)
}

fn element(list: &str, item: &Expression, span: Range<usize>) -> Result<Element, Refusal> {
    let Expression::String(quoted) = item else {
        return match path(item) {
            Ok(path) => Ok(Element {
                path,
                is_quoted: false,
                span,
            }),
            Err((cause, mend)) => Err(refusal(list, &span, cause.to_owned(), mend.as_deref())),
        };
    };
    if quoted.as_str() == "*" {
        return Ok(Element {
            path: Path::default(),
            is_quoted: true,
            span,
        });
    }
    let inner = Some(quoted.as_str()).filter(|text| is_within_limits(text, DEEPEST_LIST));
    let is_flat = |text: &&str| {
        text.split('.')
            .skip(1)
            .any(|step| step.starts_with(|c: char| c.is_ascii_digit()))
    };
    let inner = inner.filter(|text| text.contains('"') || !is_flat(text));
    match inner.and_then(|text| path(&hcl_edit::parser::parse_expr(text).ok()?).ok()) {
        Some(path) => Ok(Element {
            path,
            is_quoted: true,
            span,
        }),
        None => {
            let cause = format!(
                "{} is a spelling of Terraform 0.11.",
                code(format!("\"{}\"", quoted.as_str()))
            );
            Err(refusal(
                list,
                &span,
                cause,
                from_flat(quoted.as_str()).as_deref(),
            ))
        }
    }
}

/// Today's spelling of `app_settings.%` or `site_config.0.scm_type`.
fn from_flat(flat: &str) -> Option<String> {
    let is_name = |text: &str| hcl_edit::Ident::try_new(text).is_ok();
    let mut steps = flat
        .split('.')
        .take_while(|step| !matches!(*step, "%" | "#" | "*"));
    let root = Step::Attribute(steps.next().filter(|root| is_name(root))?.to_owned());
    let step = |text: &str| match text.parse() {
        Ok(index) => Step::Index(index),
        Err(_) if is_name(text) => Step::Attribute(text.to_owned()),
        Err(_) => Step::Key(text.to_owned()),
    };
    Some(Path([root].into_iter().chain(steps.map(step)).collect()).to_string())
}

/// The path, or why this is none and the nearest one that is.
fn path(expression: &Expression) -> Result<Path, (&'static str, Option<String>)> {
    const STATIC: &str =
        "Only a fixed path is allowed here: no variable, function or other expression.";
    let (root, operators) = match expression {
        Expression::Traversal(traversal) => (&traversal.expr, &traversal.operators[..]),
        other => (other, &[][..]),
    };
    let root = root
        .as_variable()
        .filter(|root| operators.is_empty() || !["var", "local"].contains(&root.as_str()));
    let mut path = Path::attribute(root.ok_or((STATIC, None))?.as_str());
    for operator in operators {
        let step = match operator.value() {
            TraversalOperator::GetAttr(name) => Some(Step::Attribute(name.as_str().to_owned())),
            TraversalOperator::LegacyIndex(index) => {
                (*index.value()).try_into().ok().map(Step::Index)
            }
            TraversalOperator::Index(Expression::String(key)) => {
                Some(Step::Key(key.as_str().to_owned()))
            }
            TraversalOperator::Index(index) => index
                .as_number()
                .and_then(|it| it.as_u64()?.try_into().ok())
                .map(Step::Index),
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                return Err((
                    "A rule cannot name one attribute of every block.",
                    Some(path.to_string()),
                ));
            }
        };
        path.0
            .push(step.ok_or_else(|| (STATIC, Some(path.to_string())))?);
    }
    Ok(path)
}
