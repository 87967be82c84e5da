//! Keeps rows in about 32 bytes each: by session, and each as what has changed since the row before.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fields::{FIELD_COUNT, Field, Row, Value};
use super::{Cause, Reading};
use crate::Tokens;
use crate::agents::Agent;
use crate::base::key::KeyMap;
use crate::base::text::clipped;
use crate::query::{Day, Utc};
use crate::record::{Call, CallId, MissCause, Note, Region, SegmentCause, ThreadKind, Tier, Usage};

/// Stands in place of the output of a row that another one counts for.
pub const REPEATED: u32 = u32::MAX;
/// No call costs this much. A spreadsheet that took the decimal point for a mark of thousands says so.
const MOST_DOLLARS: f64 = 10_000.0;
const DAY_MS: i64 = 86_400_000;
/// From the year 1 to the year 9998, in Unix milliseconds.
const MOMENTS: Range<i64> = -62_135_596_800_000..253_370_764_800_000;

/// A text's position among its file's. The empty text has 0.
type TextId = u32;

/// One file's rows that agree in their [`RunKey`].
#[derive(Default)]
pub struct Run {
    key: RunKey,
    texts: Arc<[Arc<str>]>,
    title: TextId,
    /// Its file's number.
    pub file: u64,
    pub is_version_1: bool,
    /// A hash of each row's id, until the repeats are struck out.
    pub ids: Vec<u64>,
    pub outputs: Vec<u32>,
    steps: Vec<u8>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct RunKey {
    agent: TextId,
    session: TextId,
    label: TextId,
    project: TextId,
    exported_at: Option<i64>,
}

/// What seldom changes from one call to the next.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Tags {
    thread: TextId,
    kind: TextId,
    branch: TextId,
    pull_request: TextId,
    model: TextId,
    provider: TextId,
    tier: TextId,
    region: TextId,
    opening: TextId,
    miss: TextId,
    searches: u16,
    segment: u32,
    floor: u32,
    is_dated: bool,
}

/// What a run's next row is told from.
#[derive(Clone, Copy, Default)]
struct Latest {
    tags: Tags,
    at: i64,
    context: i64,
    number: i64,
}

/// A row, with each signed number as its distance from the likeliest value.
#[derive(Serialize, Deserialize)]
struct Step {
    tags: Option<Tags>,
    at: i64,
    input: u32,
    cache_read: i64,
    cache_write_5m: u32,
    cache_write_1h: u32,
    context: i64,
    number: i64,
    previous: i64,
    /// Billionths of a dollar plus one, and 0 for a call with no price.
    cost: u64,
}

/// The runs of a file that is being read.
pub struct Packing<'a> {
    reading: &'a Reading,
    runs: Vec<(Run, Latest)>,
    positions: HashMap<RunKey, usize, foldhash::fast::RandomState>,
    texts: Vec<Arc<str>>,
    text_ids: KeyMap<TextId>,
    /// Each field's latest text, which spares most look-ups.
    latest_texts: [TextId; FIELD_COUNT],
    /// The latest row's day, with its moments in the reading's zone.
    latest_day: Option<(i64, Range<i64>)>,
}

