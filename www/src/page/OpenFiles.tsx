import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { workBoard } from "../../../pkg/carrycost.js";
import { StepReports } from "../components/steps/StepReports.tsx";
import { Tabs } from "../components/Tabs.tsx";
import { WorkBoardView } from "../components/work/WorkBoardView.tsx";
import type { FilesSource, FilesState } from "../sources/files.ts";
import type { Content } from "../sources/types.ts";
import { storeOf } from "../sources/work.ts";
import { Sessions } from "./Sessions.tsx";

const NAMES: Record<Content["kind"], string> = {
  session: "Sessions",
  steps: "Step ledgers",
  work: "Work cards",
};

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
  // A ledger is thousands of small files, and is worked out once they are all in.
  const isLedger = shown === "work" && !state.isReading;
  const board = useMemo(() => isLedger && workBoard(storeOf(files), Date.now()), [isLedger, files]);
  return (
    <>
      <Tabs
        label="Kind of file"
        tabs={kinds.map((kind) => [kind, NAMES[kind]])}
        chosen={shown}
        onChoose={choose}
      />
      {shown === "session" && <Sessions sessions={sessions} openedId={openedId} onPrice={source.setPrice} />}
      {shown === "steps" && <StepReports files={files} isReading={state.isReading} />}
      {board && <WorkBoardView board={board} />}
    </>
  );
}
