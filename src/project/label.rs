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
