//! The list of agents. Adding one is a folder and a line here.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::adapter::{Adapter, Profile, Purpose};
use super::compaction::Compaction;
use super::event::Sink;
use super::json::{BadRow, Field, Scanner};
use super::output_row::OutputRow;
use super::wish::Wish;
use crate::host::{Host, Source};

macro_rules! registry {
    ($($(#[$doc:meta])* $agent:ident in $folder:ident,)+) => {
        /// The coding agent that wrote a transcript.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        #[serde(rename_all = "lowercase")]
        pub enum Agent {
            $($(#[$doc])* $agent,)+
        }

        impl Agent {
            /// Every agent that carrycost reads.
            pub const ALL: &[Self] = &[$(Self::$agent,)+];

            pub(crate) fn profile(self) -> &'static Profile {
                match self {
                    $(Self::$agent => &super::$folder::$agent::PROFILE,)+
                }
            }
        }

        /// One row of any agent's.
        // Boxing the larger rows would cost an allocation for every line.
        #[allow(clippy::large_enum_variant)]
        pub(super) enum Row<'a> {
            $($agent(super::$folder::Row<'a>),)+
        }

        impl<'a> Row<'a> {
            pub fn empty(agent: Agent) -> Self {
                match agent {
                    $(Agent::$agent => const { Self::$agent(Field::EMPTY) },)+
                }
            }

            /// Reads the object that `text` starts with, and returns its length. A row is too large to pass around.
            pub fn read(&mut self, text: &'a str) -> Option<usize> {
                let mut scanner = Scanner::new(text);
                self.scan(&mut scanner).map(|()| scanner.position())
            }

            /// Reads the object that `scanner` is at.
            pub fn scan(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
                match self {
                    $(Self::$agent(row) => row.read(scanner),)+
                }
            }

            /// The adapter for a file with this row, if only the row's agent writes such a one.
            pub fn format(&self) -> Option<Format> {
                match self {
                    $(Self::$agent(row) => {
                        super::$folder::$agent::recognises(row).then(|| Format::$agent(Default::default()))
                    })+
                }
            }
        }

        /// The adapter that turns one file's rows into events.
        #[derive(Serialize, Deserialize)]
        pub(super) enum Format {
            $($agent(super::$folder::$agent),)+
        }

        impl Format {
            pub fn agent(&self) -> Agent {
                match self {
                    $(Self::$agent(_) => Agent::$agent,)+
                }
            }

            pub fn read(&mut self, row: &Row, emit: Sink) -> Result<(), BadRow> {
                match (self, row) {
                    $((Self::$agent(adapter), Row::$agent(row)) => adapter.read(row, emit),)+
                    _ => Err(BadRow),
                }
            }

            pub fn unknown_calls(&self) -> u64 {
                match self {
                    $(Self::$agent(adapter) => adapter.unknown_calls(),)+
                }
            }

            pub fn set_purpose(&mut self, purpose: Purpose) {
                match self {
                    $(Self::$agent(adapter) => adapter.set_purpose(purpose),)+
                }
            }
        }
    };
}

registry! {
    /// Claude Code.
    Claude in claude,
    /// Codex.
    Codex in codex,
    /// Pi.
    Pi in pi,
    /// OpenCode.
    OpenCode in opencode,
    /// Gemini CLI.
    Gemini in gemini,
    /// GitHub Copilot CLI.
    Copilot in copilot,
}

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
impl Agent {
    /// The agent that is meant where none is named.
    pub(crate) const DEFAULT: Self = Self::Claude;

    pub(crate) fn with_key(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|agent| agent.key() == key)
    }

    /// An agent's hooks, or the usual ones for an unknown agent.
    pub(crate) fn hooks_of(agent: Option<Self>) -> &'static super::hooks::Hooks {
        agent.map_or(&super::hooks::Hooks::USUAL, |agent| &agent.profile().hooks)
    }
}

impl Agent {
    /// The product's name.
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// Its name in flags and JSON, such as `claude`.
    pub fn key(self) -> &'static str {
        self.profile().key
    }

    /// Whether it has a setting for `wish`.
    pub(crate) fn can_grant(self, wish: Wish) -> bool {
        !(self.profile().granting)(wish).is_empty()
    }

    /// The agent with this key or name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let is_named =
            |agent: &Self| [agent.key(), agent.name()].iter().any(|own| own.eq_ignore_ascii_case(name));
        Self::ALL.iter().copied().find(is_named)
    }

    /// All their names as in a sentence, with `conjunction` before the last.
    pub fn listed(conjunction: &str) -> String {
        Self::listed_where(|_| true, conjunction)
    }

    pub(crate) fn listed_where(is_wanted: fn(&Self) -> bool, conjunction: &str) -> String {
        let names = Vec::from_iter(Self::ALL.iter().copied().filter(is_wanted).map(Self::name));
        crate::base::text::listed(&names, conjunction)
    }
}

/// The source with this [`location`](Source::location). What no agent claims is a file of JSON lines.
pub(crate) fn source_at(path: impl Into<PathBuf>, host: &dyn Host) -> Source {
    let path = path.into();
    let claimed = Agent::ALL.iter().find_map(|agent| (agent.profile().source_named)(&path, host));
    claimed.unwrap_or_else(|| Source::lines(path))
}

impl Compaction {
    /// How `agent` compacts.
    pub fn of(agent: Option<Agent>) -> Self {
        agent.map_or(Self::PLAIN, |agent| agent.profile().compaction)
    }
}

/// What the object that `text` starts with tells, if only a run's output has such a one.
pub(super) fn output_row(text: &str) -> Option<(Agent, OutputRow<'_>)> {
    Agent::ALL.iter().find_map(|&agent| Some((agent, (agent.profile().output_row)(text)?)))
}
