//! Divides the lines of one stream into plans.

use super::body::Parser;
use super::draft::Draft;
use super::headers::{Header, Verb};
use super::lines::Stream;
use super::phrases::{self, Landmark};
use super::tokens::{self, Row};
use super::tree::{Entry, Object, Printed, Sign};
use crate::model::Error;
use crate::schema::Schemas;

pub(super) fn drafts<'t>(stream: &Stream<'t>, schemas: &Schemas) -> Result<Vec<Draft<'t>>, Error> {
    let mut scan = Scan {
        stream,
        schemas,
        position: 0,
        drafts: Vec::new(),
        project: None,
    };
    while let Some(line) = stream.lines.get(scan.position) {
        scan.position += 1;
        scan.line(line.text)?;
    }
    let mut drafts = scan.drafts;
    // A comment may give the summary once more, before the plan or after it.
    let stated: foldhash::HashSet<_> = drafts
        .iter()
        .filter(|draft| draft.has_content())
        .filter_map(|draft| draft.summary)
        .collect();
    drafts.retain(|draft| {
        draft.has_content()
            || draft
                .summary
                .is_none_or(|summary| !stated.contains(&summary))
    });
    Ok(drafts)
}

struct Scan<'s, 't> {
    stream: &'s Stream<'t>,
    schemas: &'s Schemas,
    /// Of the next line.
    position: usize,
    drafts: Vec<Draft<'t>>,
    /// The last that a comment named.
    project: Option<&'t str>,
}

