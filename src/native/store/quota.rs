//! The stored readings of quota windows.

use std::ops::Range;

use super::HistoryStore;
use super::contents::{Contents, DAY_MS, QuotaRow};
use super::fault::Checked;
use super::table::RowKey;
use crate::Result;
use crate::query::quota::Observation;
use crate::record::QuotaReading;

/// The readings of some days.
pub struct StoredQuota(Vec<QuotaRow>);

impl StoredQuota {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The readings of the agent with this key, in the order of time.
    pub fn of(&self, agent: &str) -> Vec<Observation<'_>> {
        let rows = self.0.iter().filter(|row| row.agent == agent);
        Vec::from_iter(rows.map(|row| {
            let QuotaRow { at, window_minutes, used_percent, resets_at, lists_plan, .. } = *row;
            let reading = QuotaReading { at, window_minutes, used_percent, resets_at };
            Observation { reading, account: &row.account, lists_plan }
        }))
    }
}

impl HistoryStore {
    /// The readings that were taken within `span`, which is some days.
    pub fn quota(&self, span: Range<i64>) -> Result<StoredQuota> {
        self.read(|contents| {
            let mut readings = Vec::new();
            for day in span.start.div_euclid(DAY_MS)..=span.end.div_euclid(DAY_MS) {
                let rows = contents.quota.get(&contents.objects, RowKey(day as u64))?.into_iter().flatten();
                readings.extend(rows.filter(|row| span.contains(&row.at)).cloned());
            }
            Ok(StoredQuota(readings))
        })
    }

    /// Adds readings from outside the transcripts. One that is stored already changes nothing.
    pub fn add_quota(&self, agent: &str, observations: &[Observation]) -> Result<()> {
        self.change(|contents| contents.add_quota(agent, observations.iter().copied()))
    }
}

impl Contents<'_> {
    pub fn add_quota<'a>(
        &mut self,
        agent: &str,
        observations: impl Iterator<Item = Observation<'a>>,
    ) -> Checked<()> {
        let rows = observations.map(|Observation { reading, account, lists_plan }| {
            let QuotaReading { at, window_minutes, used_percent, resets_at } = reading;
            let (agent, account) = (agent.to_owned(), account.clone());
            QuotaRow { agent, at, window_minutes, used_percent, resets_at, account, lists_plan }
        });
        self.add_quota_rows(rows.collect())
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
            // Of a reading that came twice, the row that tells more of its account stays.
            day.sort_by(|one, other| {
                identity(one)
                    .cmp(&identity(other))
                    .then((&other.account, other.lists_plan).cmp(&(&one.account, one.lists_plan)))
            });
            day.dedup_by(|one, other| identity(one) == identity(other));
            self.quota.set(&self.objects, key, Some(day))?;
        }
        Ok(())
    }
}
