//! The report as one page with no script and no request.

mod markup;
mod resource;
mod tree;

use super::overview::{Overview, Point, Topic, has_overview};
use super::{Report, Resource, Summary};
use markup::Html;

const START: &str = concat!(
    r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
"#,
    include_str!("style.css"),
    "</style>\n"
);

pub(super) fn render(report: &Report) -> String {
    let (summary, mut html) = (report.summary(), Html::default());
    let overview = Overview::of(&summary);
    let has_overview = has_overview(&summary);
    let title = if has_overview {
        overview.title.clone()
    } else {
        summary.headline()
    };
    html.tags(START)
        .tags("<title>plansift: ")
        .text(&title)
        .tags("</title>\n<main>\n");
    if summary.entries.iter().any(|entry| entry.what_if) {
        html.tags("<p class=\"what-if\">")
            .text(Resource::WHAT_IF)
            .tags("</p>\n");
    }
    html.tags("<h1>").text(&title).tags("</h1>\n");
    since(&mut html, &summary);
    if title != summary.headline() {
        html.paragraph(&summary.headline());
    }
    for (plan, totals) in report.plans.iter().zip(&overview.plans) {
        html.tags("<p>")
            .code(&plan.name)
            .tags(" ")
            .text(&totals.sentence())
            .tags("</p>\n");
        for finding in &plan.findings {
            resource::finding(&mut html, finding);
        }
    }
    if has_overview {
        story(&mut html, &overview);
    }
    let noteworthy = report.noteworthy(&summary);
    if !noteworthy.is_empty() {
        html.tags("<h2>Changes</h2>\n");
    }
    for (index, it) in noteworthy {
        let is_open = summary.entries[index].could_hurt()
            || (it.verdict <= super::Verdict::Unknown && !report.is_told_by_group(it))
            || !has_overview;
        resource::write(&mut html, it, index, &summary.name(index), is_open);
    }
    for trace in &report.traces {
        resource::trace(&mut html, trace);
    }
    html.tags(
        "<footer>Made by plansift. Sensitive values are masked.</footer>\n</main>\n</html>\n",
    );
    html.finish()
}

fn since(html: &mut Html, summary: &Summary) {
    let Some(line) = summary.since_line() else {
        return;
    };
    html.tags("<p><strong>")
        .text(&line)
        .tags("</strong></p>\n<ul>\n");
    for (mark, address) in summary.news() {
        html.tags("<li>")
            .tags(mark)
            .tags(": ")
            .code(address)
            .tags("</li>\n");
    }
    html.tags("</ul>\n");
}

fn story(html: &mut Html, overview: &Overview) {
    for (topic, points) in &overview.topics {
        let class = if *topic == Topic::Hurts {
            "topic removed"
        } else {
            "topic"
        };
        html.tags("<section class=\"")
            .tags(class)
            .tags("\"><h2>")
            .tags(topic.title())
            .tags("</h2>\n<ul>\n");
        for it in points {
            point(html, it, *topic);
        }
        html.tags("</ul>\n");
        if *topic == Topic::Destroyed && !overview.moved_blocks.is_empty() {
            html.paragraph("If these are renames, add:");
            for block in &overview.moved_blocks {
                html.listing(block);
            }
        }
        html.tags("</section>\n");
    }
}

fn point(html: &mut Html, point: &Point, topic: Topic) {
    html.tags("<li>");
    link(html, point.index, &point.subject);
    html.tags(" ").sentence(&point.text);
    if !point.others.is_empty() {
        html.tags(match topic {
            Topic::Hurts | Topic::Groups => "<details><summary>Addresses</summary><ul>\n",
            _ => "<details open><summary>What follows</summary><ul>\n",
        });
        for (index, name) in &point.others {
            link(html.tags("<li>"), *index, name);
            html.tags("</li>\n");
        }
        html.tags("</ul></details>");
    }
    html.tags("</li>\n");
}

fn link(html: &mut Html, index: usize, name: &str) {
    html.tags("<a href=\"#r")
        .number(index)
        .tags("\">")
        .code(name)
        .tags("</a>");
}
