//! The report for a pull request.

mod findings;
mod fit;

use super::inert::{sentence, span, without_commands};
use super::overview::{Overview, Topic, has_overview};
use super::{Action, Cause, Report, Resource, Status, Trace, lines};
use crate::model::words::{clipped, count, some_of};
use fit::{Page, Rank};

/// The plans' totals take at most this part of the room, and so do the names of what-ifs.
const SHARE_OF_HEAD: usize = 8;
const MOST_ADDRESSES: usize = 100;

fn short(text: &str) -> String {
    span(&clipped(text, 300))
}

/// Hosts count characters, and no text has more of those than bytes.
pub(super) fn render(report: &Report, limit: usize) -> String {
    let (summary, mut page) = (report.summary(), Page::default());
    let resources = Vec::from_iter(report.noteworthy(&summary).into_iter().map(|it| it.1));
    let name = |resource: &Resource| {
        let plan = if report.plans.len() > 1 {
            format!("{}: ", short(&resource.plan))
        } else {
            String::new()
        };
        plan + &short(&resource.address)
    };
    let overview = has_overview(&summary).then(|| Overview::of(&summary));
    let mut head = match &overview {
        Some(overview) => verdict(overview, &summary.headline(), limit / SHARE_OF_HEAD),
        None => format!("## {}\n", sentence(&summary.headline())),
    };
    if let Some(line) = summary.since_line() {
        head = format!("**{line}.**\n\n{head}");
    }
    let section = page.frame(None, "\n### Since the earlier plan\n\n", "");
    for (mark, address) in summary.news() {
        page.add(
            Rank::News,
            section,
            format!("- {mark}: {}\n", short(address)),
        );
    }
    let tried: Vec<String> = resources
        .iter()
        .filter(|it| it.ignoring.what_if.is_some())
        .map(|it| name(it))
        .collect();
    if !tried.is_empty() {
        let mut names = some_of(&tried, 3);
        if names.len() > limit / SHARE_OF_HEAD {
            names = count(tried.len(), "resource");
        }
        head += &format!("\n> **{}** It applies to {names}.\n", Resource::WHAT_IF);
    }

    let mut subjects = Vec::new();
    for plan in &report.plans {
        subjects.push((short(&plan.name), plan.findings.as_slice()));
    }
    for resource in &resources {
        subjects.push((name(resource), resource.findings.as_slice()));
    }
    findings::add(&mut page, &subjects, limit);

    if let Some(overview) = &overview {
        story(&mut page, overview);
    }

    let section = page.frame(None, "\n### Suggestions\n", "");
    for (resource, suggestion) in resources
        .iter()
        .flat_map(|resource| resource.suggestions.iter().map(move |it| (resource, it)))
    {
        let block: String = suggestion
            .lifecycle
            .lines()
            .map(|line| format!("    {}\n", super::printable(line)))
            .collect();
        let text = format!(
            "\n**{}** in {}. {}\n\n{block}",
            sentence(&suggestion.title),
            name(resource),
            sentence(&suggestion.cost)
        );
        page.add(Rank::Suggestion, section, text);
    }

    let section = page.frame(None, "\n### Routes\n", "");
    for resource in &resources {
        routes(&mut page, section, resource, &name(resource));
    }
    for it in &report.traces {
        page.add(Rank::Route, section, trace(it));
    }

    let section = page.frame(None, "\n### Changes\n", "");
    for resource in resources.iter().filter(|it| !report.is_told_by_group(it)) {
        let group = report.group_of(resource);
        let name = match group.first() {
            Some(first) if *first == resource.address => {
                format!("{} and {} more", name(resource), group.len() - 1)
            }
            _ => name(resource),
        };
        changes(&mut page, section, resource, &name, overview.is_some());
    }

    let total = count(
        resources
            .iter()
            .map(|resource| resource.counts.spurious)
            .sum(),
        "spurious difference",
    );
    let open = format!(
        "\n<details><summary>{total}</summary>\n\n| Resource | In | Count | Why it means nothing |\n| --- | --- | --- | --- |\n"
    );
    let section = page.frame(None, open, "\n</details>\n");
    for resource in &resources {
        for (top, number, reasons) in lines::noise(&resource.diff) {
            page.add(
                Rank::Noise,
                section,
                format!(
                    "| {} | {} | {number} | {} |\n",
                    name(resource),
                    short(top),
                    sentence(&reasons)
                ),
            );
        }
    }
    page.write(without_commands(&head).into_owned(), limit)
}

fn verdict(overview: &Overview, headline: &str, room_for_plans: usize) -> String {
    let mut head = format!("## {}\n\n", sentence(&overview.title));
    if headline != overview.title {
        head += &format!("{}.\n\n", sentence(headline));
    }
    let mut totals = String::new();
    for (listed, plan) in overview.plans.iter().enumerate() {
        let name = if overview.plans.len() > 1 {
            format!("{}: ", short(&plan.name))
        } else {
            String::new()
        };
        let line = format!("- {name}{}\n", sentence(&plan.sentence()));
        if totals.len() + line.len() > room_for_plans {
            totals += &format!(
                "- And {}.\n",
                count(overview.plans.len() - listed, "more plan")
            );
            break;
        }
        totals += &line;
    }
    head + &totals
}

