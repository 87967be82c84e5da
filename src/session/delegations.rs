//! The subagents that a session is known to have run, to tell which of them are missing from its cost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::thread::Thread;
use crate::agents::Delegation;
use crate::base::key::{Key, KeySet, key_of};
use crate::record::{Sighting, ThreadKind};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Delegations {
    /// The prompt that each child is known to have reached, by the key of its id.
    named: BTreeMap<Key, u64>,
    /// The tool uses that started the others, in order. Each further kind of tree would add 1 KB to the compressed wasm.
    unnamed: Vec<Key>,
    /// The rows being read are a fork's copy, whose subagents were the parent's.
    is_in_copy: bool,
    /// The session's own file holds its subagents' rows, as the oldest versions of Claude Code write them.
    are_inline: bool,
}

impl Delegations {
    /// Takes in a new call of the session's own file.
    pub fn pass_call(&mut self, call: &Sighting) {
        match call.kind {
            ThreadKind::Main => self.is_in_copy = call.is_inherited,
            ThreadKind::Subagent => self.are_inline = true,
            _ => {}
        }
    }

    /// A fork's own work starts with a prompt, and its first tool may be logged before its first call.
    pub fn pass_prompt(&mut self) {
        self.is_in_copy = false;
    }

    /// Takes in a delegation in the session's own file.
    pub fn add_own(&mut self, delegation: Delegation) {
        if !self.is_in_copy {
            self.add(delegation);
        }
    }

    pub fn add(&mut self, delegation: Delegation) {
        match delegation {
            Delegation::Named { child, last_prompt } => {
                let reached = self.named.entry(child).or_default();
                *reached = last_prompt.max(*reached);
            }
            Delegation::Unnamed { tool } => {
                if let Err(place) = self.unnamed.binary_search(&tool) {
                    self.unnamed.insert(place, tool);
                }
            }
        }
    }

    /// How many of the subagents are not among `children`, or stop there before their last call.
    pub fn missing_from(&self, children: &[Thread]) -> u64 {
        if self.are_inline {
            return 0;
        }
        let (mut whole, mut strangers) = (KeySet::default(), 0);
        for child in children.iter().filter(|child| child.has_file || child.peak_prompt > 0) {
            let named = |id: Key| self.named.get(&id).map(|reached| (id, *reached));
            match named(child.first_id).or_else(|| named(key_of(&child.id))) {
                Some((id, reached)) if child.peak_prompt >= reached => _ = whole.insert(id),
                Some(_) => {}
                None => strangers += usize::from(child.kind == ThreadKind::Subagent),
            }
        }
        (self.named.len() - whole.len() + self.unnamed.len().saturating_sub(strangers)) as u64
    }
}
