//! The report for a terminal.

use std::fmt::Write;

use super::overview::{Overview, Topic, has_overview};
use super::{
    Action, Cause, Finding, Report, Resource, RouteChange, Routes, Severity, Status, Summary,
    Trace, lines, printable,
};
use crate::model::words::some_of;

const BOLD: &str = "1";
const DIM: &str = "2";

fn colour(status: Status) -> &'static str {
    match status {
        Status::Added => "32",
        Status::Removed => "31",
        Status::Changed => "33",
        Status::Unknown => "34",
        Status::Spurious => "35",
        Status::Ignored => "36",
        Status::Unchanged => DIM,
    }
}

struct Terminal {
    out: String,
    coloured: bool,
}

pub(super) fn render(report: &Report, coloured: bool) -> String {
    let (mut terminal, summary) = (
        Terminal {
            out: String::new(),
            coloured,
        },
        report.summary(),
    );
    terminal.since(&summary);
    let overview = has_overview(&summary).then(|| Overview::of(&summary));
    if let Some(overview) = &overview {
        terminal.verdict(overview, &summary.headline());
    } else {
        terminal.line(0, &[(BOLD, &summary.headline())]);
    }
    for plan in &report.plans {
        if report.plans.len() > 1 && !plan.findings.is_empty() {
            terminal.line(0, &[(BOLD, &plan.name)]);
        }
        for finding in &plan.findings {
            terminal.finding(finding);
        }
    }
    for (_, resource) in report.noteworthy(&summary) {
        if !report.is_told_by_group(resource) {
            terminal.resource(resource, report.plans.len() > 1);
            terminal.group(report.group_of(resource), resource);
        }
    }
    for trace in &report.traces {
        terminal.trace(trace);
    }
    // The end is what stays on the screen.
    if let Some(overview) = &overview {
        terminal.story(overview);
        terminal.out.push('\n');
        terminal.since(&summary);
        terminal.verdict(overview, &summary.headline());
    }
    terminal.out
}

impl Terminal {
    /// Everything goes through here, so no escape sequence from a plan gets out.
    fn line(&mut self, depth: usize, parts: &[(&str, &str)]) {
        self.out.push_str(&"  ".repeat(depth));
        for (style, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
            let _ = if self.coloured && !style.is_empty() {
                write!(self.out, "\x1b[{style}m{}\x1b[0m", printable(text))
            } else {
                self.out.write_str(&printable(text))
            };
        }
        self.out.push('\n');
    }

    fn heading(&mut self, title: &str) {
        self.out.push('\n');
        self.line(1, &[(BOLD, title)]);
    }

    fn since(&mut self, summary: &Summary) {
        if let Some(line) = summary.since_line() {
            self.line(0, &[(BOLD, &line)]);
            for (mark, address) in summary.news() {
                self.line(1, &[(DIM, &format!("{mark:<10}")), ("", address)]);
            }
        }
    }

    fn verdict(&mut self, overview: &Overview, headline: &str) {
        self.line(0, &[(BOLD, &overview.title)]);
        if headline != overview.title {
            self.line(1, &[("", headline)]);
        }
        for plan in &overview.plans {
            let name = if overview.plans.len() > 1 {
                format!("{}: ", plan.name)
            } else {
                String::new()
            };
            self.line(1, &[(BOLD, &name), ("", &plan.sentence())]);
        }
        for point in overview.topics.get(&Topic::Hurts).into_iter().flatten() {
            let subject = format!("! {}: ", point.subject);
            self.line(1, &[(colour(Status::Removed), &subject), ("", &point.text)]);
            if !point.others.is_empty() {
                let names = Vec::from_iter(point.others.iter().map(|(_, name)| name.clone()));
                self.line(3, &[(DIM, &some_of(&names, 3))]);
            }
        }
    }

    fn story(&mut self, overview: &Overview) {
        for topic in [Topic::Destroyed, Topic::Groups] {
            let Some(points) = overview.topics.get(&topic) else {
                continue;
            };
            self.out.push('\n');
            self.line(0, &[(BOLD, topic.title())]);
            for point in points {
                self.line(
                    1,
                    &[("", &point.subject), (DIM, &format!("  {}", point.text))],
                );
                for (_, follower) in point.others.iter().filter(|_| topic == Topic::Destroyed) {
                    self.line(2, &[("", &format!("↳ {follower}"))]);
                }
            }
        }
        if !overview.moved_blocks.is_empty() {
            self.out.push('\n');
            self.line(0, &[(BOLD, "If these are renames, add")]);
        }
        for line in overview.moved_blocks.iter().flat_map(|block| block.lines()) {
            self.line(1, &[("", line)]);
        }
    }

    fn group(&mut self, addresses: &[String], resource: &Resource) {
        if let Some((first, others)) = addresses.split_first()
            && *first == resource.address
        {
            self.heading(&format!("The same edit in {} more", others.len()));
            for address in others {
                self.line(2, &[("", address)]);
            }
        }
    }

