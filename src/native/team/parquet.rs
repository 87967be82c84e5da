//! Reads an export in Parquet, a batch of each needed column at a time.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use parquet::basic::{ConvertedType, Type};
use parquet::column::reader::ColumnReader;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use super::fields::{Field, Header, Kind, Row, Value};
use super::runs::Packing;
use super::{Cause, Reading, unreadable};

/// Few enough for all columns' batches to stay in the processor's cache.
const BATCH_ROWS: usize = 1_024;

pub fn is_one(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("parquet"))
}

pub fn is_export(path: &Path) -> bool {
    is_one(path) && open(path).is_ok_and(|file| header(&file).is_an_exports())
}

pub fn rows(path: &Path) -> Option<u64> {
    let file = open(path).ok().filter(|file| header(file).is_an_exports())?;
    file.metadata().file_metadata().num_rows().try_into().ok()
}

pub fn read<'a>(path: &Path, reading: &'a Reading) -> Result<Packing<'a>, Cause> {
    let file = open(path)?;
    let positions = header(&file).positions(reading.detail)?;
    let schema = file.metadata().file_metadata().schema_descr();
    guarded(|| {
        let (mut packing, mut number) = (Packing::new(reading), 0);
        for group in 0..file.num_row_groups() {
            let (group, mut batches) = (file.get_row_group(group).map_err(damaged)?, Vec::new());
            for &(field, position) in &positions {
                let reader = group.get_column_reader(position).map_err(damaged)?;
                batches.push(Batch::new(field, &schema.column(position), reader)?);
            }
            let mut left = group.metadata().num_rows().max(0) as usize;
            while left > 0 {
                let count = left.min(BATCH_ROWS);
                let mut rows = Vec::from_iter((0..count).map(|_| Row::EMPTY));
                for batch in &mut batches {
                    batch.fill(&mut rows).map_err(damaged)?;
                }
                for row in &rows {
                    number += 1;
                    packing.add(row).map_err(|cause| format!("has in row {number} {cause}"))?;
                }
                left -= count;
            }
        }
        Ok(packing)
    })
}

fn open(path: &Path) -> Result<SerializedFileReader<File>, Cause> {
    let file = File::open(path).map_err(unreadable)?;
    guarded(|| SerializedFileReader::new(file).map_err(damaged))
}

/// The library panics on some kinds of damage, which must cost that file alone.
fn guarded<T>(read: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("is damaged; export it again".to_owned()))
}

fn damaged(error: ParquetError) -> Cause {
    format!("is damaged, cut short, or not Parquet with Snappy ({error}); export it again")
}

fn header(file: &SerializedFileReader<File>) -> Header {
    let columns = file.metadata().file_metadata().schema_descr().columns();
    Header::of(columns.iter().map(|column| column.path().string()))
}

/// One column of a row group. Only the list of the column's type is used.
struct Batch {
    field: Field,
    reader: ColumnReader,
    /// How many of a moment's units make a millisecond, and 1 in any other column.
    units: i64,
    /// For each row, 0 for a null. It stays empty in a column that allows none.
    levels: Vec<i16>,
    texts: Vec<ByteArray>,
    narrow: Vec<i32>,
    wide: Vec<i64>,
    reals: Vec<f64>,
}

impl Batch {
    fn new(field: Field, column: &ColumnDescriptor, reader: ColumnReader) -> Result<Self, Cause> {
        let units = match (field.kind(), column.physical_type(), column.converted_type()) {
            (Kind::Moment, Type::INT64, ConvertedType::TIMESTAMP_MILLIS) => 1,
            (Kind::Moment, Type::INT64, ConvertedType::TIMESTAMP_MICROS) => 1_000,
            (Kind::Text, Type::BYTE_ARRAY, _)
            | (Kind::Count, Type::INT32 | Type::INT64 | Type::DOUBLE, _)
            | (Kind::Dollars, Type::DOUBLE, _)
            | (Kind::Day, Type::INT32, ConvertedType::DATE) => 1,
            _ => return Err(format!("has a column `{}` of another type than an export's", field.name())),
        };
        let (levels, texts, narrow, wide, reals) = Default::default();
        Ok(Self { field, reader, units, levels, texts, narrow, wide, reals })
    }

    /// Sets its field in the next rows.
    fn fill<'a>(&'a mut self, rows: &mut [Row<'a>]) -> Result<(), ParquetError> {
        let Self { field, reader, units, levels, texts, narrow, wide, reals } = self;
        macro_rules! fill_from {
            ($reader:ident, $values:ident, $value:expr) => {{
                levels.clear();
                $values.clear();
                if $reader.read_records(rows.len(), Some(&mut *levels), None, &mut *$values)?.0 < rows.len() {
                    return Err(ParquetError::EOF("a column ends early".to_owned()));
                }
                let has_value = |place: &usize| levels.get(*place) != Some(&0);
                for (place, value) in (0..rows.len()).filter(has_value).zip($values.iter()) {
                    rows[place].set(*field, $value(value));
                }
            }};
        }
        match reader {
            ColumnReader::ByteArrayColumnReader(reader) => {
                fill_from!(reader, texts, |text: &'a ByteArray| Value::Text(text.data()))
            }
            ColumnReader::Int32ColumnReader(reader) => {
                fill_from!(reader, narrow, |number: &i32| Value::Whole((*number).into()))
            }
            ColumnReader::Int64ColumnReader(reader) if *units == 1 => {
                fill_from!(reader, wide, |number: &i64| Value::Whole(*number))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                fill_from!(reader, wide, |number: &i64| Value::Whole(*number / *units))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                fill_from!(reader, reals, |number: &f64| Value::Real(*number))
            }
            _ => return Err(ParquetError::General("a column has an unknown type".to_owned())),
        }
        Ok(())
    }
}
