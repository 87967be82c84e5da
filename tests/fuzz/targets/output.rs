//! Any bytes as a run's saved output. Reading them twice adds no call.

use carrycost::agents::{FileKind, SavedRuns};

pub fn run(bytes: &[u8]) {
    FileKind::of(bytes);
    let calls = |times| {
        let mut runs = SavedRuns::default();
        for _ in 0..times {
            runs.add(bytes);
        }
        runs.finish().iter().map(|run| run.calls.len()).sum::<usize>()
    };
    assert!(calls(2) <= calls(1));
}
