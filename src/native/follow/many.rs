//! Reads many transcripts at once, with a progress bar on a terminal when that takes a while.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

use super::Pace;
use crate::discovery::Entry;
use crate::native::fs::cores::reading_threads;

const QUIET_TIME: Duration = Duration::from_millis(200);

/// What `read` makes of each entry, in their order.
pub fn on_every_core<T: Send>(entries: &[&Entry], read: impl Fn(&Entry, Pace) -> T + Sync) -> Vec<T> {
    // This fails only if there is a pool already, or no further thread can be had.
    let _ =
        rayon::ThreadPoolBuilder::new().num_threads(reading_threads()).use_current_thread().build_global();
    with_progress(entries.iter().map(|entry| entry.stamp.length).sum(), |pace| {
        entries.par_iter().with_max_len(1).map(|entry| read(entry, pace)).collect()
    })
}

pub fn with_progress<T>(bytes: u64, work: impl FnOnce(Pace) -> T) -> T {
    let style = ProgressStyle::with_template("reading {wide_bar} {bytes} of {total_bytes}, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(bytes), ProgressDrawTarget::hidden())
        .with_style(style.expect("the template is valid"));
    let shown = std::sync::Once::new();
    let on_bytes = |count| {
        if bar.elapsed() > QUIET_TIME {
            shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(count);
    };
    let outcome = work(Pace { on_bytes: Some(&on_bytes), ..Pace::default() });
    bar.finish_and_clear();
    outcome
}
