//! Sorts one agent's readings by the plan that they are of.

use super::Observation;
use super::rises::share_a_reset;
use crate::base::order::sorted;
use crate::record::QuotaAccount;

/// One subscription, which may be signed in to from several folders.
pub(super) struct Plan<'a> {
    /// The best known is first.
    accounts: Vec<&'a QuotaAccount>,
    /// In the order of time.
    pub observations: Vec<Observation<'a>>,
}

impl<'a> Plan<'a> {
    pub fn account(&self) -> &'a QuotaAccount {
        self.accounts[0]
    }

    /// Whether a session of this account may have used the plan.
    pub fn serves(&self, account: &QuotaAccount) -> bool {
        [account, self.account()].contains(&QuotaAccount::UNKNOWN) || self.accounts.contains(&account)
    }

    pub fn folders(&self) -> impl Iterator<Item = &'a str> {
        self.accounts.iter().filter_map(|account| account.folder.as_deref())
    }

    /// What tells it from the other `plans`: its folder, or its sign-in where that is not enough.
    pub fn name_among(&self, plans: &[Self]) -> Option<String> {
        let QuotaAccount { login, folder } = self.account();
        let alike = plans.iter().filter(|plan| plan.account().folder == *folder).count();
        let place = folder.clone().filter(|_| alike < plans.len());
        let sign_in = login.filter(|_| alike > 1).map(|login| format!("sign-in {:04x}", login >> 16));
        place.into_iter().chain(sign_in).reduce(|place, sign_in| format!("{place}, {sign_in}"))
    }

    /// How surely `other`, whose account is known no better, is this plan; none if it is not.
    fn likeness(&self, other: &Self) -> Option<u8> {
        let QuotaAccount { login, folder } = other.account();
        if login.is_some() {
            return (*login == self.account().login).then_some(2);
        }
        // An older client, or an older carrycost, told less about the same account.
        if folder.as_deref().is_none_or(|folder| self.folders().any(|own| own == folder)) {
            return Some(u8::from(!self.overlap(other).is_empty()));
        }
        self.takes_turns_with(other).then_some(1)
    }

    /// The percentages that both read in the period of `other`'s longest window, in the order of time, each with
    /// whether it is `other`'s. Empty unless both read it.
    fn overlap(&self, other: &Self) -> Vec<(bool, f64)> {
        let readings = |plan: &Self| Vec::from_iter(plan.observations.iter().map(|seen| seen.reading));
        let (own, others) = (readings(self), readings(other));
        let Some(last) = others.iter().max_by_key(|reading| reading.window_minutes) else {
            return Vec::new();
        };
        let both =
            own.iter().map(|reading| (false, reading)).chain(others.iter().map(|reading| (true, reading)));
        let both = both.filter(|(_, it)| it.window_minutes == last.window_minutes && share_a_reset(it, last));
        let both = sorted(both.collect(), |one, other| one.1.at.cmp(&other.1.at));
        let is_shared = both.iter().any(|(is_others, _)| !is_others);
        both.iter().filter(|_| is_shared).map(|(is_others, it)| (*is_others, it.used_percent)).collect()
    }

    /// Two accounts may reset in the same hour, but only one rises steadily while its folders take turns.
    fn takes_turns_with(&self, other: &Self) -> bool {
        let overlap = self.overlap(other);
        let turns = overlap.windows(2).filter(|pair| pair[0].0 != pair[1].0);
        let (rises, falls): (Vec<_>, Vec<_>) = turns.partition(|pair| pair[0].1 <= pair[1].1);
        // An idle session's repeat is a fall too. Between two accounts, every other turn is one.
        rises.len() >= 2 + 3 * falls.len()
    }
}

pub(super) fn of(observations: Vec<Observation>) -> Vec<Plan> {
    let in_time = |one: &Observation, other: &Observation| one.reading.at.cmp(&other.reading.at);
    let vagueness = |seen: &Observation| (seen.account.login.is_none(), seen.account.folder.is_none());
    let observations = sorted(observations, |one, other| {
        (vagueness(one), one.account).cmp(&(vagueness(other), other.account)).then(in_time(one, other))
    });
    let mut plans = Vec::<Plan>::new();
    for observations in observations.chunk_by(|one, other| one.account == other.account) {
        let found = Plan { accounts: vec![observations[0].account], observations: observations.to_vec() };
        let alike = plans.iter_mut().filter_map(|plan| Some((plan.likeness(&found)?, plan)));
        // Of two that are as likely, the one that was read first follows on from the older readings.
        match alike.max_by_key(|(likeness, plan)| (*likeness, -plan.observations[0].reading.at)) {
            Some((_, plan)) => {
                plan.accounts.extend(found.accounts);
                plan.observations = sorted([&plan.observations[..], observations].concat(), in_time);
            }
            None => plans.push(found),
        }
    }
    plans
}
