//! Tells the linker how to link the binary, and the tests which real transcripts there are.
#![allow(clippy::disallowed_methods)]

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    strip_a_release_binary();
    // A Rust test can only be skipped when it is compiled: `#[cfg_attr(not(corpus), ignore)]`.
    for (cfg, variable) in [("corpus", "CARRYCOST_CORPUS"), ("population", "CARRYCOST_POPULATION")] {
        println!("cargo::rustc-check-cfg=cfg({cfg})");
        println!("cargo::rerun-if-env-changed={variable}");
        if std::env::var_os(variable).is_some_and(|folder| !folder.is_empty()) {
            println!("cargo::rustc-cfg={cfg}");
        }
    }
}

/// On Linux. The profile's own `strip` would also take from the wasm a section that `wasm-pack build` needs.
fn strip_a_release_binary() {
    let is = |variable: &str, value: &str| std::env::var(variable).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("PROFILE", "release") && is("DEBUG", "false") {
        println!("cargo::rustc-link-arg-bins=-Wl,--strip-all");
    }
}
