//! Each line of any text as a folder in the settings, and as a path in a transcript.

use std::path::PathBuf;

use carrycost::discovery::Folders;
use carrycost::project::path;
use carrycost_fuzz::disk::Disk;

/// The folder that `typed` means; none if it is refused before it is looked for.
fn meant(typed: &str, is_windows: bool) -> Option<String> {
    let disk = Disk { is_windows, listed_folders: vec![typed.to_owned()], ..Disk::default() };
    let listed = Folders::of(&disk).expect("there is a home").listed.remove(0);
    (listed.of_sessions == Err("there is no such folder".to_owned()))
        .then(|| listed.path.display().to_string())
}

pub fn run(text: &str) {
    for typed in text.lines().take(8) {
        for is_windows in [false, true] {
            let Some(folder) = meant(typed, is_windows) else { continue };
            assert!(
                if is_windows { path::is_windows(&folder) } else { folder.starts_with('/') },
                "{folder:?}"
            );
            // A folder as a message names it can be typed back, unless it would be trimmed or is no name on Windows.
            if folder.trim().trim_matches('"') == folder && !folder.contains('?') {
                assert_eq!(
                    meant(&folder, is_windows).map(PathBuf::from),
                    Some(PathBuf::from(&folder)),
                    "{typed:?}"
                );
            }
        }
        for directory in ["/home/u/p", "C:/Users/u"] {
            let canonical = path::canonical(typed, directory);
            // On Windows, one that starts with a slash may have come to look like Git Bash's spelling of a drive.
            if canonical.starts_with('/') && path::is_windows(directory) {
                continue;
            }
            assert_eq!(path::canonical(&canonical, directory), canonical, "{typed:?} has one spelling");
        }
    }
}
