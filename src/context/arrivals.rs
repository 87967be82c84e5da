//! Joins tool calls to their results, and holds what they brought until a call has paid for it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::extent::Extent;
use super::search_hits;
use crate::agents::{Access, Body, Size, Span, ToolUse};
use crate::base::key::Key;
use crate::project::{SKILL_PREFIX, path};

/// Some uses never get a result and some results never get a use; the oldest are let go.
const MAX_UNJOINED: usize = 128;
/// A shorter result for a skill is the notice of its launch, and one for a read may be a pointer to an earlier read.
const NOTICE_BYTES: u64 = 300;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Arrivals {
    requests: VecDeque<PendingUse>,
    /// Results that were written before their tool use: each one's id, its size and whether it failed.
    early_results: VecDeque<(Key, Size, bool)>,
    waiting: Vec<Arrival>,
}

/// A tool use that has no result yet.
#[derive(Serialize, Deserialize)]
struct PendingUse {
    id: Key,
    tool: String,
    command: Option<String>,
    accesses: Vec<Access>,
    directory: String,
    due: u64,
}

/// How far the conversation has been read when an event comes.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub tick: u64,
    pub calls: u64,
    pub directory: &'a str,
    pub extent: Extent,
}

/// Bytes on their way into the context.
#[derive(Serialize, Deserialize)]
pub(crate) struct Arrival {
    /// A canonical path, a skill, or for `Output` a tool's name.
    pub name: String,
    /// For `Output`, the program and subcommand that printed it.
    pub command: Option<String>,
    /// For `Output`, its size with the search hits that it showed, which `bytes` leaves to their files.
    pub with_hits: u64,
    pub kind: Kind,
    pub bytes: u64,
    pub tick: u64,
    /// The number of the first call whose prompt holds it.
    due: u64,
}

/// What an arrival is: a tool's own output, or a file's text as a whole, as some lines, as search hits or as an edit.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Kind {
    Output,
    Read { lines: u32 },
    Write { lines: u32 },
    Lines { first: u32, last: u32 },
    Hit { first: u32, last: u32 },
    Edit { removed_bytes: u64 },
}

impl Arrivals {
    pub fn request(&mut self, tool_use: ToolUse, now: Moment) {
        let ToolUse { id, name, accesses, command, precedes_its_call, .. } = tool_use;
        let directory = if accesses.is_empty() { "" } else { now.directory }.to_owned();
        let tool = crate::base::text::clipped(name, 100).to_owned();
        let command = now.extent.wants_notes().then(command).flatten();
        let request = PendingUse {
            id,
            tool,
            command,
            accesses,
            directory,
            due: now.calls + 1 + u64::from(precedes_its_call),
        };
        let early = self.early_results.iter().position(|(early, ..)| *early == id);
        match early.and_then(|at| self.early_results.remove(at)) {
            Some((_, size, failed)) => self.deliver(request, Body::default(), size, failed, now),
            None if self.requests.iter().any(|known| known.id == id) => {}
            None => push_bounded(&mut self.requests, request),
        }
    }

    pub fn result(&mut self, id: Key, output: Body, failed: bool, now: Moment) {
        match self
            .requests
            .iter()
            .rposition(|request| request.id == id)
            .and_then(|at| self.requests.remove(at))
        {
            Some(request) => self.deliver(request, output, output.size(), failed, now),
            None => push_bounded(&mut self.early_results, (id, output.size(), failed)),
        }
    }

    pub fn attach(&mut self, access: Access, bytes: u64, now: Moment) {
        let request = PendingUse {
            id: 0,
            tool: "attachments".to_owned(),
            command: None,
            accesses: Vec::new(),
            directory: now.directory.to_owned(),
            due: now.calls + 1,
        };
        self.deliver_access(&request, access, Body::default(), Size { bytes, lines: 0 }, now);
    }

