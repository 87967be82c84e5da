import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { ModelPrice } from "../../../pkg/carrycost.js";
import { SessionList } from "../components/SessionList.tsx";
import { SessionView } from "../components/SessionView.tsx";
import type { NamedReport } from "../sources/types.ts";

interface Props {
  sessions: NamedReport[];
  /** The selection moves here whenever this changes. */
  openedId?: string | null;
  onChoose?: (paths: string[], included: boolean) => Promise<void>;
  onPrice?: (model: string, price: ModelPrice | null) => Promise<void>;
}

/** The selected session, under a list when there are several. */
export function Sessions({ sessions, openedId, onChoose, onPrice }: Props) {
  const [selectedId, select] = useState(openedId);
  useLayoutEffect(() => select(openedId), [openedId]);
  const selected = sessions.find(({ id }) => id === selectedId) ?? sessions[0];
  const name = selected?.name;
  useLayoutEffect(() => {
    document.title = name ? `${name} · carrycost` : "carrycost";
  }, [name]);

  // Progress draws the page many times a second, and these parts are the costly ones.
  const list = useMemo(
    () =>
      selected &&
      sessions.length > 1 && <SessionList sessions={sessions} selectedId={selected.id} onSelect={select} />,
    [sessions, selected],
  );
  const view = useMemo(
    () =>
      selected && (
        <SessionView
          key={selected.id}
          name={selected.name}
          words={selected.words}
          report={selected.report}
          onChoose={onChoose}
          onPrice={onPrice}
        />
      ),
    [selected, onChoose, onPrice],
  );
  return (
    <>
      {list}
      {view}
    </>
  );
}