impl<'a> Packing<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let (runs, positions, text_ids) = Default::default();
        let (texts, latest_texts) = (vec!["".into()], [0; FIELD_COUNT]);
        Self { reading, runs, positions, texts, text_ids, latest_texts, latest_day: None }
    }

    pub fn add(&mut self, row: &Row) -> Result<(), Cause> {
        let (id, at) = (id_of(row)?, self.moment_of(row)?);
        let key = RunKey {
            agent: self.text(row, Field::Agent)?,
            session: self.text(row, Field::Session)?,
            label: self.text(row, Field::Label)?,
            project: self.text(row, Field::Project)?,
            exported_at: row.whole(Field::ExportedAt),
        };
        let tags = Tags {
            thread: self.text(row, Field::Thread)?,
            kind: self.text(row, Field::ThreadKind)?,
            branch: self.text(row, Field::Branch)?,
            pull_request: self.text(row, Field::PullRequest)?,
            model: self.text(row, Field::Model)?,
            provider: self.text(row, Field::Provider)?,
            tier: self.text(row, Field::Tier)?,
            region: self.text(row, Field::Region)?,
            opening: self.text(row, Field::Opening)?,
            miss: self.text(row, Field::Miss)?,
            searches: count_or(row, Field::Searches, 0)?.min(u16::MAX.into()) as u16,
            segment: count_or(row, Field::Segment, 0)? as u32,
            floor: count_or(row, Field::Floor, 0)? as u32,
            is_dated: at.is_some(),
        };
        let (title, position) = (self.text(row, Field::Title)?, self.runs.len());
        let position = *self.positions.entry(key).or_insert(position);
        if position == self.runs.len() {
            let is_version_1 = count(row, Field::Version)? < 2;
            self.runs.push((Run { key, title, is_version_1, ..Run::default() }, Latest::default()));
        }
        let (run, latest) = &mut self.runs[position];
        let (input, cache_read) = (count(row, Field::Input)?, count(row, Field::CacheRead)?);
        let (write_5m, write_1h) = (count(row, Field::CacheWrite5m)?, count(row, Field::CacheWrite1h)?);
        let prompt = input + cache_read + write_5m + write_1h;
        let (context, number) = (count_or(row, Field::Context, prompt)?, count_or(row, Field::Number, 0)?);
        let step = Step {
            tags: (tags != latest.tags).then_some(tags),
            at: at.map_or(0, |at| at - latest.at),
            input: input as u32,
            cache_read: cache_read - latest.context,
            cache_write_5m: write_5m as u32,
            cache_write_1h: write_1h as u32,
            context: context - prompt,
            number: number - latest.number,
            previous: count_or(row, Field::Previous, latest.context)? - latest.context,
            cost: cost_of(row)?.map_or(0, |dollars| (dollars * 1e9).round() as u64 + 1),
        };
        *latest = Latest { tags, at: latest.at + step.at, context, number };
        run.steps = postcard::to_extend(&step, std::mem::take(&mut run.steps)).expect("a list has room");
        run.ids.push(id);
        run.outputs.push(count(row, Field::Output)? as u32);
        Ok(())
    }

    fn text(&mut self, row: &Row, field: Field) -> Result<TextId, Cause> {
        let (bytes, latest) = (row.text(field), &mut self.latest_texts[field as usize]);
        if bytes.is_empty() {
            return Ok(0);
        }
        if self.texts[*latest as usize].as_bytes() != bytes {
            let text = str::from_utf8(bytes).map_err(|_| {
                format!("a `{}` that is not in UTF-8; save it as \"CSV UTF-8\"", field.name())
            })?;
            *latest =
                *self.text_ids.entry(crate::base::key::key_of(text)).or_insert(self.texts.len() as TextId);
            if *latest as usize == self.texts.len() {
                self.texts.push(text.into());
            }
        }
        Ok(*latest)
    }

    /// Where the exporter's day is to be kept, a call from another zone moves to the nearest moment of that day.
    fn moment_of(&mut self, row: &Row) -> Result<Option<i64>, Cause> {
        let (at, day) = match (row.whole(Field::CalledAt), row.whole(Field::Day)) {
            (None, None) => return Ok(None),
            (Some(at), Some(day)) if MOMENTS.contains(&at) && (at.div_euclid(DAY_MS) - day).abs() <= 1 => {
                (at, day)
            }
            _ => return Err("a `day` that is not that of its `called_at`; export it again".to_owned()),
        };
        let Some(zone) = &self.reading.keeps_days_in else { return Ok(Some(at)) };
        let known = self.latest_day.take().filter(|(latest, _)| *latest == day);
        let (_, moments) = self.latest_day.insert(known.unwrap_or_else(|| {
            let date = Day::at(day * DAY_MS, &Utc);
            (day, date.start(zone)..date.plus(1).start(zone))
        }));
        Ok(Some(at.min(moments.end - 1).max(moments.start)))
    }

    /// Gives back the room that was kept for more rows.
    pub fn shrink(&mut self) {
        (self.positions, self.text_ids) = Default::default();
        for (run, _) in &mut self.runs {
            run.ids.shrink_to_fit();
            run.outputs.shrink_to_fit();
            run.steps.shrink_to_fit();
        }
    }

    pub fn finish(self, file: u64) -> impl Iterator<Item = Run> {
        let texts = Arc::<[_]>::from(self.texts);
        self.runs.into_iter().map(move |(run, _)| Run { texts: texts.clone(), file, ..run })
    }
}

fn id_of(row: &Row) -> Result<u64, Cause> {
    let (id, agent) = (row.text(Field::Id), row.text(Field::Agent));
    if id.strip_prefix(agent).is_some_and(|hash| hash.starts_with(b"-")) {
        return Ok(xxhash_rust::xxh3::xxh3_64(id));
    }
    Err(format!(
        "\"{}\" as `id`, which must be its `agent` and a hash, such as claude-91f3c07a5be2d418; export it again",
        clipped(&String::from_utf8_lossy(id), 40)
    ))
}

fn count(row: &Row, field: Field) -> Result<i64, Cause> {
    let count = row.whole(field).filter(|count| (0..REPEATED.into()).contains(count));
    count.ok_or_else(|| format!("no count that can be right as `{}`; export it again", field.name()))
}

