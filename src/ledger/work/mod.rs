//! The work ledger: how long each piece of work keeps its agents busy, against how long it should take.
//!
//! A *card* is one piece of work, such as a git branch. A *task* is one agent's session on it, and its *rows* are
//! the lines that say when each turn began and ended. A *lane* holds the cards of one ledger folder. An *edge* is
//! a change that is told once, such as a card passing three times its budget.
//!
//! ```
//! use carrycost::ledger::work::{EventFile, Store, board};
//!
//! let text = "v1 ts=0 id=t1 row=arm gen=g1 seq=1 state=busy\nv1 ts=600 id=t1 row=turn gen=g1 seq=2 state=idle\n";
//! let store = Store { files: vec![EventFile { lane: "@primary", text }], ..Store::default() };
//! assert_eq!(board(&store, 900_000).cards[0].minutes, Some(10.0));
//! ```

mod board;
mod brackets;
mod card;
mod cursor;
mod digest;
mod edge;
mod family;
mod id;
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
mod index;
mod row;
mod span;
mod stint;
mod sweep;
mod task;
mod time_budget;
mod title;
mod write;

pub use board::{WorkBoard, WorkMedian, WorkMedianSource, board};
pub use card::{WorkCard, WorkExcluded, WorkExclusion, WorkExclusionKind, WorkStage, WorkTask};
pub use digest::WorkDigest;
pub use id::TaskId;
pub use span::WorkTurn;
pub use stint::Stint;
pub use sweep::{WorkSweep, catch_up, sweep};
pub use time_budget::TimeBudget;
pub use title::Title;
pub use write::{Line, Spawn, field};

pub(crate) use self::{board::CARDS_FOR_OWN_MEDIAN, edge::Edge, row::rating as decimal, sweep::Findings};
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use self::{
    card::{BUDGETED_LATER, MISREAD},
    cursor::HEADER as CURSOR_HEADER,
    index::{BundleName, Index, Piece},
    task::{CONTINUED, SILENT},
};

/// The lane of the home that runs the check.
pub const PRIMARY_LANE: &str = "@primary";

/// Everything that is known of the work, lane by lane.
#[derive(Clone, Debug, Default)]
pub struct Store<'a> {
    /// The event files. A row that is given twice counts once.
    pub files: Vec<EventFile<'a>>,
    /// The live records; none when nobody can tell which workers are running.
    pub live: Option<Vec<LiveRecord<'a>>>,
    /// What went wrong while these were gathered. A sweep reports each once.
    pub failures: Vec<&'a str>,
}

/// Rows of one lane.
#[derive(Clone, Copy, Debug)]
pub struct EventFile<'a> {
    /// The lane's name.
    pub lane: &'a str,
    /// The file's text.
    pub text: &'a str,
}

/// What a task's worker last said of itself.
#[derive(Clone, Copy, Debug)]
pub struct LiveRecord<'a> {
    /// The lane's name.
    pub lane: &'a str,
    /// The task.
    pub id: &'a str,
    /// The text of its `.busy-gen` file; none once it has retired.
    pub generation: Option<&'a str>,
    /// The text of its `.busy-state` file.
    pub state: Option<&'a str>,
}
