//! `usage` and `audit` on ten million exported rows, beside DuckDB with the team's SQL.

use std::path::Path;

use crate::bench::{self, Bench, Contender, race};

/// DuckDB also writes the exports, so `scripts/setup duckdb` comes first.
pub fn fifty_peoples_year(bench: &Bench) {
    let program = Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/duckdb/bin/duckdb");
    if !program.exists() {
        return println!("\nA team's year needs DuckDB: run scripts/setup duckdb.");
    }
    let duckdb = |sql: &str| bench.command(&program, &["-bail", "-c", &format!("\n{sql}")]);
    bench::run(duckdb(include_str!("team.sql")), "");
    let costs = concat!(
        "CREATE VIEW exports AS FROM read_parquet('team/*/*.parquet', hive_partitioning = false);\n",
        include_str!("../../docs/team-costs.sql")
    );
    let usage = || bench.carrycost(&["usage", "team", "--by", "person,project,week", "--csv"]);
    let audit = || bench.carrycost(&["audit", "team"]);
    let contenders = vec![
        Contender::new("carrycost usage", 3, usage),
        Contender::new("carrycost audit", 3, audit),
        Contender::new("DuckDB", 3, || duckdb(costs)),
    ];
    race("Fifty people's year", contenders, "", || {});
    let [usage, audit, duckdb] = [usage(), audit(), duckdb(costs)].map(|command| bench.peak(Some(command)));
    println!("\nPeak memory: usage {usage}, audit {audit}, DuckDB {duckdb}");
}
