//! Each line of any text as a folder in the settings, and as a path in a transcript.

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
            // A folder as a message names it can be typed back, unless typing would trim it.
            if folder.trim().trim_matches('"') == folder {
                assert_eq!(meant(&folder, is_windows).as_ref(), Some(&folder), "{typed:?}");
            }
        }
        for directory in ["/home/u/p", "C:/Users/u"] {
            let canonical = path::canonical(typed, directory);
            assert_eq!(path::canonical(&canonical, directory), canonical, "{typed:?} has one spelling");
        }
    }
}
