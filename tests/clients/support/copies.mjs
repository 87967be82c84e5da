// A history that is long enough for the audit's findings, from one real session.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const UUID = /\b[0-9a-f]{7}(?=[0-9a-f]-[0-9a-f]{4}-)/g;

/** Returns a function that makes the only history ten copies of the session in `folder`, with `plant` run on each row. */
export function copier(sandbox, folder) {
  const root = join(sandbox.root, folder);
  const name = readdirSync(root, { recursive: true }).find((name) => /^(?!.*subagents).*\.jsonl$/.test(name));
  const text = readFileSync(join(root, name), "utf8");
  return (plant) => {
    for (const gone of [root, join(sandbox.env.HOME, ".local/share/carrycost")])
      rmSync(gone, { recursive: true, force: true });
    for (let copy = 0; copy < 10; copy++) {
      const own = (text) =>
        text
          .replace(UUID, (start) => copy + start.slice(1))
          .replace(/"(msg|resp|req)_(?=\d+")/g, `$&${copy}x`);
      const rows = own(text).trim().split("\n").map(JSON.parse);
      plant(rows);
      sandbox.write(join(folder, own(name)), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    }
  };
}
