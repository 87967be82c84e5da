import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { testEngine } from "./team.mjs";

const near = (path) => fileURLToPath(new URL(path, import.meta.url));

testEngine("Spark", (folder, ending, statements) => {
  const env = { HOME: dirname(folder), PATH: `${near("../../../.tools/spark/bin")}:${process.env.PATH}` };
  const options = { cwd: env.HOME, env, input: JSON.stringify(statements), encoding: "utf8", stdio: "pipe" };
  return JSON.parse(execFileSync("python", [near("spark.py"), folder, ending], options));
});
