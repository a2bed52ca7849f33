//! One resource's section.

use super::markup::Html;
use super::tree;
use crate::report::{Finding, Resource, Routes, Severity, Status, Trace};

pub(super) fn write(html: &mut Html, resource: &Resource, index: usize, name: &str, is_open: bool) {
    html.tags("<details class=\"resource\" id=\"r")
        .number(index);
    html.tags(if is_open { "\" open>" } else { "\">" });
    html.tags("<summary>").code(name);
    let status = if resource.action.is_destructive() {
        Status::Removed
    } else {
        Status::Unchanged
    };
    label(html, status, resource.action.description());
    if let Some(since) = resource.since {
        label(html, Status::Changed, since.label());
    }
    html.tags(" ")
        .sentence(&resource.headline)
        .tags("</summary>\n");
    for sentence in resource.reconciliation.iter().chain(&resource.details) {
        html.paragraph(sentence);
    }
    if let Some(list) = &resource.ignoring.what_if {
        html.tags("<p class=\"what-if\">What-if: ")
            .code(&format!("ignore_changes = {list}"))
            .tags("</p>\n");
    }
    for it in &resource.findings {
        finding(html, it);
    }
    for suggestion in &resource.suggestions {
        html.tags("<h3>Suggestion: ")
            .sentence(&suggestion.title)
            .tags("</h3>\n");
        html.listing(&suggestion.lifecycle)
            .paragraph(&suggestion.cost);
    }
    if let Some(it) = &resource.routes {
        routes(html, it);
    }
    tree::write(html, &resource.diff);
    if resource
        .drift
        .iter()
        .any(|node| node.status != Status::Unchanged)
    {
        let is_real = resource.drift.iter().any(|node| node.status.is_real());
        html.tags(if is_real {
            "<details open>"
        } else {
            "<details class=\"fold\">"
        });
        html.tags("<summary>Changed outside Terraform</summary>\n");
        tree::write(html, &resource.drift);
        html.tags("</details>\n");
    }
    html.tags("</details>\n");
}

fn label(html: &mut Html, status: Status, words: &'static str) {
    html.tags(" <span class=\"label ")
        .tags(status.name())
        .tags("\">")
        .tags(words)
        .tags("</span>");
}

pub(super) fn finding(html: &mut Html, finding: &Finding) {
    let colour = match finding.severity {
        _ if finding.accepted.is_some() => Status::Ignored,
        Severity::Error => Status::Removed,
        Severity::Warning => Status::Spurious,
        Severity::Info => Status::Changed,
    };
    html.tags("<p class=\"finding ")
        .tags(colour.name())
        .tags("\"><strong>");
    html.tags(finding.severity.label())
        .tags("</strong> ")
        .code(&finding.code)
        .tags(" ");
    html.sentence(&finding.statement())
        .tags(" <span class=\"why\">")
        .sentence(&finding.cure);
    html.tags("</span></p>\n");
}

fn routes(html: &mut Html, routes: &Routes) {
    html.tags("<h3>Routes: ")
        .text(&routes.headline())
        .tags("</h3>\n");
    if routes.changes.is_empty() {
        return;
    }
    html.tags("<table><thead><tr><th>Request<th>Fate<th>Before → after<th>Because<tbody>\n");
    for row in &routes.changes {
        html.tags("<tr><td>").code(&row.request).tags("<td>");
        label(html, row.fate.status(), row.fate.label());
        html.tags("<td>").text(&row.way());
        for difference in row.differences.iter().chain(&row.caveat) {
            html.tags("<br>").sentence(difference);
        }
        html.tags("<td>");
        for cause in &row.causes {
            html.tags("<div>")
                .code(&cause.block.to_string())
                .tags(" ")
                .sentence(&cause.change)
                .tags("</div>");
        }
        html.tags("\n");
    }
    html.tags("</table>\n");
}

pub(super) fn trace(html: &mut Html, trace: &Trace) {
    html.tags("<h2>")
        .code(&trace.url)
        .tags(" through ")
        .code(&trace.address);
    html.tags(": ").text(trace.verdict()).tags("</h2>\n");
    for (title, way) in [("Before", &trace.before), ("After", &trace.after)] {
        html.tags("<h3>")
            .tags(title)
            .tags(": ")
            .text(&way.end)
            .tags("</h3>\n<ol>\n");
        for hop in &way.hops {
            html.tags("<li>").text(&hop.stage).tags(" ").code(&hop.text);
            if hop.differs {
                label(html, Status::Changed, "differs");
            }
            html.tags("</li>\n");
        }
        html.tags("</ol>\n");
    }
}
