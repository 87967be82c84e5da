//! The static page in Chromium: a large folder against the same wasm in Node, and a first session against a later one.

use std::path::Path;
use std::process::Command;

use crate::bench::{Bench, Contender, race};
use crate::history::{HOME_BYTES, SESSIONS};
use crate::transcript::{self, Transcript};

const OPENER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/benchmark/page.mjs");
const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/node_modules/playwright-core");
const ROUNDS: usize = 5;

pub fn opening(many: &Bench, one: &Bench) {
    if !Path::new(DRIVER).exists() {
        return println!("\nThe page was not timed: that needs `scripts/setup node browser`.");
    }
    let source = transcript::write_sessions(many, SESSIONS, HOME_BYTES / SESSIONS);
    println!("\n## The static page, on {source}");
    let folder = transcript::folder(many);
    let contenders = vec![
        Contender::new("the wasm in Node", ROUNDS, || opener(many, "node", &folder, "1")).self_timed(),
        Contender::new("the page", ROUNDS, || opener(many, "folder", &folder, "1")).self_timed(),
    ];
    race(&format!("{SESSIONS} sessions and 600 MB"), contenders, "", || {});

    let file = Transcript::write(one, 4).path;
    let contenders = vec![
        Contender::new("a later time", ROUNDS, || opener(one, "file", &file, "3")).self_timed(),
        Contender::new("the first time", ROUNDS, || opener(one, "file", &file, "1")).self_timed(),
    ];
    race("One session of 4 MB", contenders, "", || {});
}

fn opener(bench: &Bench, way: &str, path: &Path, times: &str) -> Command {
    let mut command = bench.command("node", &[OPENER, way, path.to_str().unwrap(), times]);
    command.envs(std::env::var_os("CHROMIUM").map(|program| ("CHROMIUM", program)));
    command
}
