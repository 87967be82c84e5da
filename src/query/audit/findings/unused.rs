//! Skills, agents and MCP servers that the model is told of in session after session, and never uses.

use super::history::PastSessions;
use super::past::HeldText;
use super::replay::Replay;
use super::{Proposal, counted, listed, spelled_out};
use crate::agents::wish::Wish;
use crate::key::KeySet;
use crate::record::ItemKind;
use crate::text;

pub(super) const UNUSED: &str = "unused";
/// In fewer sessions than this, something may simply not have been needed yet.
const LEAST_SESSIONS: usize = 10;
const KINDS: [(ItemKind, &str); 3] =
    [(ItemKind::McpServer, "MCP server"), (ItemKind::Skill, "skill"), (ItemKind::Agent, "agent")];

pub(super) fn is_listing(text: &HeldText) -> bool {
    KINDS.iter().any(|(kind, _)| *kind == text.item.kind)
}

pub(super) fn listings<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let (mut unused, mut changes) = (Vec::new(), Vec::new());
    for named in history.named(&|text| is_listing(text) && !history.used.contains(&text.key)) {
        let name = &*named.text.item.name;
        let wish = match named.text.item.kind {
            ItemKind::Skill => Wish::HideSkill(name),
            ItemKind::Agent => Wish::HideAgent(name),
            // The statusline's advice leads to this server's tools. `carrycost uninstall` removes it.
            _ if name == "carrycost" => continue,
            _ => Wish::HideServer(name),
        };
        if named.sessions >= LEAST_SESSIONS && named.size_now.is_some() {
            let hiding = history.changes_for(named.agent, wish);
            unused.extend((!hiding.is_empty()).then_some(named));
            changes.extend(hiding);
        }
    }
    let sessions = unused.iter().map(|named| named.sessions).min()?;
    let of_kind = |&(kind, noun): &(ItemKind, &str)| {
        let count = unused.iter().filter(|named| named.text.item.kind == kind).count();
        (count > 0).then(|| counted(count, noun))
    };
    let what = listed(KINDS.iter().filter_map(of_kind).collect(), KINDS.len());
    let names = unused.iter().map(|named| text::printable(&named.text.item.name)).collect();
    let tokens: u64 = unused.iter().map(|named| named.tokens / named.count.min(named.sessions) as u64).sum();
    let hidden = KeySet::from_iter(unused.iter().map(|named| named.text.key_in(named.agent)));
    Some(Proposal {
        id: UNUSED,
        title: format!("Hide {what} that you never use"),
        evidence: format!(
            "Listed in {sessions} sessions or more, at about {} tokens a session, and never used: {}.",
            text::tokens(tokens as f64),
            listed(names, 5)
        ),
        action: spelled_out(&changes),
        gives_up: "The model can no longer use them, in any project. In Claude Code you can still type a skill's /name.",
        changes,
        rework: Box::new(move |replay: &mut Replay| {
            let agent = replay.past.agent;
            replay.shorten(&|text| {
                if hidden.contains(&text.key_in(agent)) { text.item.tokens.into() } else { 0 }
            });
        }),
    })
}
