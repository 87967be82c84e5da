//! One program for all targets, so that the library is linked once. `TARGET` names the one to run.
#![no_main]

use std::fs::File;
use std::io::Write;
use std::os::fd::AsFd;
use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};

mod account;
mod agent_settings;
mod budget;
mod checkpoint;
mod compressed;
mod discovery;
mod first_line;
mod git_config;
mod hook;
mod json;
mod log;
mod mcp;
mod output;
mod period;
mod prices;
mod progress;
mod pull_request;
mod secrets;
mod shell;
mod step_report;
mod store;
mod story;
mod team_csv;
mod team_parquet;
mod transcript;
mod typed_path;
mod work_ledger;

// The guard against secrets is private to the library, so its files are compiled here again.
#[path = "../../../src/secrets/mod.rs"]
mod guard;
#[path = "../../../src/base"]
mod base {
    pub mod order;
}

/// The bytes as a target takes them. A text ends before the first byte that is not UTF-8.
fn input<'a, T: Arbitrary<'a>>(bytes: &'a [u8]) -> T {
    T::arbitrary_take_rest(Unstructured::new(bytes)).expect("any bytes will do")
}

macro_rules! target_named {
    ($name:expr, $($target:ident)*) => {
        match $name {
            $(stringify!($target) => |bytes| $target::run(input(bytes)),)*
            other => panic!("expected TARGET to be one of {}, found {other:?}", stringify!($($target)*)),
        }
    };
}

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    target_named!(
        std::env::var("TARGET").unwrap_or_default().as_str(),
        account agent_settings budget checkpoint compressed discovery first_line git_config hook json log mcp output
        period prices progress pull_request secrets shell step_report store story team_csv team_parquet transcript
        typed_path work_ledger
    )
});

/// libFuzzer is about to close standard error, which hides the commands' warnings, so a panic is told on a copy.
/// Any panic is a finding, even one that is caught, except that the Parquet reader is meant to catch its library's.
fn report_panics() {
    let stderr = File::from(std::io::stderr().as_fd().try_clone_to_owned().expect("standard error is open"));
    let may_catch = std::env::var("TARGET").is_ok_and(|name| name == "team_parquet");
    std::panic::set_hook(Box::new(move |panic| {
        let _ = writeln!(&stderr, "{panic}");
        if !may_catch {
            std::process::abort();
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: report_panics(), |bytes: &[u8]| TARGET(bytes));
