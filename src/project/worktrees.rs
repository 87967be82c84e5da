//! Tells from paths alone which repository a worktree was of, for one that is gone or on another machine.

use super::path;

/// The repository that the project at `folder` was a worktree of. `is_project` tells the other known projects, and
/// `project_named` gives the only one with a name.
pub(crate) fn repository_of_gone<'a>(
    folder: &'a str,
    is_project: &dyn Fn(&str) -> bool,
    project_named: &dyn Fn(&str) -> Option<&'a str>,
) -> Option<&'a str> {
    let above = Vec::from_iter(path::ancestors(folder).skip(1));
    for &holder in above.iter().rev() {
        let (name, Some(parent)) = (path::name(holder), path::parent(holder)) else { continue };
        let below = || folder[holder.len()..].split(['/', '\\']).filter(|part| !part.is_empty());
        let holds_worktrees = || name == ".worktrees" || below().next() == Some("worktrees");
        // `shop.worktrees/fix` beside `shop`.
        let beside =
            [".worktrees", "-worktrees", "_worktrees"].into_iter().find_map(|end| holder.strip_suffix(end));
        if let Some(repository) = beside.filter(|it| it.len() > parent.len() + 1 && is_project(it)) {
            return Some(repository);
        }
        if !name.starts_with('.') {
            continue;
        }
        // `~/.codex/worktrees/a1b2/shop` and `~/.cursor/worktrees/shop/a1b2`.
        if is_home(parent) && holds_worktrees() {
            return below().find_map(project_named);
        }
        // `shop/.worktrees/1` and `shop/.claude/worktrees/fix`.
        if !is_home(parent) && (holds_worktrees() || is_project(parent)) {
            return Some(parent);
        }
    }
    None
}

/// Whether hidden folders in it are programs' own, as in a user's home or the temporary folder.
fn is_home(folder: &str) -> bool {
    let is_among = |folder: &str, names: &[&str]| names.contains(&path::name(folder));
    path::parent(folder).is_none_or(|parent| is_among(parent, &["home", "Users", "users"]))
        || is_among(folder, &["root", "tmp", "Temp", "T", "home"])
}
