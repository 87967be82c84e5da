//! A usage report for people.

use std::collections::HashSet;

use super::selection::{Selection, scope};
use crate::agents::SavedRun;
use crate::base::text::{self, counted, dollars, fitted, printable, share, tokens, width};
use crate::native::cli::output;
use crate::native::follow::discover;
use crate::native::store::{HistoryStore, UsageQuestion};
use crate::present::{cost, missing, prices};
use crate::pricing::basis_in_words;
use crate::project::label::Labels;
use crate::query::{Day, Key, Missing, UsageReport, UsageRow, UsageSum};
use crate::record::short_id;
use crate::{Result, Settings};

const BAR_COLUMNS: usize = 10;
const MOST_NAME_COLUMNS: usize = 48;
/// As wide as a date.
const LEAST_NAME_COLUMNS: usize = 10;
/// The space around each cell.
const PADDING: usize = 2;
const MOST_MODELS_NAMED: usize = 5;
const MOST_VALUES_NAMED: usize = 8;
const WHEN_LINKED: &str =
    "A pull request gets its branch's calls once an agent has opened it or pushed to it.";

/// The figures to show, from the widest terminal to the narrowest, and how far names are cut to keep them.
const LAYOUTS: [(&[Figure], usize); 5] = {
    use Figure::*;
    [
        (&[Calls, Input, CacheWrite, CacheRead, Output, Cost, Share, Bar], 32),
        (&[Calls, Tokens, Cost, Share, Bar], 24),
        (&[Cost, Share, Bar], 14),
        (&[Cost, Share], 14),
        (&[Cost], LEAST_NAME_COLUMNS),
    ]
};

#[derive(Clone, Copy)]
enum Figure {
    Calls,
    Input,
    CacheWrite,
    CacheRead,
    Output,
    Tokens,
    Cost,
    Share,
    Bar,
}

/// A heading, a cell for each row, and one for the total.
struct Column {
    heading: String,
    cells: Vec<String>,
}

impl Column {
    fn width(&self) -> usize {
        let cells = self.cells.iter().map(|cell| width(cell));
        cells.fold(self.heading.trim_start_matches('>').len(), usize::max)
    }
}

pub fn describe(report: &UsageReport, question: &UsageQuestion, is_usual: bool, ascii: bool) -> String {
    let heading = output::bold(&format!("Usage {}", scope(question, is_usual)));
    let notes = notes(report, is_usual).join("\n");
    format!("{heading}\n\n{}\n\n{notes}", table(report, output::columns().unwrap_or(usize::MAX), ascii))
}

/// Why there are no rows, and what to try.
pub fn nothing(
    store: &HistoryStore,
    question: &UsageQuestion,
    selection: &Selection,
    is_usual: bool,
    missing: &Missing,
) -> Result<String> {
    let lines =
        [why_nothing(store, question, selection, is_usual)?].into_iter().chain(missing::notes(missing));
    Ok(Vec::from_iter(lines).join("\n"))
}

fn why_nothing(
    store: &HistoryStore,
    question: &UsageQuestion,
    selection: &Selection,
    is_usual: bool,
) -> Result<String> {
    let sessions = store.sessions(i64::MIN..i64::MAX)?;
    if sessions.is_empty() {
        let is_given = !selection.paths.is_empty();
        let folders = if is_given { selection.paths.clone() } else { discover::agent_folders()? };
        let looked =
            String::from_iter(folders.iter().map(|at| format!("\n  {}", printable(&at.to_string_lossy()))));
        let next = if is_given { "" } else { "\nUse an agent and come back, or try `carrycost demo`." };
        return Ok(format!("Found no calls in:{looked}{next}"));
    }
    let (span, day) = (question.period.span(&question.zone), |at| Day::at(at, &question.zone));
    let first = sessions.iter().filter_map(|session| session.first_at).min().map(day);
    let last = sessions.iter().filter_map(|session| session.last_at).max().map(day);
    let unmatched = unmatched_filter(store, question)?;
    let next = match (&question.project, first.zip(last)) {
        (Some(project), _) if store.projects_named(project)?.is_empty() => {
            "No project matches; `carrycost usage --by project --since all` lists them.".to_owned()
        }
        _ if unmatched.is_some() => unmatched.unwrap_or_default(),
        _ if span == (i64::MIN..i64::MAX) => "No call passes all the filters; leave one out.".to_owned(),
        (_, Some((first, last))) => {
            format!("There are calls from {first} to {last}; `--since all` shows them.")
        }
        (_, None) => "The calls have no times; `--since all` shows them.".to_owned(),
    };
    Ok(format!("No calls {}.\n{next}", scope(question, is_usual)))
}

