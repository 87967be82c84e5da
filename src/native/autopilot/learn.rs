//! Learns from the user's transcripts what each kind of restart leaves behind.

use std::collections::HashSet;

use crate::agents::Agent;
use crate::discovery::Follower;
use crate::native::config::allowance::Learned;
use crate::native::follow::{self, Extent, discover};
use crate::policy::autopilot::RestartKind;
use crate::replay::recovery;
use crate::{Error, Result, Settings};

/// Older sessions than this many say little about how the user works now.
const MOST_SESSIONS: usize = 1_000;

/// Measures the restarts again, and stores what they show. `skip` hears of each transcript that cannot be read.
pub fn allowances(settings: &Settings, skip: &dyn Fn(&Error)) -> Result<()> {
    let catalogue = discover::catalogue()?;
    let mut entries = catalogue.newest_first();
    entries.retain(|entry| entry.outline.agent.is_some());
    entries.truncate(MOST_SESSIONS);
    let measure =
        |_: &_, read: &mut Follower| (read.session.agent(), recovery::measure(&read.session.history()));
    let sessions = follow::read_each(&entries, &catalogue, (settings, Extent::HISTORY), None, skip, measure);
    let (mut learned, mut seen) = (Learned::load(), HashSet::new());
    for &agent in Agent::ALL {
        for kind in [RestartKind::Summary, RestartKind::Log] {
            let own =
                sessions.iter().filter(|(own, _)| *own == Some(agent)).flat_map(|(_, restarts)| restarts);
            // A fork repeats the restarts of its parent.
            let measured = own.filter(|one| {
                one.kind.learned_as() == kind
                    && one.allowance.is_some()
                    && seen.insert((one.at, one.before, one.after))
            });
            learned.learn(agent, kind, &Vec::from_iter(measured.filter_map(|restart| restart.allowance)));
        }
    }
    learned.save()
}
