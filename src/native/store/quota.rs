//! The stored readings of quota windows.

use std::ops::Range;

use super::HistoryStore;
use super::block::agent_key;
use super::contents::{Contents, DAY_MS, QuotaRow};
use super::fault::Checked;
use super::table::RowKey;
use crate::Result;
use crate::record::QuotaReading;

impl HistoryStore {
    /// The readings that were taken within `span`, which is some days, each with its agent's key, in the order of time.
    pub fn quota(&self, span: Range<i64>) -> Result<Vec<(&'static str, QuotaReading)>> {
        self.read(|contents| {
            let mut readings = Vec::new();
            for day in span.start.div_euclid(DAY_MS)..=span.end.div_euclid(DAY_MS) {
                let rows = contents.quota.get(&contents.objects, RowKey(day as u64))?.into_iter().flatten();
                readings.extend(rows.filter(|row| span.contains(&row.at)).map(|row| {
                    let QuotaRow { at, window_minutes, used_percent, resets_at, .. } = *row;
                    (agent_key(&row.agent), QuotaReading { at, window_minutes, used_percent, resets_at })
                }));
            }
            Ok(readings)
        })
    }

    /// Adds readings from outside the transcripts. One that is stored already changes nothing.
    pub fn add_quota(&self, agent: &str, readings: &[QuotaReading]) -> Result<()> {
        self.change(|contents| contents.add_quota(agent, readings))
    }
}

impl Contents<'_> {
    pub fn add_quota(&mut self, agent: &str, readings: &[QuotaReading]) -> Checked<()> {
        let row = |&QuotaReading { at, window_minutes, used_percent, resets_at }: &QuotaReading| QuotaRow {
            agent: agent.to_owned(),
            at,
            window_minutes,
            used_percent,
            resets_at,
        };
        self.add_quota_rows(readings.iter().map(row).collect())
    }

    pub fn add_quota_rows(&mut self, mut rows: Vec<QuotaRow>) -> Checked<()> {
        fn identity(row: &QuotaRow) -> (i64, &str, u32, u64) {
            (row.at, &row.agent, row.window_minutes, row.used_percent.to_bits())
        }
        let day_of = |row: &QuotaRow| row.at.div_euclid(DAY_MS);
        rows.retain(|row| row.at >= self.root.forgotten_before);
        rows.sort_by_key(day_of);
        for rows in rows.chunk_by(|one, other| day_of(one) == day_of(other)) {
            let key = RowKey(day_of(&rows[0]) as u64);
            let mut day = self.quota.get(&self.objects, key)?.cloned().unwrap_or_default();
            day.extend_from_slice(rows);
            day.sort_by(|one, other| identity(one).cmp(&identity(other)));
            day.dedup_by(|one, other| identity(one) == identity(other));
            self.quota.set(&self.objects, key, Some(day))?;
        }
        Ok(())
    }
}
