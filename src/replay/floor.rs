//! What the autopilot would take out of every request, because the user's history never uses it.

use super::conversation::{Conversation, HeldText, key_of_named};
use super::scenario::Scenario;
use crate::base::key::{KeyMap, KeySet};
use crate::base::order::sorted;
use crate::policy::autopilot::Levers;
use crate::record::ItemKind;

/// In fewer sessions than this, something may simply not have been needed yet.
pub(crate) const LEAST_SESSIONS: usize = 10;

/// The tools among `deferrable` that none of `conversations` called, and the skills that many listed and none used.
pub(super) fn never_used(conversations: &[&Conversation], deferrable: &[&str]) -> Levers {
    if conversations.len() < LEAST_SESSIONS {
        return Levers::default();
    }
    let used = KeySet::from_iter(conversations.iter().flat_map(|one| one.used.iter().copied()));
    let mut listings = KeyMap::<(&str, usize)>::default();
    for one in conversations {
        let mut seen = KeySet::default();
        let is_described = |text: &&HeldText| text.item.kind == ItemKind::Skill && text.excess() > 0;
        for text in one.texts.iter().filter(is_described).filter(|text| seen.insert(text.key)) {
            listings.entry(text.key).or_insert((&text.item.name, 0)).1 += 1;
        }
    }
    listings.retain(|key, (_, sessions)| *sessions >= LEAST_SESSIONS && !used.contains(key));
    let is_unused = |tool: &&&str| !used.contains(&key_of_named(ItemKind::BuiltInTool, tool));
    Levers {
        deferred_tools: deferrable.iter().filter(is_unused).map(|&tool| tool.to_owned()).collect(),
        shortened_skills: sorted(listings.into_values().map(|(name, _)| name.to_owned()).collect(), Ord::cmp),
        ..Levers::default()
    }
}

/// Takes the tools and descriptions that `levers` name out of each call that held them.
pub(super) fn lighten(scenario: &mut Scenario, levers: &Levers) {
    scenario.shorten(&|text| {
        let names = match text.item.kind {
            ItemKind::BuiltInTool => &levers.deferred_tools,
            ItemKind::Skill => &levers.shortened_skills,
            _ => return 0,
        };
        if names.iter().any(|name| **name == *text.item.name) { text.excess() } else { 0 }
    });
}