    fn deliver(&mut self, mut request: PendingUse, output: Body, size: Size, failed: bool, now: Moment) {
        let mut accesses = std::mem::take(&mut request.accesses);
        // Searches share one output, so one that prints a file's bare text spoils the names of all.
        if !accesses.iter().all(|access| matches!(access, Access::Search { names_within: Some(_), .. })) {
            accesses.iter_mut().for_each(Access::distrust_names);
        }
        let is_notice = |access: &Access| match access {
            Access::Skill { .. } => size.bytes < NOTICE_BYTES,
            Access::Read { .. } => size.bytes < NOTICE_BYTES && output.opening().contains("unchanged since"),
            _ => false,
        };
        let (mut with_hits, mut hits) = (size.bytes, 0);
        if !failed {
            // Several files printed by one command share its output, by the lines each asked for.
            let total_weight: f64 = accesses.iter().map(weight).sum();
            let mut searched = false;
            for access in accesses.into_iter().filter(|access| !is_notice(access)) {
                let is_search = matches!(access, Access::Search { .. });
                if is_search && std::mem::replace(&mut searched, true) {
                    continue;
                }
                let share = weight(&access) / total_weight;
                let part = Size {
                    bytes: (size.bytes as f64 * share) as u64,
                    lines: (f64::from(size.lines) * share) as u32,
                };
                match self.deliver_access(&request, access, output, part, now) {
                    claimed if is_search => hits = claimed,
                    claimed => with_hits = with_hits.saturating_sub(claimed),
                }
            }
        }
        let due = request.due;
        self.waiting.push(Arrival {
            name: request.tool,
            command: request.command,
            kind: Kind::Output,
            with_hits,
            bytes: with_hits.saturating_sub(hits),
            tick: now.tick,
            due,
        });
    }

    /// Returns how many bytes of the output went to files.
    fn deliver_access(
        &mut self,
        request: &PendingUse,
        access: Access,
        output: Body,
        size: Size,
        now: Moment,
    ) -> u64 {
        let file = |path: &str| path::canonical(path, &request.directory);
        let mut arrive = |name, kind, bytes| {
            self.waiting.push(Arrival {
                name,
                command: None,
                with_hits: 0,
                kind,
                bytes,
                tick: now.tick,
                due: request.due,
            });
            bytes
        };
        match access {
            Access::Skill { name } => {
                arrive(format!("{SKILL_PREFIX}{name}"), Kind::Read { lines: 0 }, size.bytes)
            }
            Access::Read { path, span: Span::Whole } => {
                arrive(file(&path), Kind::Read { lines: size.lines }, size.bytes)
            }
            Access::Read { path, span: Span::Lines { first, limit } } => {
                let last = first.saturating_add(size.lines.min(limit.unwrap_or(u32::MAX)).saturating_sub(1));
                arrive(file(&path), Kind::Lines { first, last }, size.bytes)
            }
            Access::Write { path, bytes, lines } => {
                arrive(file(&path), Kind::Write { lines }, bytes);
                0
            }
            Access::Edit { path, added_bytes, removed_bytes } => {
                arrive(file(&path), Kind::Edit { removed_bytes }, added_bytes);
                0
            }
            Access::Search { .. } if !now.extent.wants_reading() => 0,
            Access::Search { path, directory, names_within } => {
                let text = output.text();
                let within = names_within.map(|folder| (!folder.is_empty()).then(|| file(&folder)));
                let name_of = |named: &str| match &within {
                    _ if named.is_empty() || path.rsplit(['/', '\\']).next() == Some(named) => {
                        (!path.is_empty()).then(|| file(&path))
                    }
                    None => None,
                    Some(folder) => Some(file(&path::joined(&directory, named))).filter(|name| {
                        folder.as_ref().is_none_or(|folder| path::below(name, folder).is_some())
                    }),
                };
                let arrive_hit = |hit: search_hits::Hit| {
                    let kind = Kind::Hit { first: hit.first, last: hit.last };
                    name_of(hit.file).map_or(0, |name| arrive(name, kind, hit.bytes))
                };
                search_hits::hits(&text).into_iter().map(arrive_hit).sum()
            }
        }
    }

    /// Takes what the prompt of call number `call` holds.
    pub fn take_due(&mut self, call: u64) -> Vec<Arrival> {
        self.waiting.extract_if(.., |arrival| arrival.due <= call).collect()
    }

    pub fn drop_after(&mut self, tick: u64) {
        self.waiting.retain(|arrival| arrival.tick <= tick);
    }
}

/// About how many lines an access prints.
fn weight(access: &Access) -> f64 {
    match access {
        Access::Read { span: Span::Lines { limit: Some(limit), .. }, .. } => f64::from(*limit).max(1.0),
        Access::Search { .. } => 20.0,
        _ => 200.0,
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_UNJOINED {
        queue.pop_front();
    }
    queue.push_back(item);
}
