//! A usage report, from whichever source the paths name.

use super::{Selection, scope, table, team};
use crate::base::text::printable;
use crate::native::cli::output;
use crate::native::store::UsageQuestion;
use crate::native::team::{Detail, holds_exports};
use crate::present::exports;
use crate::query::UsageReport;
use crate::{Result, Settings};

pub struct Answer<'a> {
    pub report: UsageReport,
    /// Why there are no calls and what to try, if there are none.
    pub nothing: Option<String>,
    /// Draws the rows for a terminal. With many, that takes more time and memory than summing them.
    pub draw: Box<dyn Fn(&UsageReport) -> String + 'a>,
    /// Which calls it is about.
    pub scope: String,
    /// What to know about such a report.
    pub notes: fn(&UsageReport) -> Vec<String>,
    /// Why the total says nothing of what was spent, although the report lacks nothing that it knows of.
    pub doubt: Option<&'static str>,
}

impl<'a> Answer<'a> {
    pub fn to(question: &'a UsageQuestion, selection: &Selection, settings: &Settings) -> Result<Self> {
        let from = if holds_exports(&selection.paths) { Self::of_team } else { Self::of_store };
        from(question, selection, settings)
    }

    fn of_store(question: &'a UsageQuestion, selection: &Selection, settings: &Settings) -> Result<Self> {
        let (store, is_usual) = (selection.store_with_outputs(settings)?, selection.is_usual());
        let report = store.usage(question, settings)?;
        let why_none = || table::nothing(&store, question, selection, is_usual, &report.missing);
        let (nothing, is_ascii) =
            (report.rows.is_empty().then(why_none).transpose()?, settings.statusline.ascii);
        let draw = Box::new(move |report: &_| table::describe(report, question, is_usual, is_ascii));
        let is_filtered = question.project.is_some() || !question.only.given().is_empty();
        let doubt = match report.missing.outputs {
            Some(outputs) if outputs.alone > 0 && is_filtered => {
                Some("without its transcript, an output does not tell which of its calls pass the filters")
            }
            None if report.rows.is_empty() && store.sessions(i64::MIN..i64::MAX)?.is_empty() => {
                Some("no call was found")
            }
            _ => None,
        };
        let notes = |report: &_| table::notes(report, false);
        Ok(Self { report, nothing, draw, scope: scope(question, is_usual), notes, doubt })
    }

    fn of_team(question: &'a UsageQuestion, selection: &Selection, settings: &Settings) -> Result<Self> {
        let team = team::read(&selection.paths, question, selection.has_zone(), Detail::Totals)?;
        let report = team.usage(&team.query(question)?, &question.zone, settings);
        let scope = team::scope(selection, question);
        let nothing = report.rows.is_empty().then(|| team::nothing(&team, question, &scope, &report.missing));
        let (heading, is_ascii) = (output::bold(&format!("Usage {scope}")), settings.statusline.ascii);
        let draw = Box::new(move |report: &_| {
            let table = table::table(report, output::columns().unwrap_or(usize::MAX), is_ascii);
            let notes =
                exports::usage_notes(report).into_iter().map(|note| output::wrapped(&printable(&note), 0));
            format!("{heading}\n\n{table}\n\n{}", Vec::from_iter(notes).join("\n"))
        });
        Ok(Self { report, nothing, draw, scope, notes: exports::usage_notes, doubt: None })
    }
}
