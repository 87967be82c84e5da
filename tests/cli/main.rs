//! The binary, run as a user runs it.
#![cfg(all(feature = "native", unix))]
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod autopilot;
mod autopilot_hook;
mod backtest;
mod basics;
mod checkpoints;
mod discovery;
mod families;
mod following;
mod formats;
mod handoff;
mod handoff_store;
mod hook;
mod install;
mod ledger_faults;
mod ledger_meters;
mod ledger_run;
mod limits;
mod mcp;
mod overrides;
mod progress;
mod progress_faults;
mod report;
mod reported;
mod reports;
mod sandbox;
mod statusline;
mod step_reports;
#[path = "../support/mod.rs"]
mod support;
mod surrogates;
mod view;
mod viewer;
mod watch;
mod work_agent;
mod work_capture;
mod work_capture_branches;
mod work_capture_commands;
mod work_check;
mod work_check_faults;
mod work_check_hook;
mod work_check_lanes;
mod writers;
