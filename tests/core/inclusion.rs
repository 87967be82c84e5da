//! Which files count in `B_default`.

use carrycost::project::Choice::{Exclude, Include};
use carrycost::project::Inclusion::*;
use carrycost::project::{Overrides, Workspace};
use carrycost::{Session, Settings};

use crate::fixtures::{fed, read, started};

struct Repository(Overrides);

impl Workspace for Repository {
    fn exists(&self, path: &str) -> bool {
        path == "/p/.git"
    }

    fn read(&self, path: &str) -> Option<String> {
        let rules = match path {
            "/p/.gitignore" => "\u{feff}*.log\r\nbuild/\r\n!build/keep.rs\r\n",
            "/p/web/.gitignore" => "!keep.log\n/local.rs\n",
            "/p/.git/info/exclude" => "notes.md",
            _ => return None,
        };
        Some(rules.to_owned())
    }

    fn global_gitignore(&self) -> Option<String> {
        Some("*.swp".to_owned())
    }

    fn overrides(&self, _root: &str) -> Overrides {
        self.0.clone()
    }
}

#[test]
fn each_file_is_in_or_out_for_a_reason() {
    let mut overrides = Overrides::default();
    overrides.choose_folder("/p/vendor", Some(Exclude));
    for (file, choice) in
        [("/p/in/a.log", Include), ("/p/out/a", Exclude), ("/p/mix/a", Exclude), ("/p/mix/b", Include)]
    {
        overrides.choose_file(file, Some(choice), ["/p/out/old"].into_iter());
    }
    assert_eq!(Overrides::from_json(&overrides.to_json("/p"), "overrides").unwrap(), overrides);
    for (file, reason) in [
        ("a.rs", InProject),
        ("/p2/a.rs", OutsideProject),
        ("../a.rs", OutsideProject),
        ("deep/a.log", Gitignored),
        ("build/keep.rs", Gitignored),
        ("web/keep.log", InProject),
        ("web/local.rs", Gitignored),
        ("web/deep/local.rs", InProject),
        ("notes.md", Gitignored),
        ("a.swp", Gitignored),
        ("vendor/deep/a.rs", UserExcluded),
        ("in/a.log", UserIncluded),
        ("in/new.log", SiblingsIncluded),
        ("out/a", UserExcluded),
        ("out/new", SiblingsExcluded),
        ("out/old", InProject),
        ("out/deep/new", InProject),
        ("mix/new", InProject),
    ] {
        let session = Session::in_workspace(Settings::default(), Box::new(Repository(overrides.clone())));
        let session = fed(session, started().read(file, 100).text());
        assert_eq!(session.buckets().files[0].reason, reason, "{file}");
        assert_eq!(session.status().default_baseline > Some(40_000), reason.is_included(), "{file}");
    }
}

#[test]
fn leaving_a_file_out_raises_the_premium() {
    let status = |file| read(started().read(file, 1_000).calls(80, 1_100).text()).status();
    let (carried, left_out) = (status("a.log"), status("/elsewhere/a.log"));
    assert_eq!(carried.baseline, left_out.baseline);
    assert!(left_out.bp > carried.bp);
}

#[test]
fn a_choice_for_one_file_leaves_the_others_in_view_as_they_were() {
    let files = ["/p/docs/a", "/p/docs/b", "/p/docs/c"];
    for (second, included) in [(Include, [false, true, false]), (Exclude, [false; 3])] {
        let mut overrides = Overrides::default();
        overrides.choose_file(files[0], Some(Exclude), files[..1].iter().copied());
        overrides.choose_file(files[1], Some(second), files.into_iter());
        let is_included = |file| {
            let session = Session::in_workspace(Settings::default(), Box::new(Repository(overrides.clone())));
            fed(session, started().read(file, 100).text()).buckets().files[0].included
        };
        assert_eq!(files.map(is_included), included);
    }
}
