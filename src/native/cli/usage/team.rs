//! `carrycost usage` on a team's exports.

use super::limit::Verdict;
use super::{Arguments, csv, table, unreadable};
use crate::base::text::printable;
use crate::native::cli::{output, scan, team};
use crate::native::store::UsageQuestion;
use crate::native::team::Detail;
use crate::present::{exports, markdown};
use crate::{Result, Settings};

/// Prints the report, and returns how it stands to the limit, if there is one.
pub fn report(
    arguments: &Arguments,
    question: &UsageQuestion,
    settings: &Settings,
) -> Result<Option<Verdict>> {
    let Arguments { selection, json, csv, markdown, fail_over, .. } = arguments;
    let team = match (team::read(&selection.paths, question, selection.has_zone(), Detail::Totals), fail_over)
    {
        (Err(error), Some(limit)) => return unreadable(&error.to_string(), *limit, *markdown).map(Some),
        (team, _) => team?,
    };
    let report = team.usage(&team.query(question)?, &question.zone, settings);
    let (scope, verdict) =
        (team::scope(selection, question), fail_over.map(|limit| Verdict::on(&report, limit)));
    if *csv {
        scan::warn_missing(&report.missing);
        output::print(&csv::of(&report))?;
    } else if *markdown {
        let report = markdown::quoted(report);
        let (names, notes) = (table::row_names(&report), exports::usage_notes(&report));
        let verdict = verdict.as_ref().map(|verdict| verdict.words.clone());
        output::print(&markdown::usage(&report, &markdown::Words { scope, names, verdict, notes }))?;
    } else {
        output::show(&report, *json, |report| {
            if report.rows.is_empty() {
                return team::nothing(&team, question, &scope, &report.missing);
            }
            let table =
                table::table(report, output::columns().unwrap_or(usize::MAX), settings.statusline.ascii);
            let notes =
                exports::usage_notes(report).into_iter().map(|note| output::wrapped(&printable(&note), 0));
            format!(
                "{}\n\n{table}\n\n{}",
                output::bold(&format!("Usage {scope}")),
                Vec::from_iter(notes).join("\n")
            )
        })?;
    }
    Ok(verdict)
}
