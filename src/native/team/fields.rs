//! The columns that are read back, and a row of their values in either format.

use std::ops::Index;

use super::Cause;

/// How much a report needs of each call.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What it cost, and all that it can be grouped by.
    Totals,
    /// Also what splits its cost into the audit's parts.
    Parts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Count,
    Dollars,
    Moment,
    Day,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Required,
    Optional,
    ForParts,
}

macro_rules! fields {
    ($($field:ident $name:literal $kind:ident $need:ident,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Field { $($field,)* }

        const FIELDS: &[(Field, &str, Kind, Need)] = &[$((Field::$field, $name, Kind::$kind, Need::$need),)*];
    };
}

fields! {
    Version "schema_version" Count Required,
    Id "id" Text Required,
    Label "label" Text Required,
    ExportedAt "exported_at" Moment Required,
    CalledAt "called_at" Moment Required,
    Day "day" Day Required,
    Agent "agent" Text Required,
    Session "session" Text Required,
    Thread "thread" Text Optional,
    ThreadKind "thread_kind" Text Required,
    Project "project" Text Required,
    Branch "branch" Text Optional,
    Model "model" Text Required,
    Tier "tier" Text ForParts,
    Region "region" Text ForParts,
    Input "input_tokens" Count Required,
    CacheRead "cache_read_tokens" Count Required,
    CacheWrite5m "cache_write_5m_tokens" Count Required,
    CacheWrite1h "cache_write_1h_tokens" Count Required,
    Output "output_tokens" Count Required,
    Context "context_tokens" Count ForParts,
    Searches "web_searches" Count ForParts,
    Cost "cost_usd" Dollars Required,
    Title "title" Text Optional,
    Provider "provider" Text ForParts,
    PullRequest "pull_request" Text Optional,
    Number "call_number" Count ForParts,
    Segment "segment" Count ForParts,
    Opening "segment_opening" Text ForParts,
    Floor "floor_tokens" Count ForParts,
    Previous "previous_context_tokens" Count ForParts,
    Miss "miss_cause" Text ForParts,
}

pub const FIELD_COUNT: usize = FIELDS.len();

impl Field {
    pub fn name(self) -> &'static str {
        FIELDS[self as usize].1
    }

    pub fn kind(self) -> Kind {
        FIELDS[self as usize].2
    }
}

/// A file's column names, as the export writes them.
pub struct Header(Vec<String>);

impl Header {
    /// Takes `Cost USD` for `cost_usd`.
    pub fn of(names: impl Iterator<Item = impl AsRef<str>>) -> Self {
        Self(names.map(|name| name.as_ref().trim().to_lowercase().replace([' ', '-'], "_")).collect())
    }

    /// An export that has lost a few columns is still one, so that the message can name them.
    pub fn is_an_exports(&self) -> bool {
        2 * FIELDS.iter().filter(|(_, name, ..)| self.0.iter().any(|own| own == name)).count() > FIELD_COUNT
    }

    /// Each field that `detail` needs and the file has, with its column's position.
    pub fn positions(&self, detail: Detail) -> Result<Vec<(Field, usize)>, Cause> {
        if !self.is_an_exports() {
            return Err(foreign());
        }
        let mut positions = Vec::new();
        for &(field, name, _, need) in FIELDS {
            match Vec::from_iter((0..self.0.len()).filter(|&position| self.0[position] == name))[..] {
                [] if need == Need::Required => {
                    return Err(format!("has no column `{name}`; export it again"));
                }
                [] => {}
                [_] if need == Need::ForParts && detail == Detail::Totals => {}
                [position] => positions.push((field, position)),
                _ => return Err(format!("has more than one column `{name}`")),
            }
        }
        Ok(positions)
    }
}

pub fn foreign() -> Cause {
    "is not a carrycost export: it does not name an export's columns".to_owned()
}

/// A moment is whole in Unix milliseconds, and a day in days since 1970.
#[derive(Clone, Copy, Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Text(&'a [u8]),
    Whole(i64),
    Real(f64),
}

pub struct Row<'a>([Value<'a>; FIELD_COUNT]);

impl<'a> Row<'a> {
    pub const EMPTY: Self = Self([Value::Null; FIELD_COUNT]);

    pub fn set(&mut self, field: Field, value: Value<'a>) {
        self.0[field as usize] = value;
    }

    /// Empty for a null.
    pub fn text(&self, field: Field) -> &'a [u8] {
        if let Value::Text(text) = self[field] { text } else { &[] }
    }

    pub fn whole(&self, field: Field) -> Option<i64> {
        match self[field] {
            Value::Whole(number) => Some(number),
            // A data frame keeps counts with gaps as reals.
            Value::Real(number) if number.fract() == 0.0 => Some(number as i64),
            _ => None,
        }
    }
}

impl<'a> Index<Field> for Row<'a> {
    type Output = Value<'a>;

    fn index(&self, field: Field) -> &Value<'a> {
        &self.0[field as usize]
    }
}
