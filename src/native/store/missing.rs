//! What the store knows that it lacks: the gaps in transcripts, and the calls that damage took.

use std::ops::Range;

use super::HistoryStore;
use super::contents::{Contents, LossRow, session_key};
use super::fault::Checked;
use crate::Result;
use crate::query::{LostCalls, Missing, Query};

impl HistoryStore {
    /// Adds to `missing` what may be lacking among the calls that `query` asks for, whose period is `span`.
    pub fn add_missing(&self, query: &Query, span: &Range<i64>, missing: &mut Missing) -> Result<()> {
        let overlaps = |first_at: i64, last_at: i64| last_at >= span.start && first_at < span.end;
        let is_asked_for = |agent: &str| query.agent.is_none_or(|asked| asked.key() == agent);
        let (gaps, losses) =
            self.read(|contents| Ok((contents.gaps.copy(&contents.objects)?, contents.standing_losses()?)))?;
        missing.unreadable_files += self.unreadable_files;
        missing.outputs = self.outputs;
        for (_, gaps) in gaps {
            missing.add_transcript(&gaps, query, span);
        }
        for (loss, count) in losses {
            match loss {
                LossRow::OfSession { agent, id, first_at, last_at, .. } => {
                    if is_asked_for(&agent) && overlaps(first_at, last_at) {
                        let (first_at, last_at) = (Some(first_at).filter(|at| *at > i64::MIN), last_at);
                        missing.lost.push(LostCalls { session: Some(id), calls: count, first_at, last_at });
                    }
                }
                LossRow::Calls { mended_at, .. } | LossRow::Unknown { mended_at } => {
                    if overlaps(i64::MIN, mended_at) {
                        missing.lost.push(LostCalls {
                            session: None,
                            calls: count,
                            first_at: None,
                            last_at: mended_at,
                        });
                    }
                }
            }
        }
        missing.lost.sort_by(|one, other| (one.last_at, &one.session).cmp(&(other.last_at, &other.session)));
        Ok(())
    }
}

impl Contents<'_> {
    /// How many calls of `loss` have not come back; none where that cannot be known.
    fn still_lost(&mut self, loss: &LossRow) -> Checked<Option<u64>> {
        Ok(match loss {
            LossRow::OfSession { agent, id, calls, .. } => {
                let stored = self.sessions.get(&self.objects, session_key(agent, id))?;
                Some(calls.saturating_sub(stored.map_or(0, |session| session.calls())))
            }
            LossRow::Calls { ids, .. } => {
                let mut count = 0;
                for id in ids {
                    count += u64::from(self.owners.get(&self.objects, *id)?.is_none());
                }
                Some(count)
            }
            LossRow::Unknown { .. } => None,
        })
    }

    fn standing_losses(&mut self) -> Checked<Vec<(LossRow, Option<u64>)>> {
        let mut standing = Vec::new();
        for (_, loss) in self.losses.copy(&self.objects)? {
            match self.still_lost(&loss)? {
                Some(0) => {}
                count => standing.push((loss, count)),
            }
        }
        Ok(standing)
    }

    /// Strikes out the losses that the transcripts have made good.
    pub fn settle_losses(&mut self) -> Checked<()> {
        for (key, loss) in self.losses.copy(&self.objects)? {
            if self.still_lost(&loss)? == Some(0) {
                self.losses.set(&self.objects, key, None)?;
            }
        }
        Ok(())
    }
}
