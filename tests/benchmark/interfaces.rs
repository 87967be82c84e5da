//! The same answers through the command, MCP and HTTP, on a home that has a history.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::bench::{self, Bench, Contender, race};

const ROUNDS: usize = 15;

pub fn mcp(bench: &Bench) {
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_usage", "arguments": {}}});
    let (server, input) = (|| bench.carrycost(&["mcp", "--with", "usage"]), format!("{call}\n"));
    let answer = bench::run(server(), &input).1;
    assert!(answer.contains("pricedCost"), "{answer}");
    let contenders = vec![
        Contender::new("carrycost usage --json", ROUNDS, || bench.carrycost(&["usage", "--json"])),
        Contender::new("get_usage, with the server's start", ROUNDS, server),
    ];
    race("Usage through MCP", contenders, &input, || {});
}

pub fn http(bench: &Bench) {
    if bench.command("curl", &["--version"]).output().is_err() {
        return println!("\nHTTP was not timed: that needs curl.");
    }
    let mut server = bench.carrycost(&["view", "--no-open"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let address = lines.next().unwrap().unwrap().replace("/?", "/api/overview?");
    let request = ["--fail", "--json", r#"{"since": "30d"}"#, &address];
    let contenders = vec![
        Contender::new("carrycost report --overview", ROUNDS, || {
            bench.carrycost(&["report", "--overview", "-o", "overview.html"])
        }),
        Contender::new("POST /api/overview, with curl's start", ROUNDS, || bench.command("curl", &request)),
    ];
    race("The overview through HTTP", contenders, "", || {});
    server.kill().and_then(|()| server.wait()).unwrap();
}
