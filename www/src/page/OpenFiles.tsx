import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { workBoard } from "../../../pkg/carrycost.js";
import { StepReports } from "../components/steps/StepReports.tsx";
import { Tabs } from "../components/Tabs.tsx";
import { WorkBoardView } from "../components/work/WorkBoardView.tsx";
import type { FilesSource, FilesState } from "../sources/files.ts";
import type { Ledger } from "../sources/types.ts";
import { storeOf } from "../sources/work.ts";
import { ChosenSession, History } from "./History.tsx";
import type { Go, Place } from "./usePlace.ts";

type Kind = Ledger["kind"] | "session";

const NAMES: Record<Kind, string> = {
  session: "Sessions",
  steps: "Step ledgers",
  work: "Work cards",
};

interface Props {
  source: FilesSource;
  state: FilesState;
  place: Place;
  go: Go;
}

/** One kind of open file at a time, starting with the kind that was opened last. */
export function OpenFiles({ source, state, place, go }: Props) {
  const { ids, history, documents, opened } = state;
  const kinds = [...new Set([...ids.map(() => "session" as const), ...documents.map(({ kind }) => kind)])];
  const openedKind = (opened?.freshIds.length === 0 && opened.documents[0]?.kind) || "session";
  const [chosen, choose] = useState<Kind>(openedKind);
  useLayoutEffect(() => choose(openedKind), [openedKind, opened]);
  const shown = kinds.includes(chosen) ? chosen : kinds[0];
  const files = useMemo(() => documents.filter(({ kind }) => kind === shown), [documents, shown]);
  // A ledger is thousands of small files, and is worked out once they are all in.
  const isLedger = shown === "work" && !state.isReading;
  const board = useMemo(() => isLedger && workBoard(storeOf(files), Date.now()), [isLedger, files]);
  // Progress draws the page many times a second, and this part is the costly one.
  const sessions = useMemo(() => {
    if (!history) return null;
    if (ids.length === 1)
      return <ChosenSession source={history} id={ids[0] as string} onPrice={source.setPrice} />;
    return (
      <History source={history} place={place} go={go} onPrice={source.setPrice} onClose={source.close} />
    );
  }, [history, ids, place]);
  return (
    <>
      <Tabs
        label="Kind of file"
        tabs={kinds.map((kind) => [kind, NAMES[kind]])}
        chosen={shown}
        onChoose={choose}
      />
      {shown === "session" && sessions}
      {shown === "steps" && <StepReports files={files} isReading={state.isReading} />}
      {board && <WorkBoardView board={board} />}
    </>
  );
}
