//! Git's ignore rules, from files that the host hands over.

use std::collections::BTreeMap;

use gix_glob::Pattern;
use gix_glob::pattern::Case;

use super::{Workspace, path};

/// The work grows with the square of the depth, so deeper levels are not judged.
const MAX_DEPTH: usize = 64;

/// The rule files read so far, by folder.
#[derive(Default)]
pub(super) struct Gitignore(BTreeMap<String, Vec<Pattern>>);

impl Gitignore {
    /// Whether git ignores `relative`, a file in the repository at `root`.
    pub fn ignores(&mut self, root: &str, relative: &str, workspace: &dyn Workspace) -> bool {
        let case = if path::is_windows(root) { Case::Fold } else { Case::Sensitive };
        let folder_ends: Vec<usize> = relative.match_indices('/').map(|(at, _)| at).collect();
        // Nothing below an ignored folder can be taken back, so each level is judged in turn.
        folder_ends.iter().copied().chain([relative.len()]).take(MAX_DEPTH).enumerate().any(|(depth, end)| {
            let starts = [0].into_iter().chain(folder_ends[..depth].iter().map(|at| at + 1));
            let verdict = starts.rev().find_map(|start| {
                let name = &relative[start..end];
                let matches = |pattern: &&Pattern| {
                    let basename = name.rfind('/').map(|at| at + 1);
                    let mode = gix_glob::wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
                    pattern.matches_repo_relative_path(
                        name.into(),
                        basename,
                        Some(end < relative.len()),
                        case,
                        mode,
                    )
                };
                self.rules(root, &relative[..start], workspace)
                    .iter()
                    .rfind(matches)
                    .map(|rule| !rule.is_negative())
            });
            verdict == Some(true)
        })
    }

    /// The rules that start at `folder`, which is empty or ends in a slash. Later ones win.
    fn rules(&mut self, root: &str, folder: &str, workspace: &dyn Workspace) -> &[Pattern] {
        self.0.entry(folder.to_owned()).or_insert_with(|| {
            let mut files = Vec::new();
            if folder.is_empty() {
                files.extend(workspace.excludes_file(root));
                files.extend(workspace.read(&path::canonical(".git/info/exclude", root)));
            }
            files.extend(workspace.read(&path::canonical(&format!("{folder}.gitignore"), root)));
            files
                .iter()
                .flat_map(|text| gix_ignore::parse(text.as_bytes(), false))
                .map(|(rule, ..)| rule)
                .collect()
        })
    }
}
