import { useLayoutEffect } from "preact/hooks";
import type { OnPrice } from "../components/PriceOverride.tsx";
import { SessionView } from "../components/SessionView.tsx";
import type { NamedReport } from "../sources/types.ts";

/** A session that does not change while it is shown. */
export function OneSession({ session, onPrice }: { session: NamedReport; onPrice?: OnPrice | undefined }) {
  const { id, name, report, draft } = session;
  // The notice above the session tells its gaps already.
  const words = session.gaps?.length ? { ...session.words, gaps: null } : session.words;
  useLayoutEffect(() => {
    document.title = `${name} · carrycost`;
  }, [name]);
  const onDraft = draft ? async () => draft : undefined;
  return (
    <SessionView key={id} name={name} words={words} report={report} onPrice={onPrice} onDraft={onDraft} />
  );
}
