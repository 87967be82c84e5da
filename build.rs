//! Links the Linux binary at a fixed address. Relocating it would cost more than a whole refresh.
#![allow(clippy::disallowed_methods)]

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |part: &str| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // For the benchmark, which links its empty process the same way.
        println!("cargo::rustc-env=CARRYCOST_LINK_ARG=-no-pie");
    }
}
