//! Stretches of busy time.

use serde::Serialize;

/// One turn of a worker, in Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorkTurn {
    /// When the turn began.
    pub from: i64,
    /// When the turn ended. An open turn reaches to now while its worker is live, and otherwise to its last row.
    pub to: i64,
    /// No row has closed it.
    pub open: bool,
}

/// The time that `turns` cover, in order and with no overlap.
pub fn union(turns: Vec<WorkTurn>) -> Vec<WorkTurn> {
    let mut joined: Vec<WorkTurn> = Vec::new();
    for turn in crate::base::order::sorted(turns, |one, other| one.from.cmp(&other.from)) {
        match joined.last_mut() {
            Some(last) if turn.from <= last.to => last.to = last.to.max(turn.to),
            _ => joined.push(turn),
        }
    }
    joined
}

/// The milliseconds of a [`union`] that lie between `from` and `to`.
pub fn within(union: &[WorkTurn], from: i64, to: i64) -> i64 {
    let reaching = union[union.partition_point(|turn| turn.to <= from)..].iter();
    reaching.take_while(|turn| turn.from < to).map(|turn| turn.to.min(to) - turn.from.max(from)).sum()
}
