import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { StepReports } from "../components/steps/StepReports.tsx";
import type { FilesSource, FilesState } from "../sources/files.ts";
import type { Content } from "../sources/types.ts";
import { Sessions } from "./Sessions.tsx";

const NAMES: Record<Content["kind"], string> = { session: "Sessions", steps: "Step ledgers" };

/** One kind of open file at a time, starting with the kind that was opened last. */
export function OpenFiles({ source, state }: { source: FilesSource; state: FilesState }) {
  const { sessions, documents, openedId } = state;
  const kinds = [
    ...new Set([...sessions.map(() => "session" as const), ...documents.map(({ kind }) => kind)]),
  ];
  const openedKind = documents.find(({ name }) => name === openedId)?.kind ?? "session";
  const [chosen, choose] = useState<Content["kind"]>(openedKind);
  useLayoutEffect(() => choose(openedKind), [openedKind, openedId]);
  const shown = kinds.includes(chosen) ? chosen : kinds[0];
  const files = useMemo(() => documents.filter(({ kind }) => kind === shown), [documents, shown]);
  return (
    <>
      {kinds.length > 1 && (
        <nav class="tabs" aria-label="Kind of file">
          {kinds.map((kind) => (
            <button
              key={kind}
              type="button"
              class={kind === shown ? "button primary" : "button"}
              aria-pressed={kind === shown}
              onClick={() => choose(kind)}
            >
              {NAMES[kind]}
            </button>
          ))}
        </nav>
      )}
      {shown === "session" && <Sessions sessions={sessions} openedId={openedId} onPrice={source.setPrice} />}
      {shown === "steps" && <StepReports files={files} />}
    </>
  );
}