/// For the first filter that no call of any day passes, what there is instead.
pub fn unmatched_filter(store: &HistoryStore, question: &UsageQuestion) -> Result<Option<String>> {
    for (key, _) in question.only.given() {
        let all = UsageQuestion { by: vec![key], ..UsageQuestion::between(None, None, Some("UTC"))? };
        let all = UsageQuestion { agent: question.agent, project: question.project.clone(), ..all };
        let (report, mut seen) = (store.usage(&all, &Settings::default())?, HashSet::new());
        let values = report.rows.iter().filter_map(|row| row.value(key));
        let values = Vec::from_iter(values.filter(|value| seen.insert(*value)));
        if values.iter().any(|value| question.only.admits_value(key, Some(value))) {
            continue;
        }
        let dearest = Vec::from_iter(values.iter().take(MOST_VALUES_NAMED).map(|value| printable(value)));
        return Ok(Some(match key {
            Key::Pr if values.is_empty() => format!("No pull request is known. {WHEN_LINKED}"),
            Key::Person if values.is_empty() => "Only a team's exports name people.".to_owned(),
            _ if values.is_empty() => format!("No call has a {}.", noun(key)),
            _ => format!(
                "No {} matches. {}: {}.\n`carrycost usage --by {} --since all` lists them with their costs.",
                noun(key),
                if values.len() > dearest.len() { "The dearest are" } else { "The calls have" },
                dearest.join(", "),
                key.name()
            ),
        }));
    }
    Ok(None)
}

fn noun(key: Key) -> &'static str {
    if key == Key::Pr { "pull request" } else { key.name() }
}

pub fn notes(report: &UsageReport, is_usual: bool) -> Vec<String> {
    let UsageSum { priced_cost, unpriced_calls, .. } = report.total;
    let price = basis_in_words(report.has_own_prices, report.price_multiplier);
    let mut notes = vec![match report.plan {
        None if report.price_multiplier == 1.0 => {
            format!("{price} A subscription is not billed by the token.")
        }
        _ => price,
    }];
    notes.extend(report.plan.map(|plan| {
        format!(
            "Your plan, at {} a month, costs {} for these {}. By the token, these calls come to {:.1} times that.",
            dollars(plan.monthly_fee),
            dollars(plan.fee),
            counted(plan.days.into(), "day"),
            priced_cost / plan.fee,
        )
        .replace("these 1 day", "this day")
    }));
    if unpriced_calls > 0 {
        let models = &report.unpriced_models;
        let mut names = Vec::from_iter(models.iter().take(MOST_MODELS_NAMED).map(|model| printable(model)));
        names.extend((models.len() > names.len()).then(|| format!("{} more", models.len() - names.len())));
        let remedy = match &models[..] {
            [only] if only == SavedRun::UNNAMED_MODEL => {
                format!("No model is named; set `{only} = \"MODEL\"` under `aliases`")
            }
            _ => format!("No price is known for {}; add one under `models`", names.join(", ")),
        };
        notes.push(format!(
            "A cost with +? leaves out unpriced calls: {} in all.\n{remedy} in the settings.",
            text::count(unpriced_calls)
        ));
    }
    notes.extend(prices::notes(&report.price_check));
    notes.extend(missing::notes(&report.missing));
    if report.by.contains(&Key::Card) && report.rows.iter().any(|row| row.value(Key::Card).is_none()) {
        notes.push("A session has a card only if the hooks were installed when it ran.".to_owned());
    }
    if report.by.contains(&Key::Pr) {
        notes.push(WHEN_LINKED.to_owned());
    }
    if is_usual {
        notes.push(
            "`--since all` shows everything; `--by project`, `branch`, `pr` or `session` splits it."
                .to_owned(),
        );
    }
    notes
}

pub fn table(report: &UsageReport, room: usize, ascii: bool) -> String {
    let mut names = Vec::from_iter(report.by.iter().map(|&key| names(report, key)));
    names[0].cells[report.rows.len()] = "Total".to_owned();
    let needs = |columns: &[Column], most: usize| -> usize {
        columns.iter().map(|column| column.width().min(most) + PADDING).sum()
    };
    let mut figures = Vec::new();
    for (layout, name_columns) in LAYOUTS {
        figures = Vec::from_iter(layout.iter().map(|figure| figure.column(report, ascii)));
        if needs(&names, name_columns) + needs(&figures, usize::MAX) <= room {
            break;
        }
    }
    let room = room.saturating_sub(needs(&figures, usize::MAX));
    let most = (LEAST_NAME_COLUMNS..=MOST_NAME_COLUMNS).rfind(|&most| needs(&names, most) <= room);
    for cell in names.iter_mut().flat_map(|column| &mut column.cells) {
        *cell = fitted(cell, most.unwrap_or(LEAST_NAME_COLUMNS), if ascii { '~' } else { '…' });
    }
    let columns = Vec::from_iter(names.iter().chain(&figures));
    let rows =
        (0..=report.rows.len()).map(|row| columns.iter().map(|column| column.cells[row].clone()).collect());
    let table = output::table_of(&Vec::from_iter(columns.iter().map(|column| &*column.heading)), rows);
    match table.rsplit_once('\n') {
        Some((rows, total)) => format!("{rows}\n{}", output::bold(total)),
        None => table,
    }
}