fn count_or(row: &Row, field: Field, otherwise: i64) -> Result<i64, Cause> {
    if matches!(row[field], Value::Null) { Ok(otherwise) } else { count(row, field) }
}

fn cost_of(row: &Row) -> Result<Option<f64>, Cause> {
    match row[Field::Cost] {
        Value::Real(dollars) if (0.0..MOST_DOLLARS).contains(&dollars) => Ok(Some(dollars)),
        Value::Real(dollars) => Err(format!(
            "{dollars} as `cost_usd`, which no call costs; a spreadsheet may have dropped its decimal point"
        )),
        _ => Ok(None),
    }
}

impl Run {
    fn text(&self, id: TextId) -> &Arc<str> {
        &self.texts[id as usize]
    }

    fn known(&self, id: TextId) -> Option<&Arc<str>> {
        (id > 0).then(|| self.text(id))
    }

    /// The session's id and its agent.
    pub fn session_key(&self) -> (&str, &str) {
        (self.text(self.key.session), self.text(self.key.agent))
    }

    pub fn person(&self) -> Option<&Arc<str>> {
        self.known(self.key.label)
    }

    pub fn project(&self) -> Option<&Arc<str>> {
        self.known(self.key.project)
    }

    pub fn title(&self) -> Option<&Arc<str>> {
        self.known(self.title)
    }

    pub fn exported_at(&self) -> Option<i64> {
        self.key.exported_at
    }

    /// Visits the calls that count. The exporter's cost is their recorded cost.
    pub fn each_call(&self, mut visit: impl FnMut(&Call)) {
        let (mut rest, mut latest) = (&self.steps[..], Latest::default());
        let mut call = self.call_with(&latest.tags);
        for (place, &output) in self.outputs.iter().enumerate() {
            let step: Step;
            (step, rest) = postcard::take_from_bytes(rest).expect("each row has its step");
            if let Some(tags) = step.tags {
                (latest.tags, call) = (tags, self.call_with(&tags));
            }
            let tokens = Tokens {
                input: step.input.into(),
                cache_read: (latest.context + step.cache_read) as u64,
                cache_write_5m: step.cache_write_5m.into(),
                cache_write_1h: step.cache_write_1h.into(),
                output: output.into(),
            };
            let previous = (latest.context + step.previous) as u64;
            latest.at += step.at;
            latest.number += step.number;
            latest.context = tokens.prompt() as i64 + step.context;
            if output == REPEATED {
                continue;
            }
            call.id = CallId(place as u64);
            call.usage = Usage {
                at: latest.tags.is_dated.then_some(latest.at),
                tokens,
                context: latest.context as u64,
                recorded_cost: step.cost.checked_sub(1).map(|billionths| billionths as f64 / 1e9),
                ..call.usage
            };
            call.note = (latest.number > 0).then(|| Arc::new(self.note(&latest, previous)));
            visit(&call);
        }
    }

    fn call_with(&self, tags: &Tags) -> Call {
        let kind = ThreadKind::ALL.iter().find(|kind| kind.key().eq_ignore_ascii_case(self.text(tags.kind)));
        let is_us = self.text(tags.region).eq_ignore_ascii_case(Region::Us.key());
        Call {
            id: CallId(0),
            agent: Agent::named(self.text(self.key.agent)).map_or("other", |agent| agent.key()),
            session: self.text(self.key.session).clone(),
            thread: self.text(tags.thread).clone(),
            kind: kind.copied().unwrap_or(ThreadKind::Aside),
            project: self.project().cloned(),
            branch: self.known(tags.branch).cloned(),
            pr: self.known(tags.pull_request).cloned(),
            person: self.person().cloned(),
            model: self.text(tags.model).clone(),
            provider: self.known(tags.provider).cloned(),
            usage: Usage {
                tier: Tier::named(self.text(tags.tier)),
                region: if is_us { Region::Us } else { Region::Global },
                searches: tags.searches,
                ..Usage::default()
            },
            miss_reason: None,
            is_inherited: false,
            note: None,
        }
    }

    fn note(&self, Latest { tags, number, .. }: &Latest, previous: u64) -> Note {
        Note {
            number: *number as u32,
            segment: tags.segment,
            opening: self.known(tags.opening).map(|name| variant(name).unwrap_or(SegmentCause::NewRoot)),
            floor: tags.floor.into(),
            previous,
            miss: self.known(tags.miss).map(|name| variant(name).unwrap_or(MissCause::Unknown)),
            ..Note::default()
        }
    }
}

/// The variant that has this name in JSON. A later release may write one that is not known.
fn variant<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
    T::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name)).ok()
}
