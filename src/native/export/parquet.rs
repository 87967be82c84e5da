//! Writes rows as Parquet, holding one row group at a time.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::columns::{COLUMNS, Column, Row};

const GROUP_ROWS: usize = 32_768;

pub struct Writer<'a> {
    file: SerializedFileWriter<&'a File>,
    group: Vec<Values>,
    rows: usize,
}

/// One column of a row group. Only the list of the column's type is used.
#[derive(Default)]
struct Values {
    /// For each row, 1 if it has a value and 0 for a null.
    levels: Vec<i16>,
    texts: Vec<ByteArray>,
    days: Vec<i32>,
    integers: Vec<i64>,
    amounts: Vec<f64>,
}

impl<'a> Writer<'a> {
    pub fn new(file: &'a File) -> Result<Self> {
        let field = |(name, column): &(&str, Column)| match column {
            Column::Text(_) => format!("OPTIONAL BYTE_ARRAY {name} (STRING);"),
            Column::Count(_) => format!("OPTIONAL INT64 {name};"),
            Column::Dollars(_) => format!("OPTIONAL DOUBLE {name};"),
            Column::Moment(_) => format!("OPTIONAL INT64 {name} (TIMESTAMP(MILLIS,true));"),
            Column::Day(_) => format!("OPTIONAL INT32 {name} (DATE);"),
        };
        let schema = parse_message_type(&format!(
            "message calls {{{}}}",
            String::from_iter(COLUMNS.iter().map(field))
        ))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        Ok(Self {
            file: SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?,
            group: COLUMNS.iter().map(|_| Values::default()).collect(),
            rows: 0,
        })
    }

    pub fn add(&mut self, row: &Row) -> Result<()> {
        COLUMNS.iter().zip(&mut self.group).for_each(|((_, column), values)| values.add(column, row));
        self.rows += 1;
        if self.rows == GROUP_ROWS { self.write_group() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.rows > 0 {
            self.write_group()?;
        }
        self.file.close().map(drop)
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for ((_, column), values) in COLUMNS.iter().zip(&mut self.group) {
            let mut chunk = group.next_column()?.expect("the schema has a field for each column");
            std::mem::take(values).write(column, &mut chunk)?;
            chunk.close()?;
        }
        self.rows = 0;
        group.close().map(drop)
    }
}

impl Values {
    fn add(&mut self, column: &Column, row: &Row) {
        let added = match column {
            Column::Text(of) => of(row).map(|text| {
                // Most texts are those of the row before, and a clone shares its bytes.
                let repeated = self.texts.last().filter(|last| last.data() == text.as_bytes()).cloned();
                self.texts.push(repeated.unwrap_or_else(|| ByteArray::from(&*text)));
            }),
            Column::Count(of) => of(row).map(|count| self.integers.push(count as i64)),
            Column::Dollars(of) => of(row).map(|amount| self.amounts.push(amount)),
            Column::Moment(of) => of(row).map(|moment| self.integers.push(moment)),
            Column::Day(of) => of(row).map(|day| self.days.push(day.number() as i32)),
        };
        self.levels.push(added.is_some().into());
    }

    fn write(self, column: &Column, chunk: &mut SerializedColumnWriter) -> Result<usize> {
        let levels = Some(self.levels.as_slice());
        match column {
            Column::Text(_) => chunk.typed::<ByteArrayType>().write_batch(&self.texts, levels, None),
            Column::Count(_) | Column::Moment(_) => {
                chunk.typed::<Int64Type>().write_batch(&self.integers, levels, None)
            }
            Column::Dollars(_) => chunk.typed::<DoubleType>().write_batch(&self.amounts, levels, None),
            Column::Day(_) => chunk.typed::<Int32Type>().write_batch(&self.days, levels, None),
        }
    }
}
