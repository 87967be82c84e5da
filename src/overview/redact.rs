//! An overview fit to share.

use super::{Overview, QuotaUser};
use crate::base::key::{KeySet, key_of};
use crate::present::{prices, quota};
use crate::query::Key;
use crate::record::{ItemKind, short_id};
use crate::report::Names;

const UNLISTED: &str = "a session outside this report";

impl Overview {
    /// The same figures with neutral names for shell commands, which no shared report holds.
    /// Its quota tells of no title, and names only the sessions that the report lists.
    #[must_use]
    pub fn without_commands(mut self) -> Self {
        Names::default().hide_commands(&mut self.audit.account);
        self.audit.findings.iter_mut().for_each(|finding| finding.hide_commands());
        self.keep_quota_to_listed_sessions();
        self
    }

    /// The same figures with neutral names for projects, branches, pull requests, people, accounts, paths, skills,
    /// commands, outside tools, unlisted models and sessions, and with no title.
    #[must_use]
    pub fn redacted(mut self) -> Self {
        let mut names = Names::default();
        self.keep_quota_to_listed_sessions();
        self.redact_stacks(&mut names);
        self.redact_sessions(&mut names);
        self.redact_quota(&mut names);
        self.redact_comparison(&mut names);
        self.redact_audit(&mut names);
        self.audit.reword();
        self.price_doubts = prices::notes(&self.audit.price_check);
        self
    }

    fn keep_quota_to_listed_sessions(&mut self) {
        let listed = KeySet::from_iter(self.sessions.iter().map(|session| key_of(&session.id)));
        for user in self.quota.iter_mut().flat_map(|line| &mut line.users) {
            match &user.session {
                Some(id) if listed.contains(&key_of(id)) => user.name = short_id(id).to_owned(),
                Some(_) => {
                    let (name, used_percent, used) =
                        (UNLISTED.to_owned(), user.used_percent, user.used.clone());
                    *user = QuotaUser { name, used_percent, used, ..QuotaUser::default() };
                }
                None => {}
            }
        }
    }

    fn redact_stacks(&mut self, names: &mut Names) {
        for stack in &mut self.stacks {
            for share in stack.shares.iter_mut().filter(|share| !share.key.is_empty()) {
                share.key = match stack.by {
                    Key::Agent => continue,
                    Key::Model => names.model(&share.key),
                    Key::Branch => branch(names, share.project.as_deref(), &share.key),
                    by => names.neutral(by.name(), &share.key),
                };
                share.label.clone_from(&share.key);
                share.project = neutral(names, Key::Project, &share.project);
                share.project_label.clone_from(&share.project);
            }
        }
    }

    fn redact_sessions(&mut self, names: &mut Names) {
        for session in &mut self.sessions {
            session.id = names.neutral("session", &session.id);
            session.name.clone_from(&session.id);
            for part in &mut session.parts {
                part.project = neutral(names, Key::Project, &part.project_path);
                part.branch =
                    part.branch.as_ref().map(|name| branch(names, part.project_path.as_deref(), name));
                part.pr = neutral(names, Key::Pr, &part.pr);
                part.person = neutral(names, Key::Person, &part.person);
            }
            let latest = session.parts.first().cloned().unwrap_or_default();
            (session.project, session.branch) = (latest.project, latest.branch);
        }
        for receipt in self.autopilot.iter_mut().flat_map(|autopilot| &mut autopilot.receipts) {
            receipt.session = names.neutral("session", &receipt.session);
        }
        // What keeps the autopilot from acting is told with the paths of files.
        self.autopilot_states.clear();
    }

    fn redact_quota(&mut self, names: &mut Names) {
        for line in &mut self.quota {
            line.window.account = line.window.account.as_ref().map(|name| names.neutral("account", name));
            line.headline = quota::headline(&line.window);
            for user in &mut line.users {
                user.project = neutral(names, Key::Project, &user.project_path);
                user.session = neutral(names, Key::Session, &user.session);
                if let Some(session) = &user.session {
                    user.name.clone_from(session);
                }
            }
        }
    }

    fn redact_comparison(&mut self, names: &mut Names) {
        let Some(comparison) = &mut self.audit.comparison else { return };
        for project in comparison.projects.iter_mut().filter(|project| !project.key.is_empty()) {
            project.key = names.neutral("project", &project.key);
            project.label.clone_from(&project.key);
        }
        for session in &mut comparison.sessions {
            session.key = names.neutral("session", &session.key);
            session.label.clone_from(&session.key);
            session.project = neutral(names, Key::Project, &session.project_path);
        }
        if let Some(shift) = &mut comparison.model_shift {
            shift.model = names.model(&shift.model);
        }
    }

    fn redact_audit(&mut self, names: &mut Names) {
        let missing = &mut self.audit.missing;
        let lost = missing.lost.iter_mut().filter_map(|loss| loss.session.as_mut());
        for session in lost {
            *session = names.neutral("session", session);
        }
        missing.incomplete_session_ids.clear();
        let account = &mut self.audit.account;
        account.rename(&mut |kind, real| {
            Some(match kind {
                ItemKind::File | ItemKind::Instructions => (names.path(real), names.path(real)),
                _ => names.item(kind, real, ""),
            })
        });
        let results = account.results.iter_mut().map(|result| &mut result.session);
        for session in results.chain(account.compactions.iter_mut().map(|compaction| &mut compaction.session))
        {
            *session = names.neutral("session", session);
        }
        account.unpriced.models.iter_mut().for_each(|model| *model = names.model(model));
        for disagreement in &mut self.audit.price_check.disagreements {
            disagreement.model = names.model(&disagreement.model);
        }
        self.audit.findings.iter_mut().for_each(|finding| finding.hide_names());
    }
}

fn neutral(names: &mut Names, kind: Key, real: &Option<String>) -> Option<String> {
    real.as_ref().map(|real| names.neutral(kind.name(), real))
}

/// Namesakes in two projects get two names, or the commonest would be known for `main`.
fn branch(names: &mut Names, project: Option<&str>, real: &str) -> String {
    names.neutral("branch", &format!("{}\n{real}", project.unwrap_or_default()))
}
