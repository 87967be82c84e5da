//! What a project is called among others.

use super::path;

/// The folder's name. Beside a namesake, the nearest folder above it that tells them apart comes too.
pub(crate) fn label(project: &str, all: &[&str]) -> String {
    let name = path::name(project);
    let is_shared = |end: &str| all.iter().any(|other| *other != project && other.ends_with(end));
    let own_end = project.rmatch_indices('/').map(|(start, _)| &project[start..]).find(|end| !is_shared(end));
    match own_end.map(|end| end[1..].split_once('/')) {
        Some(None) if !name.is_empty() => name.to_owned(),
        Some(Some((above, _))) => format!("{name} ({above})"),
        _ => project.to_owned(),
    }
}

/// The projects that `typed` means, in any letter case: those that it names, by their label or the last folders of
/// their path, or else those whose path holds it.
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) fn meant_by<'a>(typed: &str, all: &[&'a str]) -> Vec<&'a str> {
    let typed = typed.trim().trim_end_matches('/').to_lowercase();
    let is_named = |project: &&str| {
        format!("/{project}").to_lowercase().ends_with(&format!("/{typed}"))
            || (typed.ends_with(')') && label(project, all).to_lowercase() == typed)
    };
    let named = Vec::from_iter(all.iter().copied().filter(is_named));
    let holds_it = |project: &&str| project.to_lowercase().contains(&typed);
    if named.is_empty() { all.iter().copied().filter(holds_it).collect() } else { named }
}
