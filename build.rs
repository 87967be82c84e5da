//! Tells the linker how to link the binary, and the tests which real transcripts there are.
#![allow(clippy::disallowed_methods)]

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    link_at_a_fixed_address();
    strip_a_release_binary();
    link_hot_functions_together();
    // A Rust test can only be skipped when it is compiled: `#[cfg_attr(not(corpus), ignore)]`.
    for (cfg, variable) in [("corpus", "CARRYCOST_CORPUS"), ("population", "CARRYCOST_POPULATION")] {
        println!("cargo::rustc-check-cfg=cfg({cfg})");
        println!("cargo::rerun-if-env-changed={variable}");
        if std::env::var_os(variable).is_some_and(|folder| !folder.is_empty()) {
            println!("cargo::rustc-cfg={cfg}");
        }
    }
}

/// On Linux. Relocating the binary would cost more than a whole refresh.
fn link_at_a_fixed_address() {
    let target = |part: &str| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // For the benchmark, which links its empty process the same way.
        println!("cargo::rustc-env=CARRYCOST_LINK_ARG=-no-pie");
    }
}

/// On Linux. The profile's own `strip` would also take from the wasm a section that `wasm-pack build` needs.
fn strip_a_release_binary() {
    let is = |variable: &str, value: &str| std::env::var(variable).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("PROFILE", "release") && is("DEBUG", "false") {
        println!("cargo::rustc-link-arg-bins=-Wl,--strip-all");
    }
}

/// A refresh runs a twentieth of the code, and would page in nearly half if that lay scattered.
/// Only for Rust's own linker on x86-64 Linux, since not every other one reads such a script.
fn link_hot_functions_together() {
    const LIST: &str = "src/native/hot-functions.txt";
    println!("cargo::rerun-if-changed={LIST}");
    let variable = |name: &str| std::env::var(name).unwrap_or_default();
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let has_other_linker =
        flags.contains("link") || ["RUSTC_LINKER", "MOLD_PATH"].iter().any(|name| !variable(name).is_empty());
    if variable("TARGET") != "x86_64-unknown-linux-gnu"
        || variable("PROFILE") != "release"
        || has_other_linker
    {
        return;
    }
    let names = std::fs::read_to_string(LIST).expect("the list is part of the package");
    let sections =
        String::from_iter(names.lines().map(|name| format!("*(.text.{name}* .text.unlikely.{name}*)\n")));
    let script = variable("OUT_DIR") + "/hot.ld";
    std::fs::write(&script, format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;\n"))
        .expect("the build folder is writable");
    println!("cargo::rustc-link-arg-bins=-T{script}");
}
