import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FileBucket } from "../../../pkg/carrycost.js";
import { counted } from "../format";

/** The most paths that a handoff keeps. */
const MOST_KEPT = 50;

/** Turns the ticked files into the request that starts a handoff. The agent has to write the note. */
export function StartHandoff({ kept }: { kept: FileBucket[] }): JSX.Element {
  const [outcome, setOutcome] = useState("");
  const request = `/carrycost-handoff Keep exactly these: ${JSON.stringify(kept.map((file) => file.name))}`;
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(request);
      setOutcome("Copied.");
    } catch {
      setOutcome("The browser refused. Select the text and copy it.");
    }
  };
  return (
    <details>
      <summary>Start a handoff with {counted(kept.length, "ticked file")}</summary>
      {kept.filter((file) => !file.isSkill).length > MOST_KEPT ? (
        <p>A handoff keeps at most {MOST_KEPT} files. Untick those that the next task does not need.</p>
      ) : (
        <div class="fields">
          <label class="whole">
            Send this to the agent, then /clear
            <textarea readOnly rows={3} value={request} />
          </label>
          <button type="button" class="button primary" onClick={copy}>
            Copy the request
          </button>
          <p class="about" role="status">
            {outcome}
          </p>
        </div>
      )}
    </details>
  );
}
