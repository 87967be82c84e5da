//! What Claude Code's rows say about their session. Nearly every row repeats it, so only changes are told.

use serde::{Deserialize, Serialize};

use super::row::Row;
use crate::agents::event::{Event, Sink};
use crate::agents::json::Raw;
use crate::base::key::Key;
use crate::record::{Fact, PullRequest, ThreadKind};

/// What a team's leader is called, where its rows name it at all.
const LEADER: &str = "team-lead";
/// How the result of starting a teammate opens. In newer versions nothing else names a leader's team.
const TEAMMATE_STARTED: &str = r#"{"status":"teammate_spawned""#;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Facts {
    has_begun: bool,
    id: Latest,
    directory: Latest,
    branch: Latest,
    process: Latest,
    team: Latest,
    forked_from: Latest,
    model: Latest,
}

/// The last value that a field had.
#[derive(Default, Serialize, Deserialize)]
struct Latest(Option<Key>);

impl Latest {
    fn on_change(&mut self, value: Raw, tell: impl FnOnce(&str)) {
        if value.is_set() && std::mem::replace(&mut self.0, value.key()) != self.0 {
            tell(&value.text().unwrap_or_default());
        }
    }
}

impl Facts {
    pub fn read(&mut self, row: &Row, is_main: bool, emit: Sink) {
        self.branch.on_change(row.git_branch, |branch| emit(Event::Fact(Fact::Branch(branch))));
        if !is_main {
            return;
        }
        let mut state = |fact: Fact| emit(Event::Fact(fact));
        if !self.has_begun
            && let Some(at) = row.timestamp.time()
        {
            self.has_begun = true;
            state(Fact::Began(at));
        }
        // The client's logs in a subagent's file are no sidechain, and carry the parent's id.
        if row.is_sidechain.is_set() || !row.agent_id.is_set() {
            self.id.on_change(row.session_id, |id| state(Fact::Id(id)));
        }
        self.directory.on_change(row.cwd, |directory| state(Fact::Directory(directory)));
        self.process.on_change(row.process, |process| state(Fact::Process(process)));
        self.team.on_change(row.team_name, |team| {
            state(Fact::Team(team));
            if !matches!(row.agent_name.word(), "" | LEADER) {
                state(Fact::ChildOf("", ThreadKind::Subagent));
            }
        });
        if row.tool_use_result.spelling().starts_with(TEAMMATE_STARTED) {
            state(Fact::Team(&row.tool_use_result.parse::<Row>().team_name.text().unwrap_or_default()));
        }
        if row.forked_from.is_set() {
            let parent = row.forked_from.parse::<Row>().session_id;
            self.forked_from.on_change(parent, |parent| state(Fact::ForkOf(parent)));
        }
        match row.r#type.word() {
            "assistant" if row.message.usage.output_tokens.is_set() => {
                self.model.on_change(row.requested_model, |model| emit(Event::ModelChosen(model)));
                // A model that takes its effort turn by turn keeps its cache over a change.
                let effort = if row.per_turn_effort.is_set() { "" } else { row.effort.word() };
                emit(Event::EffortChosen(effort));
            }
            kind @ ("custom-title" | "ai-title" | "summary") => {
                let text = &row.title.text().unwrap_or_default();
                emit(Event::Title { text, is_chosen: kind == "custom-title" });
            }
            "pr-link" => {
                let number = row.pr_number.spelling().trim_matches('"');
                let named = || PullRequest::new(&row.pr_repository.text()?, number);
                let found = row.pr_address.text().and_then(|address| PullRequest::at(&address));
                found.or_else(named).map(Event::PullRequest).into_iter().for_each(emit);
            }
            "cost-state" => {
                let end = row
                    .start_time
                    .amount()
                    .zip(row.total_duration.amount())
                    .map(|(start, span)| start + span);
                let closed = end.map(|end| Event::Fact(Fact::Closed(end.min(1e15) as i64)));
                closed.into_iter().chain(row.total_cost.amount().map(Event::ClientTotal)).for_each(emit);
            }
            _ => {}
        }
    }
}
