//! What each fixed size to compact at would have saved.

use super::conversation::Conversation;
use super::policies::{Options, Policy};

/// The sizes that are tried, in tokens.
const SMALLEST: u64 = 50_000;
const LARGEST: u64 = 1_000_000;
const SIZE_STEP: usize = 10_000;
/// The last fifth of the best size's saving takes several times as many summaries as all the rest.
const ENOUGH_OF_THE_BEST: f64 = 0.8;

/// A size in tokens, and the US dollars that it would have saved.
pub(super) type SizeSaving = (u64, f64);

/// Each size from `earliest` on that would have saved something, smallest first.
pub(super) fn savings(conversations: &[&Conversation], earliest: u64, options: Options) -> Vec<SizeSaving> {
    let peak = |one: &Conversation| one.calls.iter().map(|call| call.context).max().unwrap_or(0);
    let real = |&one| (one, peak(one), Conversation::replay(one, Policy::Never, options).cost);
    let mut reaching = Vec::from_iter(conversations.iter().map(real));
    let at_size = |size| {
        reaching.retain(|(_, peak, _)| *peak >= size);
        let saved =
            reaching.iter().map(|(one, _, real)| real - one.replay(Policy::Window(size), options).cost);
        (size, saved.sum())
    };
    let sizes = (SMALLEST.max(earliest)..=LARGEST).step_by(SIZE_STEP);
    sizes.map(at_size).filter(|(_, saved): &SizeSaving| *saved > 1e-9).collect()
}

/// The size that saves most. In a tie the larger wins, since it keeps more.
pub(super) fn best(savings: &[SizeSaving]) -> Option<SizeSaving> {
    savings.iter().copied().max_by(|one, other| one.1.total_cmp(&other.1))
}

/// The largest size that gets most of the best one's saving.
pub(super) fn with_few_summaries(savings: &[SizeSaving]) -> Option<SizeSaving> {
    let (_, most) = best(savings)?;
    savings.iter().copied().rfind(|(_, saved)| *saved >= ENOUGH_OF_THE_BEST * most)
}
