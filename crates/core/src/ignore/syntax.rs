//! The text of a list, to paths. What is refused here is refused for any resource.

use std::ops::Range;

use foldhash::HashSet;
use hcl_edit::Span;
use hcl_edit::expr::{Expression, TraversalOperator};

use super::slips;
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

/// As an attribute's value, a list may have comments and blank lines around it. So it is read inside this.
const OPENING: &str = "(\n";

/// The text as an expression in parentheses, or the place where it stops being one.
fn expression(list: &str) -> Result<Expression, usize> {
    hcl_edit::parser::parse_expr(&format!("{OPENING}{list}\n)")).map_err(|error| {
        let offset = error.location().offset().saturating_sub(OPENING.len());
        (0..=offset)
            .rfind(|&at| list.is_char_boundary(at))
            .unwrap_or_default()
    })
}

pub(super) fn error_offset(list: &str) -> Option<usize> {
    if is_within_limits(list, DEEPEST_LIST) {
        expression(list).err()
    } else {
        Some(0)
    }
}

fn span_in(list: &str, item: &Expression) -> Range<usize> {
    let span = item.span().unwrap_or_default();
    let [start, end] =
        [span.start, span.end].map(|at| at.saturating_sub(OPENING.len()).min(list.len()));
    start..end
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
    let expression = expression(list).map_err(|offset| slips::explain(list, offset))?;
    let whole = 0..list.len();
    match expression.as_parenthesis().map(|wrapper| wrapper.inner()) {
        Some(Expression::Variable(name)) if name.as_str() == "all" => Ok(Written::All),
        Some(Expression::Array(items)) => {
            let elements = items
                .iter()
                .map(|item| element(list, item, span_in(list, item)));
            Ok(Written::List(elements.collect::<Result<_, _>>()?))
        }
        Some(Expression::String(text)) if text.as_str() == "all" => Err(refusal(
            list,
            &whole,
            "`all` is a keyword, and takes no quotes.".into(),
            Some("all"),
        )),
        Some(single) if path(single).is_ok() || single.is_traversal() => Err(refusal(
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

/// The first list as it is written, with the rules of the second that it lacks.
///
/// Nothing typed is lost: a list that Terraform refuses keeps its fault.
pub fn join_lists(typed: &str, more: &str) -> String {
    let added = match parse(more) {
        Ok(Written::List(elements)) if !typed.trim().is_empty() => elements,
        _ => return more.to_owned(),
    };
    let (present, end) = match parse(typed) {
        Ok(Written::All) => return typed.to_owned(),
        Ok(Written::List(elements)) => {
            let end = elements.last().map(|last| last.span.end);
            (
                HashSet::from_iter(elements.into_iter().map(|it| it.path)),
                end,
            )
        }
        Err(_) => (HashSet::default(), None),
    };
    let lacking = added
        .iter()
        .filter(|element| !present.contains(&element.path));
    let lacking: Vec<&str> = lacking.filter_map(|it| more.get(it.span.clone())).collect();
    if lacking.is_empty() {
        return typed.to_owned();
    }
    let (lead, rest) = match end.and_then(|end| typed.split_at_checked(end)) {
        Some(parts) => parts,
        // An unfinished list is closed, and anything else is added to before its last bracket.
        None => {
            let text = typed.trim_end();
            let is_closed =
                text.starts_with('[') && text.matches('[').count() <= text.matches(']').count();
            let lead = text.strip_suffix(']').filter(|_| is_closed).unwrap_or(text);
            (lead.trim_end().trim_end_matches(','), "]")
        }
    };
    let last_line = lead.rsplit_once('\n').map(|(_, line)| line);
    let separator = match last_line {
        Some(line) => format!(",\n{}", &line[..line.len() - line.trim_start().len()]),
        None => ", ".to_owned(),
    };
    let opening = if end.is_some() || lead.trim_start().starts_with('[') {
        ""
    } else {
        "["
    };
    let before_first = if lead.ends_with('[') { "" } else { &separator };
    format!(
        "{opening}{lead}{before_first}{}{rest}",
        lacking.join(&separator)
    )
}

fn element(list: &str, item: &Expression, span: Range<usize>) -> Result<Element, Refusal> {
    let Expression::String(quoted) = item else {
        return match path(item) {
            Ok(path) => Ok(Element {
                path,
                is_quoted: false,
                span,
            }),
            Err((cause, mend)) => {
                let written = list.get(span.clone()).unwrap_or_default();
                Err(match slips::with_quoted_keys(written) {
                    quoted if quoted != written => {
                        refusal(list, &span, slips::BARE_KEY.to_owned(), Some(&quoted))
                    }
                    _ => refusal(list, &span, cause.to_owned(), mend.as_deref()),
                })
            }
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
                    "A rule cannot name one attribute of every block: only one block of a list, or all of them whole.",
                    Some(path.to_string()),
                ));
            }
        };
        path.0.push(step.ok_or((STATIC, None))?);
    }
    Ok(path)
}
