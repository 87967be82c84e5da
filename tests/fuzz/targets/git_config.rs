//! Git's settings, a file that they may include and a worktree's link, with a form feed between each two.

use carrycost::discovery::HostWorkspace;
use carrycost::project::{Checkout, Workspace, path};
use carrycost_fuzz::disk::Disk;

const RULES: &str = "*.log";

fn excludes(files: &[(&str, &str)]) -> Option<String> {
    HostWorkspace::new(Disk::with(files.iter().copied())).excludes_file("/p")
}

pub fn run(text: &str) {
    let mut parts = text.split('\u{c}');
    let [own, included, link] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let checkout = Checkout::at("/p", &HostWorkspace::new(Disk::with([("/p/.git", link)])));
    assert!(
        checkout.root == "/p" && (checkout.project == "/p" || link.contains("worktrees")),
        "{checkout:?}"
    );

    // Whatever stands before it, the last setting counts, and a name in quotes is taken as it is.
    let name = format!("/rules/{}.txt", link.replace(['\n', '/'], ""));
    let quoted = name.replace('\\', "\\\\").replace('"', "\\\"");
    let last = format!("{own}\n\n[core]\n\texcludesFile = \"{quoted}\" # mine\n");
    let name = path::canonical(&name, "/p");
    for (first, second) in [(&*last, included), ("[include]\npath = more", &last)] {
        assert_eq!(
            excludes(&[(".gitconfig", first), ("more", second), (&name, RULES)]).as_deref(),
            Some(RULES)
        );
    }
}