/// Each key's heading, and its name for each row.
pub fn row_names(report: &UsageReport) -> Vec<(String, Vec<String>)> {
    report.by.iter().map(|&key| names(report, key)).map(|column| (column.heading, column.cells)).collect()
}

fn names(report: &UsageReport, key: Key) -> Column {
    let projects = report.rows.iter().filter_map(|row| match key {
        Key::Project => row.value(key),
        _ => row.branch_project.as_deref(),
    });
    let projects = HashSet::<&str>::from_iter(projects);
    let labels = Labels::among(projects.iter().copied());
    let name = |row: &UsageRow| match (key, row.value(key)) {
        (_, None) if key.is_time() => "(no date)".to_owned(),
        (_, None) => format!("(no {})", noun(key)),
        (Key::Project, Some(path)) => labels.of(path),
        (Key::Branch, Some(branch)) => match row.branch_project.as_deref().filter(|_| projects.len() > 1) {
            Some(project) => format!("{}: {branch}", labels.of(project)),
            None => branch.to_owned(),
        },
        (Key::Card, Some(id))
            if row.title.is_some() && row.value(Key::Session).is_none_or(|own| own == id) =>
        {
            format!("{} {}", short_id(id), row.title.as_deref().unwrap_or_default())
        }
        (Key::Session, Some(id)) => format!("{} {}", short_id(id), row.title.as_deref().unwrap_or_default()),
        (Key::Thread, Some(kind)) => {
            let child = row.thread_id.as_deref().map(|id| short_id(id.trim_start_matches("agent-")));
            format!("{} {}", kind.replace('_', " "), child.unwrap_or_default())
        }
        (_, Some(value)) => value.to_owned(),
    };
    let heading = match key {
        Key::Week => "Week from".to_owned(),
        _ => noun(key)[..1].to_uppercase() + &noun(key)[1..],
    };
    let cells = report.rows.iter().map(|row| printable(name(row).trim_end()));
    Column { heading, cells: cells.chain([String::new()]).collect() }
}

impl Figure {
    /// With the `>` that aligns a column to the right.
    fn heading(self) -> &'static str {
        match self {
            Self::Calls => ">Calls",
            Self::Input => ">Input",
            Self::CacheWrite => ">Cache write",
            Self::CacheRead => ">Cache read",
            Self::Output => ">Output",
            Self::Tokens => ">Tokens",
            Self::Cost => ">Cost",
            Self::Share => ">Share",
            Self::Bar => "",
        }
    }

    fn column(self, report: &UsageReport, ascii: bool) -> Column {
        let dearest = report.rows.iter().map(|row| row.sum.priced_cost).fold(0.0, f64::max);
        let count = |count: u64| match count {
            ..999_950_000 => tokens(count as f64),
            _ => format!("{:.1}B", count as f64 / 1e9),
        };
        let cell = |sum: &UsageSum, is_short: bool| match self {
            Self::Calls => text::count(sum.calls),
            Self::Input => count(sum.tokens.input),
            Self::CacheWrite => count(sum.tokens.cache_write()),
            Self::CacheRead => count(sum.tokens.cache_read),
            Self::Output => count(sum.tokens.output),
            Self::Tokens => count(sum.tokens.prompt() + sum.tokens.output),
            Self::Cost => cost::in_cell(sum.priced_cost, is_short),
            Self::Share | Self::Bar if sum.priced_cost == 0.0 => String::new(),
            Self::Share => share(sum.priced_cost / report.total.priced_cost),
            Self::Bar => output::bar(sum.priced_cost / dearest, BAR_COLUMNS, ascii),
        };
        let total = match self {
            Self::Bar => String::new(),
            _ => cell(&report.total, report.total.cost.is_none() || report.missing.lowers_the_total()),
        };
        let cells =
            report.rows.iter().map(|row| cell(&row.sum, report.is_short(row))).chain([total]).collect();
        Column { heading: self.heading().to_owned(), cells }
    }
}
