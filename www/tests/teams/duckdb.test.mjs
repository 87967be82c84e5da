import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { testEngine } from "./team.mjs";

const DUCKDB = fileURLToPath(new URL("../../../.tools/duckdb/bin/duckdb", import.meta.url));
const READERS = {
  parquet: "read_parquet('*.parquet', union_by_name = true)",
  csv: "read_csv('*.csv', header = true, files_to_sniff = -1)",
};

testEngine("DuckDB", (folder, ending, statements) =>
  statements.map((statement) => {
    const input = `CREATE VIEW exports AS FROM ${READERS[ending]};\n${statement};`;
    const options = { cwd: folder, env: { HOME: folder }, input, encoding: "utf8" };
    return JSON.parse(execFileSync(DUCKDB, ["-json", "-bail"], options));
  }),
);
