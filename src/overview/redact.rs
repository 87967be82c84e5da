//! An overview fit to share.

use super::Overview;
use crate::query::Key;
use crate::record::ItemKind;
use crate::report::Names;

impl Overview {
    /// The same figures with neutral names for shell commands, which no shared report holds.
    #[must_use]
    pub fn without_commands(mut self) -> Self {
        Names::default().hide_commands(&mut self.audit.account);
        self.audit.findings.iter_mut().for_each(|finding| finding.hide_commands());
        self
    }

    /// The same figures with neutral names for projects, paths, skills, commands, outside tools, unlisted models
    /// and sessions, and with no branch or title.
    #[must_use]
    pub fn redacted(mut self) -> Self {
        let mut names = Names::default();
        for stack in &mut self.stacks {
            for share in stack.shares.iter_mut().filter(|share| !share.key.is_empty()) {
                share.key = match stack.by {
                    Key::Project => names.neutral("project", crate::project::path::name(&share.key)),
                    Key::Model => names.model(&share.key),
                    _ => continue,
                };
                share.label.clone_from(&share.key);
            }
        }
        for session in &mut self.sessions {
            session.id = names.neutral("session", &session.id);
            session.name.clone_from(&session.id);
            session.project = session.project.take().map(|project| names.neutral("project", &project));
            session.branch = None;
        }
        for receipt in self.autopilot.iter_mut().flat_map(|autopilot| &mut autopilot.receipts) {
            receipt.session = names.neutral("session", &receipt.session);
        }
        if let Some(comparison) = &mut self.audit.comparison {
            for project in comparison.projects.iter_mut().filter(|project| !project.key.is_empty()) {
                project.key = names.neutral("project", crate::project::path::name(&project.key));
                project.label.clone_from(&project.key);
            }
            for session in &mut comparison.sessions {
                session.key = names.neutral("session", &session.key);
                session.label.clone_from(&session.key);
                session.project = session.project.take().map(|project| names.neutral("project", &project));
            }
            if let Some(shift) = &mut comparison.model_shift {
                shift.model = names.model(&shift.model);
            }
        }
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
        self.audit.reword();
        self
    }
}
