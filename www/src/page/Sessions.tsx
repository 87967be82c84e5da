import { useLayoutEffect, useMemo } from "preact/hooks";
import type { ModelPrice } from "../../../pkg/carrycost.js";
import { SessionView } from "../components/SessionView.tsx";
import type { NamedReport } from "../sources/types.ts";

interface Props {
  sessions: NamedReport[];
  onChoose?: (paths: string[], included: boolean) => Promise<void>;
  onPrice?: (model: string, price: ModelPrice | null) => Promise<void>;
}

export function Sessions({ sessions: [selected], onChoose, onPrice }: Props) {
  const name = selected?.name;
  useLayoutEffect(() => {
    document.title = name ? `${name} · carrycost` : "carrycost";
  }, [name]);

  // Progress draws the page many times a second, and this part is the costly one.
  return useMemo(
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
}