fn story(page: &mut Page, overview: &Overview) {
    for (topic, rank) in [
        (Topic::Destroyed, Rank::Destruction),
        (Topic::Groups, Rank::Resource),
    ] {
        let section = page.frame(None, format!("\n### {}\n\n", topic.title()), "");
        for point in overview.topics.get(&topic).into_iter().flatten() {
            let others: Vec<String> = point.others.iter().map(|(_, name)| short(name)).collect();
            let mut text = format!(
                "- {}: {}\n",
                short(&point.subject),
                sentence(&clipped(&point.text, 1000))
            );
            if !others.is_empty() {
                text += &format!("  - {}\n", some_of(&others, MOST_ADDRESSES));
            }
            page.add(rank, section, text);
        }
    }
    let section = page.frame(None, "\n### If these are renames, add\n", "");
    for block in &overview.moved_blocks {
        let lines = block
            .lines()
            .map(|line| format!("    {}\n", super::printable(line)));
        page.add(
            Rank::Suggestion,
            section,
            format!("\n{}", String::from_iter(lines)),
        );
    }
}

fn routes(page: &mut Page, section: usize, resource: &Resource, name: &str) {
    let Some(routes) = resource.routes_worth_telling() else {
        return;
    };
    if routes.changes.is_empty() {
        return page.add(
            Rank::SameRoutes,
            section,
            format!("\n{name}: {}.\n", routes.verdict()),
        );
    }
    let open = format!(
        "\n{name}: {}.\n\n| Request | Fate | Before → after | Because |\n| --- | --- | --- | --- |\n",
        routes.headline()
    );
    let table = page.frame(Some(section), open, "");
    for row in &routes.changes {
        let way = [short(&row.way())]
            .into_iter()
            .chain(row.differences.iter().map(|it| short(it)))
            .chain(row.caveat.as_deref().map(sentence));
        let way = way.collect::<Vec<_>>().join("; ");
        page.add(
            Rank::Route,
            table,
            format!(
                "| {} | {} | {way} | {} |\n",
                short(&row.request),
                row.fate.label(),
                causes(&row.causes)
            ),
        );
    }
}

fn causes(causes: &[Cause]) -> String {
    let cause = |cause: &Cause| {
        format!(
            "{} {}",
            short(&cause.block.to_string()),
            sentence(&cause.change)
        )
    };
    some_of(&Vec::from_iter(causes.iter().map(cause)), 3)
}

fn trace(trace: &Trace) -> String {
    let mut reasons = String::new();
    for difference in &trace.differences {
        reasons += &format!("- {}\n", short(difference));
    }
    if !trace.causes.is_empty() {
        reasons += &format!("- Because {}\n", causes(&trace.causes));
    }
    let ways = [("Before", &trace.before), ("After", &trace.after)].map(|(title, way)| {
        let hops = way
            .hops
            .iter()
            .map(|hop| format!("{} {} → ", sentence(&hop.stage), short(&hop.text)));
        format!(
            "- {title}: {}{}\n",
            String::from_iter(hops),
            short(&way.end)
        )
    });
    format!(
        "\n{} through {}: {}\n\n{}{reasons}",
        short(&trace.url),
        short(&trace.address),
        trace.verdict(),
        ways.concat()
    )
}

fn changes(page: &mut Page, section: usize, resource: &Resource, name: &str, is_one_of_many: bool) {
    let sentences = resource
        .reconciliation
        .iter()
        .chain(&resource.details)
        .map(|text| format!(" {}", sentence(text)));
    let text = format!(
        "\n**{name}** ({}): {}.{}\n",
        resource.action.description(),
        sentence(&resource.headline),
        String::from_iter(sentences)
    );
    // Among many, the overview has named what is destroyed.
    page.add(
        if resource.action.is_destructive() && !is_one_of_many {
            Rank::Destruction
        } else {
            Rank::Resource
        },
        section,
        text,
    );
    let is_whole = matches!(resource.action, Action::Create | Action::Delete);
    let rank = if is_whole {
        Rank::WholeLine
    } else {
        Rank::UpdateLine
    };
    let fold = match resource.action {
        _ if is_whole => Some("Attributes"),
        Action::Read => Some("Arguments"),
        _ => is_one_of_many.then_some("Changes"),
    };
    let kept = lines::of(&lines::kept(&resource.drift), resource);
    diff(
        page,
        section,
        rank,
        fold,
        lines::of(&resource.diff, resource),
    );
    diff(page, section, rank, Some(Topic::Drift.title()), kept);
}

fn diff(page: &mut Page, section: usize, rank: Rank, fold: Option<&str>, lines: Vec<lines::Line>) {
    let fence = match fold {
        Some(title) => page.frame(
            Some(section),
            format!("\n<details><summary>{title}</summary>\n\n```diff\n"),
            "```\n\n</details>\n",
        ),
        None => page.frame(Some(section), "\n```diff\n", "```\n"),
    };
    for line in lines {
        // Each line starts with a sign, so none can close the fence. GitHub colours `!`, not `~`.
        let sign = match line.status {
            Status::Changed => "!",
            Status::Unchanged => "·",
            status => status.sign(),
        };
        let remark = if line.remark.is_empty() {
            line.remark
        } else {
            format!("  # {}", line.remark)
        };
        page.add(rank, fence, format!("{sign} {}{remark}\n", line.text));
    }
}
