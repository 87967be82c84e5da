//! Which card of the work ledger each stored session belongs to.

use std::collections::{BTreeMap, HashMap};

use super::HistoryStore;
use super::contents::SessionRow;
use crate::Result;
use crate::ledger::work::{PRIMARY_LANE, TaskId};
use crate::native::work::{self, Home};

/// A chain of handoffs is followed back this far, which also ends a circle.
const MOST_HANDOFFS: usize = 64;

impl HistoryStore {
    /// Each session's card. In the work ledger a session is a task, named after its id.
    /// One that is its own card, and went on from a handoff, joins the card of the session that saved it.
    pub(super) fn cards(&self) -> Result<BTreeMap<String, String>> {
        let mut by_task = HashMap::new();
        for card in work::board(&Home::of(None)?)?.cards {
            let name = if card.lane == PRIMARY_LANE { card.id } else { format!("{}/{}", card.lane, card.id) };
            by_task.extend(card.tasks.into_iter().map(|task| (task.id, name.clone())));
        }
        let card_of = |id: &str| by_task.get(TaskId::like(id)?.as_str());
        self.read(|contents| {
            let sessions = Vec::from_iter(contents.sessions.all(&contents.objects)?.map(|(_, row)| row));
            let (earlier, mut cards) = (predecessors(&sessions), BTreeMap::new());
            for session in sessions {
                let Some(mut card) = card_of(&session.id) else { continue };
                for _ in 0..MOST_HANDOFFS {
                    let Some(before) = earlier.get(card.as_str()).and_then(|id| card_of(id)) else { break };
                    card = before;
                }
                cards.insert(session.id.clone(), card.clone());
            }
            Ok(cards)
        })
    }
}

/// For each session that loaded a handoff, the one that named it first, which is the one that saved it.
fn predecessors<'a>(sessions: &[&'a SessionRow]) -> HashMap<&'a str, &'a str> {
    let mut savers = HashMap::new();
    for session in sessions {
        for mention in session.ties.handoffs.iter().filter(|it| !it.is_loaded && it.at > 0) {
            let found = (mention.at, &*session.id);
            savers.entry(mention.token).and_modify(|first| *first = found.min(*first)).or_insert(found);
        }
    }
    let with_saver = |session: &&'a SessionRow| {
        let loaded = session.ties.handoffs.iter().find(|it| it.is_loaded)?;
        Some((&*session.id, savers.get(&loaded.token)?.1))
    };
    sessions.iter().filter_map(with_saver).collect()
}
