import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../sources/types.ts";

export interface Attempts {
  /** Why the last change did not go through. */
  failure: string | null;
  attempt: (change: Promise<void> | undefined) => void;
}

export function useAttempts(): Attempts {
  const [failure, setFailure] = useState<string | null>(null);
  const attempt = (change: Promise<void> | undefined): void => {
    setFailure(null);
    change?.catch((error: unknown) => setFailure(messageOf(error)));
  };
  return { failure, attempt };
}

/** Belongs next to the control that failed, and brings itself into view. */
export function FailedChange({ cause }: { cause: string | null }): JSX.Element | null {
  const element = useRef<HTMLParagraphElement>(null);
  useEffect(() => void element.current?.scrollIntoView({ block: "nearest" }), [cause]);
  return cause === null ? null : (
    <p ref={element} class="failure" role="alert">
      That did not go through: {cause}
    </p>
  );
}
