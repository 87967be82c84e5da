//! Skills, agents and MCP servers that the model is told of in session after session, with no use seen.
//!
//! No transcript shows every use. So only what keeps a thing usable is proposed for all of them at once.

use super::history::{PastSessions, TextGroup};

use super::{Nameless, Proposal, counted, listed, spelled_out};
use crate::agents::wish::Wish;
use crate::base::key::KeySet;
use crate::base::text;
use crate::record::ItemKind;
use crate::replay::{Conversation, HeldText, LEAST_SESSIONS, Scenario};

pub(super) const UNUSED: &str = "unused";
/// Each takes a replay of its own, so only the largest are tried.
const MOST_TURN_OFFS: usize = 8;

pub(super) fn is_listing(text: &HeldText) -> bool {
    matches!(text.item.kind, ItemKind::McpServer | ItemKind::Skill | ItemKind::Agent)
}

/// What is still listed, has been for long, and has no use seen. The largest come first.
fn with_no_use_seen<'a>(history: &'a PastSessions) -> Vec<TextGroup<'a>> {
    let mut all = history.named(&|text| is_listing(text) && !history.used.contains(&text.key));
    all.retain(|named| named.sessions >= LEAST_SESSIONS && named.size_now.is_some());
    all
}

fn tokens_a_session(named: &TextGroup) -> u64 {
    named.tokens / named.count.min(named.sessions) as u64
}

pub(super) fn skills_by_name<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let (mut skills, mut changes) = (Vec::new(), Vec::new());
    for named in with_no_use_seen(history).into_iter().filter(|named| is_skill(named.text)) {
        let shortening = history.changes_for(named.agent, Wish::SkillByName(&named.text.item.name));
        skills.extend((!shortening.is_empty()).then_some(named));
        changes.extend(shortening);
    }
    let sessions = skills.iter().map(|named| named.sessions).min()?;
    let names = skills.iter().map(|named| text::printable(&named.text.item.name)).collect();
    let shortened = KeySet::from_iter(skills.iter().map(|named| named.text.key_in(Some(named.agent))));
    let crowded_out = crowded_out(history);
    let evidence = format!(
        "Listed in {sessions} sessions or more, at about {} tokens a session, with no use seen",
        text::tokens(skills.iter().map(tokens_a_session).sum::<u64>() as f64)
    );
    Some(Proposal {
        id: UNUSED.to_owned(),
        title: format!("List {} by name only", counted(skills.len(), "skill")),
        evidence: format!("{evidence}: {}.", listed(names, 5)),
        action: spelled_out(&changes),
        nameless: Nameless {
            evidence: Some(format!("{evidence}.")),
            action: Some(format!("Run `carrycost audit apply {UNUSED}`.")),
        },
        gives_up: "They all still work. The model no longer sees what they are for, so it is less likely to pick one unasked.",
        changes,
        needs_autopilot: false,
        rework: Box::new(move |scenario: &mut Scenario| {
            let agent = scenario.past.agent;
            let freed =
                |text: &HeldText| if shortened.contains(&text.key_in(agent)) { text.excess() } else { 0 };
            let takes_room = |text: &HeldText| {
                let key = text.key_in(agent);
                text.excess() == 0 && crowded_out.contains(&key) && !shortened.contains(&key)
            };
            let share = share_left_free(scenario.past, &freed, &takes_room);
            scenario.shorten(&|text| (freed(text) as f64 * share) as u64);
        }),
    })
}

fn is_skill(text: &HeldText) -> bool {
    text.item.kind == ItemKind::Skill
}

/// The skills that some session listed without a description, though no setting asks for that: the listing was full.
fn crowded_out(history: &PastSessions) -> KeySet {
    let is_unasked = |named: &&TextGroup| {
        let wish = Wish::SkillByName(&named.text.item.name);
        !named.agent.can_grant(wish) || !history.changes_for(named.agent, wish).is_empty()
    };
    let bare = history.named(&|text| is_skill(text) && text.excess() == 0);
    bare.iter().filter(is_unasked).map(|named| named.text.key_in(Some(named.agent))).collect()
}

/// A full listing gives freed room to the descriptions that it left out, each taken to be of the mean size.
fn share_left_free(
    past: &Conversation,
    freed: &dyn Fn(&HeldText) -> u64,
    takes_room: &dyn Fn(&HeldText) -> bool,
) -> f64 {
    let skills = || past.texts.iter().filter(|text| is_skill(text));
    let freed: u64 = skills().map(freed).sum();
    if freed == 0 {
        return 0.0;
    }
    let described = skills().filter(|text| text.excess() > 0).count();
    let mean = skills().map(HeldText::excess).sum::<u64>() as f64 / described as f64;
    let taken = mean * skills().filter(|text| takes_room(text)).count() as f64;
    (1.0 - taken / freed as f64).max(0.0)
}

/// One proposal for each thing that only turning it off would take out of the floor.
pub(super) fn turn_offs<'a>(history: &'a PastSessions) -> Vec<Proposal<'a>> {
    with_no_use_seen(history)
        .iter()
        .filter_map(|named| turn_off(history, named))
        .take(MOST_TURN_OFFS)
        .collect()
}

fn turn_off<'a>(history: &PastSessions, named: &TextGroup) -> Option<Proposal<'a>> {
    let (agent, name) = (named.agent, &*named.text.item.name);
    let (wish, kind, noun, gives_up) = match named.text.item.kind {
        ItemKind::Skill => (
            Wish::TurnOffSkill(name),
            "skill",
            "skill",
            "It stops working in every project, for you and for the model.",
        ),
        ItemKind::Agent => (
            Wish::TurnOffAgent(name),
            "agent",
            "agent",
            "The model can no longer hand work to it in any project, even if you or a skill ask for it.",
        ),
        // The statusline's advice leads to this server's tools. `carrycost uninstall` removes it.
        _ if name == "carrycost" => return None,
        _ => (
            Wish::TurnOffServer(name),
            "server",
            "MCP server",
            "Its tools, resources and prompts stop working in every project, also for hooks, subagents and scripts.",
        ),
    };
    let (changes, key) = (history.changes_for(agent, wish), named.text.key_in(Some(agent)));
    (!changes.is_empty()).then(|| Proposal {
        id: format!("{}:{kind}:{name}", agent.key()),
        title: format!("Turn off the {noun} {name} in {}", agent.name()),
        evidence: format!(
            "Listed in {}, at about {} tokens a session, with no use seen. Transcripts do not show every use.",
            counted(named.sessions, "session"),
            text::tokens(tokens_a_session(named) as f64)
        ),
        action: spelled_out(&changes),
        nameless: Nameless {
            evidence: None,
            action: Some(format!("`carrycost audit --details` names the {noun}, and the command that turns it off.")),
        },
        gives_up,
        changes,
        needs_autopilot: false,
        rework: Box::new(move |scenario: &mut Scenario| {
            let agent = scenario.past.agent;
            scenario.shorten(&|text| if text.key_in(agent) == key { text.item.tokens.into() } else { 0 });
        }),
    })
}
