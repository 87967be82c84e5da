// The binary's settings file.

import { parse, TomlError } from "smol-toml";
import { Session, type Settings } from "../../../../pkg/carrycost.js";
import { messageOf } from "../../../src/sources/types.ts";
import { textOf } from "./files.ts";

/** A bad file is named and the defaults apply, as in the statusline. */
export function loadSettings(file: string): { settings: Settings; problem: string | null } {
  try {
    const settings = parse(textOf(file) ?? "") as Settings;
    new Session(settings).free();
    return { settings, problem: null };
  } catch (error) {
    const line = error instanceof TomlError ? `:${error.line}` : "";
    const [cause] = messageOf(error).split("\n");
    return { settings: {}, problem: `${file}${line}: ${cause}. The default settings apply.` };
  }
}
