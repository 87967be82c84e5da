//! What a transcript says, in terms that all agents share.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::json::Body;
use super::plan::PlanChange;
use crate::base::key::{Key, key_of};
use crate::record::{Fact, ItemKind, PullRequest, QuotaReading, Sighting};

/// The first line of a log that has taken the place of a conversation.
pub(crate) const LOG_OPENING: &str = "<carrycost-log>";

/// Receives the events of a transcript, in file order.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(Event<'_>);

/// One thing that a row tells. An adapter emits any number for each row.
pub(crate) enum Event<'a> {
    /// The key of the agent whose transcript it is, given before any other event.
    Format(&'static str),
    Fact(Fact<'a>),
    /// The client's name for the session. One that the user chose outranks one that a model made up.
    Title {
        text: &'a str,
        is_chosen: bool,
    },
    /// The client has linked a pull request with the session.
    PullRequest(PullRequest),
    /// The client's own total for the session so far, in US dollars.
    ClientTotal(f64),
    /// All the windows that the plan has now.
    Quota(&'a [QuotaReading]),
    /// The model that the next call will ask for.
    ModelChosen(&'a str),
    /// How hard the next call will be told to think; empty if that is unknown, or does not bear on the cache.
    EffortChosen(&'a str),
    Call(Sighting<'a>),
    /// A call of the child with this id, which its parent's file relays. The child's own file may hold it too.
    Relayed(&'a str, Sighting<'a>),
    /// A call that a plugin made beside the conversation. It belongs to no child, whichever file holds it.
    SideCall(Sighting<'a>),
    /// A subagent was started, so its calls should be found somewhere.
    Delegated(Delegation),
    ToolUse(ToolUse<'a>),
    ToolResult {
        id: Key,
        output: Body<'a>,
        failed: bool,
    },
    /// A shell command, as a string or a list of words, whose output a tool's result may lack or hold only later.
    CommandEnded {
        command: Body<'a>,
        output: Body<'a>,
    },
    /// A file or skill that reached the context with no tool call.
    Attached {
        access: Access,
        bytes: u64,
    },
    /// Text that the client put into the context by itself. Only told when the file is read for `Purpose::Account`.
    Piece(Piece<'a>),
    /// A skill, an agent, an MCP server or a built-in tool was used. Only told where the purpose wants uses.
    Used(ItemKind, &'a str),
    /// A skill's listed name is not that of its folder, which is all that a use may show.
    SkillFolder {
        folder: &'a str,
        name: &'a str,
    },
    /// Something that a person typed.
    Prompt(Words<'a>),
    /// A prompt that the client has written once more, after a restart that kept it.
    PromptAgain(Words<'a>),
    /// What the user sent last came with an image or a document.
    Image,
    /// The user stopped the agent.
    Interruption,
    /// Text that only a log or a search needs.
    Said(Speech, Body<'a>),
    /// A prompt's place in the conversation's tree of rows. A second prompt under one parent is a rewind.
    PromptUnder {
        parent: Key,
        prompt: Key,
    },
    /// The id of a row that a later rewind may return to.
    Entry(Key),
    /// A rewind: the conversation goes on from the [`Event::Entry`] with this id.
    ReturnTo(Key),
    /// A main-thread row with no parent.
    Root,
    /// The context was summarised. The id tells a marker that is written again from a new one.
    Compaction(Option<Key>),
}

/// What a parent's file tells of a subagent that it ran.
#[derive(Clone, Copy)]
pub(crate) enum Delegation {
    /// The key of the child's id, and the prompt of its last call: 0 if that is not told.
    Named { child: Key, last_prompt: u64 },
    /// Only the tool use that started it is known.
    Unnamed { tool: Key },
}

impl Delegation {
    /// For a row that tells the child's id and no more. None if it is empty.
    pub fn to(child: &str) -> Option<Event<'static>> {
        (!child.is_empty()).then(|| Event::Delegated(Self::Named { child: key_of(child), last_prompt: 0 }))
    }
}

/// Whose words an [`Event::Said`] holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Speech {
    /// The agent's message that ends a turn.
    Answer,
    /// Its message in the middle of one.
    Remark,
    /// A compaction's summary.
    Summary,
    /// The log that the compaction just before has left in place of a summary.
    Log,
    /// What the user typed in the middle of a turn.
    Interjection,
    /// The client's own word, as of an interrupt or a finished task. Empty for the output of one of its commands.
    Notice,
    /// The text of the skill that was attached just before.
    Skill,
    /// What a hook told the model.
    Hook,
    /// The arguments of the tool use just before.
    ToolInput,
}

/// A prompt's text, which is decoded only if it is wanted.
pub(crate) enum Words<'a> {
    Decoded(&'a str),
    /// Still as the file's JSON spells it.
    Spelled(Body<'a>),
}

impl Words<'_> {
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Decoded(text) => text.len() as u64,
            Self::Spelled(body) => body.size().bytes,
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Decoded(text) => Cow::Borrowed(text),
            Self::Spelled(body) => Cow::Owned(body.text()),
        }
    }
}

/// The size of a text that the client added by itself. Several may have the same kind and name, and then add up.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub kind: ItemKind,
    /// Empty for a listing's frame and built-in entries, and for the kinds that have no names.
    pub name: &'a str,
    pub bytes: u64,
    /// It has been in the context since the segment began, even if a call was logged before it.
    pub heads_context: bool,
}

pub(crate) struct ToolUse<'a> {
    pub id: Key,
    pub name: &'a str,
    pub accesses: Vec<Access>,
    pub plan: Option<PlanChange>,
    /// A shell command's program and subcommand, which are worked out only if they are wanted.
    pub command: &'a dyn Fn() -> Option<String>,
    /// It runs `git commit`.
    pub commits: bool,
    /// The call that asked for the tool has not been reported yet.
    pub precedes_its_call: bool,
}

/// What a tool does with a file. Paths are as the model wrote them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Access {
    Read {
        path: String,
        span: Span,
    },
    Write {
        path: String,
        bytes: u64,
        lines: u32,
    },
    Edit {
        path: String,
        added_bytes: u64,
        removed_bytes: u64,
    },
    /// Line-numbered hits. Those that name no file belong to `path`; the others start from `directory`.
    Search {
        path: String,
        directory: String,
        /// The folder that every named file lies in, which may be empty. None when a line of the output could
        /// start with a file's text, so that no name in it can be believed.
        names_within: Option<String>,
    },
    Skill {
        name: String,
    },
}

impl Access {
    /// For a search whose output is mixed with other text, any line of which could pass as a hit.
    pub fn distrust_names(&mut self) {
        if let Self::Search { names_within, .. } = self {
            *names_within = None;
        }
    }
}

/// The lines that a read asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Span {
    Whole,
    Lines { first: u32, limit: Option<u32> },
}
