import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../sources/types";

interface Asked<Answer> {
  /** The latest that has come. It stays while the next is awaited. */
  answer?: Answer | undefined;
  failure?: string | undefined;
  isWaiting: boolean;
}

/** Asks again whenever one of `inputs` changes, and passes over an answer that comes too late. */
export function useAnswer<Answer>(
  ask: (signal: AbortSignal) => Promise<Answer>,
  inputs: unknown[],
): Asked<Answer> {
  const [asked, setAsked] = useState<Asked<Answer>>({ isWaiting: true });
  useLayoutEffect(() => {
    const asking = new AbortController();
    setAsked((asked) => ({ ...asked, isWaiting: true }));
    ask(asking.signal)
      .then(
        (answer) => ({ answer }),
        (error: unknown) => ({ failure: messageOf(error) }),
      )
      .then((outcome) => asking.signal.aborted || setAsked({ ...outcome, isWaiting: false }));
    return () => asking.abort();
  }, inputs);
  return asked;
}