    fn finding(&mut self, finding: &Finding) {
        let style = match finding.severity {
            Severity::Error => "1;31",
            Severity::Warning => "1;33",
            Severity::Info => "1;34",
        };
        self.out.push('\n');
        self.line(
            1,
            &[
                (style, finding.severity.label()),
                (DIM, &format!(" [{}] ", finding.code)),
                ("", &finding.statement()),
            ],
        );
        self.line(2, &[(DIM, &finding.cure)]);
    }

    fn resource(&mut self, resource: &Resource, names_plan: bool) {
        self.out.push('\n');
        let plan = if names_plan {
            format!("{}: ", resource.plan)
        } else {
            String::new()
        };
        self.line(
            0,
            &[
                (DIM, &plan),
                (BOLD, &resource.address),
                (DIM, &format!("  {}", resource.action.description())),
            ],
        );
        for sentence in [&resource.headline]
            .into_iter()
            .chain(&resource.reconciliation)
            .chain(&resource.details)
        {
            self.line(1, &[("", sentence)]);
        }
        if let Some(list) = &resource.ignoring.what_if {
            self.line(
                1,
                &[
                    (colour(Status::Ignored), Resource::WHAT_IF),
                    ("", &format!(" ignore_changes = {list}")),
                ],
            );
        }
        for finding in &resource.findings {
            self.finding(finding);
        }
        for suggestion in &resource.suggestions {
            self.heading(&format!("Suggestion: {}", suggestion.title));
            for line in suggestion.lifecycle.lines() {
                self.line(2, &[("", line)]);
            }
            self.line(2, &[(DIM, &suggestion.cost)]);
        }
        if let Some(routes) = resource.routes_worth_telling() {
            self.routes(routes);
        }
        let title = if resource.action == Action::Read {
            "Arguments"
        } else {
            "Changes"
        };
        self.diff(title, lines::of(&resource.diff, resource));
        let noise = lines::noise(&resource.diff);
        if !noise.is_empty() {
            self.heading("Spurious");
        }
        for (name, number, reasons) in noise {
            self.line(
                1,
                &[
                    (
                        colour(Status::Spurious),
                        &format!("{} {name} ({number})", Status::Spurious.sign()),
                    ),
                    (DIM, &format!("  {reasons}")),
                ],
            );
        }
        self.diff(
            "Changed outside Terraform",
            lines::of(&lines::kept(&resource.drift), resource),
        );
    }

    fn diff(&mut self, title: &str, lines: Vec<lines::Line>) {
        if !lines.is_empty() {
            self.heading(title);
        }
        for line in lines {
            let remark = if line.remark.is_empty() {
                line.remark
            } else {
                format!("  # {}", line.remark)
            };
            self.line(
                1,
                &[
                    (
                        colour(line.status),
                        &format!("{} {}", line.status.sign(), line.text),
                    ),
                    (DIM, &remark),
                ],
            );
        }
    }

    fn routes(&mut self, routes: &Routes) {
        self.heading(&format!("Routes: {}", routes.verdict()));
        // The paths of one site mostly share a fate, which is then explained once.
        let are_alike = |one: &RouteChange, other: &RouteChange| {
            one.way() == other.way()
                && (&one.differences, &one.caveat, &one.causes)
                    == (&other.differences, &other.caveat, &other.causes)
        };
        for rows in routes.changes.chunk_by(are_alike) {
            for row in rows {
                let status = row.fate.status();
                let request = format!("{} {}  {}", status.sign(), row.request, row.fate.label());
                self.line(1, &[(colour(status), &request)]);
            }
            let row = &rows[0];
            self.line(3, &[("", &row.way())]);
            self.reasons(3, row.differences.iter().chain(&row.caveat), &row.causes);
        }
    }

    fn reasons<'r>(
        &mut self,
        depth: usize,
        remarks: impl Iterator<Item = &'r String>,
        causes: &[Cause],
    ) {
        for remark in remarks {
            self.line(depth, &[("", remark)]);
        }
        for cause in causes {
            self.line(
                depth,
                &[(DIM, &format!("because {} {}", cause.block, cause.change))],
            );
        }
    }

    fn trace(&mut self, trace: &Trace) {
        self.out.push('\n');
        let through = format!("  through {}, {} frontend", trace.address, trace.frontend);
        self.line(
            0,
            &[
                (BOLD, &format!("{}: {}", trace.url, trace.verdict())),
                (DIM, &through),
            ],
        );
        self.reasons(1, trace.differences.iter(), &trace.causes);
        for (title, way) in [("Before", &trace.before), ("After", &trace.after)] {
            self.line(1, &[(BOLD, title), ("", &format!(": {}", way.end))]);
            for hop in &way.hops {
                let (style, sign) = if hop.differs {
                    (colour(Status::Changed), "~")
                } else {
                    ("", " ")
                };
                self.line(
                    1,
                    &[(style, &format!("{sign} {:<12} {}", hop.stage, hop.text))],
                );
            }
        }
    }
}
