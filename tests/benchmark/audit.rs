//! `audit` beside `codeburn optimize`, from nothing and from what each keeps.

use std::fs;

use crate::bench::{Bench, Contender, race};

/// On a home that [`history::against_ccusage`](crate::history::against_ccusage) has filled.
pub fn against_codeburn(bench: &Bench) {
    let later = || bench.carrycost(&["audit", "--since", "all"]);
    let first = || {
        bench.forget_history();
        later()
    };
    let codeburn = || bench.codeburn(&["optimize", "--period", "all"]);
    let codeburn_first = || {
        let _ = fs::remove_dir_all(bench.home().join(".cache/codeburn"));
        codeburn().unwrap()
    };
    let mut contenders = vec![
        Contender::new("carrycost, from nothing", 5, first),
        Contender::new("carrycost, from the store", 5, later),
    ];
    if codeburn().is_some() {
        contenders.push(Contender::new("codeburn, from nothing", 3, codeburn_first));
        contenders.push(Contender::new("codeburn, from its cache", 3, || codeburn().unwrap()));
    }
    race("The audit", contenders, "", || {});
    println!(
        "\nPeak memory: from nothing {}, from the store {}, codeburn {}",
        bench.peak(Some(first())),
        bench.peak(Some(later())),
        bench.peak(codeburn())
    );
}
