import { useLayoutEffect } from "preact/hooks";
import type { OnPrice } from "../components/PriceOverride.tsx";
import { SessionView } from "../components/SessionView.tsx";
import type { NamedReport } from "../sources/types.ts";

/** A session that does not change while it is shown. */
export function OneSession({ session, onPrice }: { session: NamedReport; onPrice?: OnPrice | undefined }) {
  const { id, name, words, report, draft } = session;
  useLayoutEffect(() => {
    document.title = `${name} · carrycost`;
  }, [name]);
  const onDraft = draft ? async () => draft : undefined;
  return (
    <SessionView key={id} name={name} words={words} report={report} onPrice={onPrice} onDraft={onDraft} />
  );
}
