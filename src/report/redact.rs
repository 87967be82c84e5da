//! Neutral names in place of those that tell what a session was about.

use std::collections::BTreeMap;

use super::{Report, ResidualBucket};
use crate::account::Account;
use crate::pricing;
use crate::project::{SKILL_PREFIX, path};
use crate::record::ItemKind;
use crate::record::masking::mask;
use crate::secrets::Kind;

const PROJECT: &str = "/project";
const ELSEWHERE: &str = "/elsewhere";
/// Only these endings stay, since whatever else follows a dot can be a name.
const EXTENSIONS: &str = "c cc cpp cs css csv go h hpp html ipynb java jpg js json jsonl jsx kt lock log lua md mjs \
    pdf php png py rb rs scss sh sql svelte svg swift toml ts tsx txt vue xml yaml yml";
/// The agents' own tools. Any other name may come from an MCP server or an extension, prefixed or not.
const AGENT_TOOLS: &str = "agent apply_patch askuserquestion bash bashoutput edit enterplanmode exec exec_command \
    exitplanmode find glob grep killshell ls multiedit notebookedit powershell read shell shell_command skill \
    spawn_agent task taskcreate tasklist taskoutput taskupdate todowrite toolsearch update_plan view_image wait \
    web_search webfetch websearch write write_stdin";

/// Numbers each kind of name in the order met. A hash would let a reader test guesses.
#[derive(Default)]
pub(crate) struct Names {
    numbers: BTreeMap<&'static str, BTreeMap<String, usize>>,
    /// What each model is called, which spares every call a look into the price table.
    models: BTreeMap<String, String>,
}

impl Names {
    pub fn neutral(&mut self, kind: &'static str, real: &str) -> String {
        let numbers = self.numbers.entry(kind).or_default();
        let next = numbers.len() + 1;
        format!("{kind}-{}", numbers.entry(real.to_owned()).or_insert(next))
    }

    /// A path of the same depth, which shares folders with others as the real one does.
    pub fn path(&mut self, real: &str) -> String {
        let folders =
            real.match_indices('/').map(|(end, _)| &real[..end]).filter(|folder| !folder.is_empty());
        let mut parts: Vec<String> = folders.map(|folder| self.neutral("folder", folder)).collect();
        let extension = real.rsplit_once('.').and_then(|(_, ending)| listed(EXTENSIONS, ending));
        parts.push(
            self.neutral("file", real) + &extension.map(|known| format!(".{known}")).unwrap_or_default(),
        );
        parts.join("/")
    }

    /// A file's whole path and its name, given the real ones.
    fn file(&mut self, whole: &str, name: &str) -> (String, String) {
        if whole == name {
            let path = format!("{ELSEWHERE}/{}", self.path(whole));
            return (path.clone(), path);
        }
        let name = self.path(name);
        (format!("{PROJECT}/{name}"), name)
    }

    fn tool(&mut self, real: &str) -> String {
        if listed(AGENT_TOOLS, real).is_some() { real.to_owned() } else { self.neutral("tool", real) }
    }

    /// An item's whole name and its short one, in a session of the real `project`.
    pub fn item(&mut self, kind: ItemKind, real: &str, project: &str) -> (String, String) {
        let name = match kind {
            ItemKind::File | ItemKind::Instructions => {
                return self.file(real, path::below(real, project).unwrap_or(real));
            }
            ItemKind::Output => self.tool(real),
            ItemKind::Skill | ItemKind::SkillText => self.neutral("skill", &format!("{SKILL_PREFIX}{real}")),
            ItemKind::Command => self.neutral("command", real),
            _ => self.neutral("name", real),
        };
        (name.clone(), name)
    }

    pub fn hide_commands(&mut self, account: &mut Account) {
        account.rename(&mut |kind, real| (kind == ItemKind::Command).then(|| self.item(kind, real, "")));
    }

    /// Only a model of the price table keeps its name. Any other may hold a company's, an account's or a project's.
    pub fn model(&mut self, real: &str) -> String {
        if let Some(known) = self.models.get(real) {
            return known.clone();
        }
        let is_public = real.is_empty() || pricing::is_public_model(real);
        let name = if is_public { real.to_owned() } else { self.neutral("model", real) };
        self.models.insert(real.to_owned(), name.clone());
        name
    }
}

fn listed(list: &'static str, word: &str) -> Option<&'static str> {
    list.split_whitespace().find(|known| known.eq_ignore_ascii_case(word))
}

impl Report {
    /// The report with neutral names for shell commands and with keys masked, which no shared report holds.
    #[must_use]
    pub fn without_commands(mut self) -> Self {
        if let Some(account) = &mut self.history.account {
            Names::default().hide_commands(account);
        }
        let (status, buckets) = (&mut self.status, &mut self.buckets);
        let places = [&mut status.project, &mut status.worktree, &mut status.branch, &mut buckets.project];
        let files = buckets.files.iter_mut().flat_map(|file| [&mut file.path, &mut file.name]);
        let tools = buckets.residual.iter_mut().map(|bucket| &mut bucket.name);
        for name in places.into_iter().flatten().chain(files).chain(tools) {
            mask(name, Kind::Name);
        }
        self
    }

    /// The report with neutral names for paths, skills, commands, outside tools, unlisted models, the project,
    /// the branch and the sessions.
    #[must_use]
    pub fn redacted(mut self) -> Self {
        let mut names = Names::default();
        let (project, status) = (self.status.project.clone().unwrap_or_default(), &mut self.status);
        status.session_id = status.session_id.take().map(|_| "session".to_owned());
        for relative in [&mut status.parent, &mut status.forked_from].into_iter().flatten() {
            *relative = names.neutral("session", relative);
        }
        for child in &mut status.children {
            child.id = names.neutral("session", &child.id);
        }
        status.branch = status.branch.take().map(|_| "branch".to_owned());
        if let Some(receipt) = &mut status.receipt {
            receipt.load_token = "handoff".to_owned();
        }
        for project in
            [&mut status.project, &mut status.worktree, &mut self.buckets.project].into_iter().flatten()
        {
            *project = PROJECT.to_owned();
        }
        let spends = status.main.spend.models.iter_mut().chain(&mut status.subagents.models);
        for model in
            spends.map(|spend| &mut spend.model).chain(&mut status.model).chain(&mut status.requested_model)
        {
            *model = names.model(model);
        }
        for call in &mut self.history.calls {
            call.model = names.model(&call.model).into();
        }
        for file in &mut self.buckets.files {
            (file.path, file.name) = if file.is_skill {
                let skill = format!("{SKILL_PREFIX}{}", names.neutral("skill", &file.path));
                (skill.clone(), skill)
            } else {
                names.file(&file.path, &file.name)
            };
        }
        for bucket in &mut self.buckets.residual {
            let is_ours = [ResidualBucket::CONVERSATION, ResidualBucket::SUPERSEDED].contains(&&*bucket.name);
            if !is_ours {
                bucket.name = names.tool(&bucket.name);
            }
        }
        if let Some(account) = &mut self.history.account {
            account.rename(&mut |kind, real| Some(names.item(kind, real, &project)));
            for result in &mut account.results {
                result.session = "session".to_owned();
            }
            for compaction in &mut account.compactions {
                compaction.session = "session".to_owned();
            }
            for model in &mut account.unpriced.models {
                *model = names.model(model);
            }
        }
        self
    }
}
