//! Writes the history as one row for each call, for a team's reports and SQL engines.

mod columns;
mod parquet;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use columns::{COLUMNS, Column, Row};

use super::fs::draft::folder_of;
use super::fs::files;
use super::now;
use super::output::csv;
use super::output::output_file::{OutputFile, OutputKind};
use super::store::{HistoryStore, UsageQuestion};
use crate::pricing::Prices;
use crate::query::Day;
use crate::record::Call;
use crate::report::Names;
use crate::{Error, Result, Settings};

const EXPORT: OutputKind =
    OutputKind { name: "export", is_earlier_one: is_export, advice: "export under another name" };
/// Every version of the export begins with this many of the same columns.
const TELLING_COLUMNS: usize = 5;
/// Parquet names its columns at its end, once for each group of rows.
const FOOTER_BYTES: u64 = 64 << 10;

/// A file to write, and what its rows may say.
pub struct Export<'a> {
    file: OutputFile<'a>,
    format: Format,
    pub label: Option<&'a str>,
    pub is_redacted: bool,
    pub has_titles: bool,
}

#[derive(Clone, Copy)]
enum Format {
    Parquet,
    Csv,
}

impl<'a> Export<'a> {
    /// Refuses a name that ends in no known format, or that belongs to anything but an earlier export.
    pub fn to(path: &'a Path) -> Result<Self> {
        let refusal = |why| Err(Error::Refused(format!("cannot export to {}: {why}", path.display())));
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("parquet") => Format::Parquet,
            Some("csv") => Format::Csv,
            _ => return refusal("the name must end in .parquet or .csv"),
        };
        if !folder_of(path).is_dir() {
            return refusal("there is no such folder; create it first");
        }
        Ok(Self {
            file: OutputFile::named(path, &EXPORT)?,
            format,
            label: None,
            is_redacted: false,
            has_titles: false,
        })
    }

    /// Writes the calls that the question asks for, and returns their number. The file appears whole or not at all.
    pub fn write(&self, store: &HistoryStore, question: &UsageQuestion, settings: &Settings) -> Result<u64> {
        self.file.write(|file| {
            let mut writer = Writer::new(self.format, file).map_err(self.file.failed())?;
            let (mut count, mut written) = (0, Ok(()));
            self.each_row(store, question, settings, |row| {
                if written.is_ok() {
                    (count, written) = (count + 1, writer.add(row));
                }
            })?;
            written.and_then(|()| writer.finish()).map_err(self.file.failed())?;
            Ok(count)
        })
    }

    fn each_row(
        &self,
        store: &HistoryStore,
        question: &UsageQuestion,
        settings: &Settings,
        mut visit: impl FnMut(&Row),
    ) -> Result<()> {
        let (query, span) = (store.query(question)?, question.period.span(&question.zone));
        let sessions = if self.has_titles { store.sessions(span.clone())? } else { Vec::new() };
        let titles: HashMap<_, _> = sessions
            .iter()
            .filter_map(|session| Some(((session.agent, &*session.id), session.title.as_deref()?)))
            .collect();
        let (mut prices, mut names, exported_at) = (Prices::new(settings), Names::default(), now());
        // Only whole sessions come with their notes.
        let mut add = |call: &Call| {
            if query.counts(call, &span) {
                let neutral = self.is_redacted.then(|| names.model(&call.model));
                visit(&Row {
                    call,
                    model: neutral.as_deref().unwrap_or(&call.model),
                    day: call.usage.at.map(|at| Day::at(at, &question.zone)),
                    cost: prices.cost(call),
                    list_cost: prices.charge(call).cost,
                    title: titles.get(&(call.agent, &*call.session)).copied(),
                    label: self.label,
                    exported_at,
                    is_redacted: self.is_redacted,
                });
            }
        };
        store.over_sessions(&span, |each_session| {
            each_session(&mut |calls| {
                let mut calls = Vec::from_iter(calls);
                calls.sort_unstable_by_key(|call| (call.usage.at, call.id));
                calls.into_iter().for_each(&mut add);
            })
        })
    }
}

fn is_export(file: &Path) -> io::Result<bool> {
    let names = || COLUMNS[..TELLING_COLUMNS].iter().map(|(name, _)| *name);
    let header = Vec::from_iter(names()).join(",");
    let start = files::read_start(file, header.len() as u64)?;
    if !start.starts_with(b"PAR1") {
        return Ok(start == header.as_bytes());
    }
    let footer = files::read_tail(file, 0, FOOTER_BYTES)?;
    Ok(names().all(|name| memchr::memmem::find(&footer, name.as_bytes()).is_some()))
}

enum Writer<'a> {
    Parquet(Box<parquet::Writer<'a>>),
    Csv(BufWriter<&'a File>),
}

impl<'a> Writer<'a> {
    fn new(format: Format, file: &'a File) -> io::Result<Self> {
        Ok(match format {
            Format::Parquet => Self::Parquet(Box::new(parquet::Writer::new(file)?)),
            Format::Csv => {
                let mut file = BufWriter::new(file);
                file.write_all(csv::line(COLUMNS.iter().map(|(name, _)| name.to_string())).as_bytes())?;
                Self::Csv(file)
            }
        })
    }

    fn add(&mut self, row: &Row) -> io::Result<()> {
        match self {
            Self::Parquet(writer) => Ok(writer.add(row)?),
            Self::Csv(file) => {
                file.write_all(csv::line(COLUMNS.iter().map(|(_, column)| cell(column, row))).as_bytes())
            }
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Parquet(writer) => Ok(writer.finish()?),
            Self::Csv(mut file) => file.flush(),
        }
    }
}

/// A value as CSV has it, and nothing for a null.
fn cell(column: &Column, row: &Row) -> String {
    let moment = |at| Some(format!("{:.3}", jiff::Timestamp::from_millisecond(at).ok()?));
    match column {
        Column::Text(of) => of(row).map(String::from),
        Column::Count(of) => of(row).map(|count| count.to_string()),
        // With a point in each, no engine takes the column for whole numbers.
        Column::Dollars(of) => of(row).map(|amount| format!("{amount:.9}")),
        Column::Moment(of) => of(row).and_then(moment),
        Column::Day(of) => of(row).map(|day| day.to_string()),
    }
    .unwrap_or_default()
}
