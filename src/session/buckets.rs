//! What the context holds, as a report.

use super::Session;
use crate::base::order::sorted;
use crate::context::holding::File;
use crate::project::{SKILL_PREFIX, path};
use crate::report::{Buckets, FileBucket, ResidualBucket};

impl Session {
    /// What the context holds, largest first.
    pub fn buckets(&self) -> Buckets {
        let segment = &self.state.intake.context.segment;
        let holdings = &segment.holdings;
        let files: Vec<FileBucket> =
            holdings.files.all().values().map(|file| self.file_bucket(file)).collect();
        let files =
            sorted(files, |one, other| other.tokens.cmp(&one.tokens).then_with(|| one.path.cmp(&other.path)));

        // The context can shrink unmarked, so the estimates are scaled to what is left of it.
        let residual_tokens = segment.context - segment.baseline();
        let named = holdings.tools.iter().map(|(name, tool)| (name.as_str(), tool));
        let named = named
            .chain([(ResidualBucket::SUPERSEDED, &holdings.superseded)])
            .filter(|(_, held)| held.tokens > 0);
        let estimated: u64 = named.clone().map(|(_, held)| held.tokens).sum();
        let scale = (residual_tokens as f64 / estimated.max(1) as f64).min(1.0);
        let mut residual: Vec<ResidualBucket> = named
            .map(|(name, held)| ResidualBucket {
                name: name.to_owned(),
                tokens: (held.tokens as f64 * scale) as u64,
                uses: held.uses,
                rent: segment.rent.map(|_| held.rent(holdings.rent_index)),
            })
            .collect();
        let floor_rent = segment.floor as f64 * holdings.rent_index;
        let rents = files.iter().map(|file| file.rent).chain(residual.iter().map(|bucket| bucket.rent));
        let attributed_rent = floor_rent + rents.flatten().sum::<f64>();
        let conversation = residual_tokens.saturating_sub(residual.iter().map(|bucket| bucket.tokens).sum());
        residual.push(ResidualBucket {
            name: ResidualBucket::CONVERSATION.to_owned(),
            tokens: conversation,
            uses: 0,
            rent: segment.rent.map(|rent| (rent - attributed_rent).max(0.0)),
        });
        residual.retain(|bucket| bucket.tokens > 0);
        let residual = sorted(residual, |one, other| other.tokens.cmp(&one.tokens));
        Buckets {
            project: self.project().map(str::to_owned),
            floor: segment.has_calls().then_some(segment.floor),
            floor_rent: segment.rent.map(|_| floor_rent),
            rent: segment.rent,
            files,
            residual,
        }
    }

    fn file_bucket(&self, file: &File) -> FileBucket {
        let segment = &self.state.intake.context.segment;
        let relative = self.project().and_then(|root| path::below(&file.path, root));
        FileBucket {
            path: file.path.clone(),
            name: relative.unwrap_or(&file.path).to_owned(),
            is_skill: file.path.starts_with(SKILL_PREFIX),
            tokens: file.holding.tokens,
            included: file.inclusion.is_included(),
            reason: file.inclusion,
            uses: file.holding.uses,
            rereads: file.rereads,
            edits: file.edits,
            last_use: file.last_tick,
            rent: segment.rent.map(|_| file.holding.rent(segment.holdings.rent_index)),
        }
    }
}