impl<'t> Scan<'_, 't> {
    /// The last plan if it passes the test, or else a new one.
    fn draft(&mut self, goes_on: impl Fn(&Draft) -> bool) -> &mut Draft<'t> {
        if !self
            .drafts
            .last()
            .is_some_and(|draft| goes_on(draft) && draft.project == self.project)
        {
            let mut draft = Draft::default();
            draft.stamp =
                Some(self.stream.lines[self.position - 1].stamp).filter(|stamp| !stamp.is_empty());
            draft.project = self.project;
            self.drafts.push(draft);
        }
        let last = self.drafts.len() - 1;
        &mut self.drafts[last]
    }

    fn is_at_abrupt_end(&self) -> bool {
        self.stream.ends_abruptly && self.position == self.stream.lines.len()
    }

    fn line(&mut self, line: &'t str) -> Result<(), Error> {
        if let Some(landmark) = phrases::landmark(line) {
            return self.landmark(landmark, line);
        }
        if let Some(header) = Row::of(line).comment().and_then(Header::read) {
            return self.resource(header);
        }
        let is_cut_heading =
            self.is_at_abrupt_end() && !line.is_empty() && phrases::OUTPUTS.starts_with(line);
        let lacks_header =
            tokens::resource_opening(line).is_some_and(|(symbol, _)| !symbol.is_empty());
        if let Some(draft) = self.drafts.last_mut() {
            draft.is_cut |= is_cut_heading || (lacks_header && !draft.is_closed());
        }
        // Atlantis heads each plan with its project's folder and workspace.
        if let Some(start) = line
            .find("project: `")
            .or_else(|| line.find("dir: `"))
            .filter(|_| line.contains("workspace: `"))
        {
            self.project = Some(line[start..].trim_end());
        }
        Ok(())
    }

    fn landmark(&mut self, landmark: Landmark, line: &str) -> Result<(), Error> {
        let is_before_actions = |draft: &Draft| {
            !draft.is_closed() && !draft.has_actions && !draft.has_outputs && !draft.errored
        };
        match landmark {
            Landmark::Drift => self.draft(|_| false).has_drift = true,
            Landmark::Preamble => _ = self.draft(is_before_actions),
            Landmark::Actions | Landmark::FailedActions => {
                let draft = self.draft(is_before_actions);
                (draft.has_actions, draft.errored) = (true, landmark == Landmark::FailedActions);
            }
            Landmark::Failure => self.draft(|draft| !draft.is_closed()).errored = true,
            Landmark::NoChanges => {
                self.draft(|draft| is_before_actions(draft) || draft.is_idle)
                    .is_idle = true
            }
            Landmark::NoActions => {
                self.draft(|draft| !draft.has_actions || draft.summary.is_some())
                    .is_idle = true
            }
            Landmark::Summary => {
                if let Some(counts) = phrases::summary(line) {
                    self.draft(|draft| !draft.is_closed()).summary = Some(counts);
                }
            }
            Landmark::Partial => {
                if let Some(draft) = self.drafts.last_mut() {
                    draft.is_targeted = true;
                }
            }
            Landmark::Outputs => return self.outputs(),
        }
        Ok(())
    }

    fn outputs(&mut self) -> Result<(), Error> {
        self.draft(|draft| !draft.has_outputs && (!draft.is_idle || draft.has_drift))
            .has_outputs = true;
        let (mut parser, start) = (
            Parser::new(&self.stream.lines, self.position),
            self.position,
        );
        loop {
            // A remark on sensitivity, or a line that is no output's, must not end the list.
            while let Some(row) = self
                .stream
                .lines
                .get(parser.position)
                .map(|line| Row::of(line.text))
                && row
                    .comment()
                    .is_some_and(|comment| Header::read(comment).is_none())
            {
                parser.position += 1;
            }
            let Some((name, entry)) = parser.output()? else {
                break;
            };
            self.draft(|_| true).add_output(&name, entry);
        }
        self.position = parser.position;
        let is_signed = |line: &super::lines::Line| {
            let row = Row::of(line.text);
            row.sign != Sign::None && row.column == 4
        };
        let mut following = self.stream.lines[self.position..].iter().take(2);
        let ends_in_next = self.stream.ends_abruptly
            && self.position + 1 == self.stream.lines.len()
            && self.stream.lines[self.position].text.starts_with(' ');
        let is_cut = self.position == start
            || parser.has_gaps
            || self.is_at_abrupt_end()
            || ends_in_next
            || following.any(is_signed);
        self.draft(|_| true).is_cut |= is_cut;
        Ok(())
    }

    fn resource(&mut self, mut header: Header<'t>) -> Result<(), Error> {
        let lines = &self.stream.lines;
        let mut position = self.position;
        while let Some(remark) = lines
            .get(position)
            .and_then(|line| Row::of(line.text).comment())
            && Header::read(remark).is_none()
        {
            header.add_remark(remark);
            position += 1;
        }
        let opening = lines
            .get(position)
            .and_then(|line| tokens::resource_opening(line.text));
        let is_in_plan = self.drafts.last().is_some_and(|draft| !draft.is_closed());
        // Any script can have such a comment.
        if opening.is_none() && (header.verb == Verb::Unknown || !is_in_plan) {
            return Ok(());
        }
        let symbol = opening.map_or("", |(symbol, _)| symbol);
        // A pasted `.tf` file has comments and resources too.
        if symbol.is_empty() && header.verb == Verb::Unknown && !is_in_plan {
            return Ok(());
        }
        let sign = match header.verb {
            Verb::Create => Sign::Add,
            Verb::Delete | Verb::Vanished => Sign::Remove,
            _ => Sign::None,
        };
        let mut parser = Parser::new(lines, position + usize::from(opening.is_some()));
        let entry = match opening {
            Some((_, column)) => parser.resource(sign, column)?,
            None => Entry::new(
                sign,
                Printed::Object(Object {
                    is_doubtful: true,
                    ..Object::default()
                }),
                position,
            ),
        };
        let schemas = self.schemas;
        let draft = self.draft(|draft| !draft.is_closed() && !draft.has_outputs);
        draft.is_cut |= parser.is_cut || opening.is_none();
        draft.add_resource(&header, symbol, entry, schemas);
        self.position = parser.position;
        Ok(())
    }
}
