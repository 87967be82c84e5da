//! Reads an export in CSV, also one that a spreadsheet has saved again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, Reader, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cells::{self, DateOrder, Dates};
use super::fields::{Field, Header, Kind, Row, Value, foreign};
use super::runs::Packing;
use super::{Cause, Reading, unreadable};
use crate::base::text::clipped;

/// The header lies within this many bytes, below any title.
const HEAD_BYTES: u64 = 16 << 10;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
const DAY_MS: i64 = 86_400_000;

pub fn is_export(path: &Path) -> bool {
    Layout::of(path).is_ok()
}

/// Where dates are written with slashes, the one order of day and month that fits the whole file is taken.
pub fn read<'a>(path: &Path, reading: &'a Reading) -> Result<Packing<'a>, Cause> {
    let layout = Layout::of(path)?;
    let mut dates = Dates::new(DateOrder::DayFirst);
    let day_first = layout.read(path, reading, &mut dates);
    if !dates.order_mattered {
        return day_first;
    }
    match (day_first, layout.read(path, reading, &mut Dates::new(DateOrder::MonthFirst))) {
        (Ok(_), Ok(_)) => Err("has dates that may start with the day or with the month; save them as \
                               2026-07-01, or export it again"
            .to_owned()),
        (Ok(packing), _) | (_, Ok(packing)) => Ok(packing),
        (Err(cause), _) => Err(cause),
    }
}

struct Layout {
    separator: u8,
    header: Header,
    /// The header as the file writes it, and how many records stand above it.
    names: ByteRecord,
    above: usize,
}

impl Layout {
    fn of(path: &Path) -> Result<Self, Cause> {
        let mut head = Vec::new();
        decoded(path)?.take(HEAD_BYTES).read_to_end(&mut head).map_err(unreadable)?;
        for separator in SEPARATORS {
            for (above, names) in records(&head[..], separator).into_byte_records().flatten().enumerate() {
                let header = Header::of(names.iter().map(String::from_utf8_lossy));
                if header.is_an_exports() {
                    return Ok(Self { separator, header, names, above });
                }
            }
        }
        Err(if head.is_empty() { "is empty".to_owned() } else { foreign() })
    }

    fn read<'a>(&self, path: &Path, reading: &'a Reading, dates: &mut Dates) -> Result<Packing<'a>, Cause> {
        let positions = self.header.positions(reading.detail)?;
        let telling = positions.iter().filter(|(field, _)| matches!(field, Field::Id | Field::Session));
        let telling = Vec::from_iter(telling.map(|(_, position)| *position));
        let width = self.names.iter().rposition(|name| !name.trim_ascii().is_empty()).unwrap_or(0) + 1;
        let (mut records, mut record) = (records(decoded(path)?, self.separator), ByteRecord::new());
        let mut packing = Packing::new(reading);
        for _ in 0..=self.above {
            records.read_byte_record(&mut record).map_err(unreadable)?;
        }
        while records.read_byte_record(&mut record).map_err(unreadable)? {
            // A blank row, a row of sums, a remark or a second header.
            let is_no_call = telling.iter().all(|&position| {
                let cell = record.get(position).unwrap_or_default();
                cell.trim_ascii().is_empty() || cell == &self.names[position]
            });
            if is_no_call {
                continue;
            }
            let added = if record.len() < width
                || record.iter().skip(width).any(|it| !it.trim_ascii().is_empty())
            {
                Err(format!("{} cells under {width} columns, so it is cut short or damaged", record.len()))
            } else {
                row(&record, &positions, dates).and_then(|row| packing.add(&row))
            };
            let line = record.position().map_or(0, |position| position.line());
            added.map_err(|cause| format!("has in line {line} {cause}"))?;
        }
        Ok(packing)
    }
}

/// The file as UTF-8, where a byte order mark says that it is something else.
fn decoded(path: &Path) -> Result<impl Read + use<>, Cause> {
    let file = File::open(path).map_err(unreadable)?;
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file))
}

fn records<R: Read>(text: R, separator: u8) -> Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(64 << 10).from_reader(text)
}

fn row<'a>(
    record: &'a ByteRecord,
    positions: &[(Field, usize)],
    dates: &mut Dates,
) -> Result<Row<'a>, Cause> {
    let mut row = Row::EMPTY;
    for &(field, position) in positions {
        let cell = record[position].trim_ascii();
        if cell.is_empty() {
            continue;
        }
        let text = || str::from_utf8(cell).ok();
        let (value, expected) = match field.kind() {
            Kind::Text if matches!(field, Field::Session | Field::Thread) && cells::has_exponent(cell) => {
                (None, "an id, and no number that a spreadsheet has rounded")
            }
            Kind::Text => (Some(Value::Text(cells::without_guard(cell))), ""),
            Kind::Count => {
                (text().and_then(cells::count).map(Value::Whole), "a whole number with all its digits")
            }
            Kind::Dollars => {
                (text().and_then(cells::dollars).map(Value::Real), "a plain number such as 0.2525")
            }
            Kind::Moment => (
                text().and_then(|text| dates.moment(text)).map(Value::Whole),
                "a time such as 2026-07-01T09:30:00Z",
            ),
            Kind::Day => (
                text().and_then(|text| dates.moment(text)).map(|at| Value::Whole(at.div_euclid(DAY_MS))),
                "a date such as 2026-07-01",
            ),
        };
        let refusal = || {
            let found = String::from_utf8_lossy(cell);
            format!(
                "\"{}\" as `{}`, which must be {expected}; export it again",
                clipped(&found, 40),
                field.name()
            )
        };
        row.set(field, value.ok_or_else(refusal)?);
    }
    Ok(row)
}
