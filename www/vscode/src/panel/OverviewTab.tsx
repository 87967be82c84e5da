import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { OverviewView } from "../../../src/components/overview/OverviewView.tsx";
import type { OverviewPlace, OverviewSource } from "../../../src/components/overview/source.ts";
import { counted } from "../../../src/format.ts";
import type { Reading, Summary } from "../protocol.ts";
import type { Editor } from "./editor.ts";

interface Props {
  editor: Editor;
  place: OverviewPlace;
  /** Changes when the settings file does. */
  settingsStamp: string;
  live: Reading[];
}

/** The whole history. It is added up when the user asks, and never because an agent has made a call. */
export function OverviewTab({ editor, place, settingsStamp, live }: Props): JSX.Element {
  const [renewals, setRenewals] = useState(0);
  const [last, setLast] = useState<{ askedAt: number; skipped: string[] } | null>(null);
  const source = useMemo<OverviewSource>(
    () => ({
      usualSince: "30d",
      aboutCommands: "The carrycost command is a separate program. The extension does not install it.",
      overview: async (query) => {
        const askedAt = latestCall(editor.state.live ?? []);
        const { overview, skipped }: Summary = JSON.parse(await editor.call({ type: "summary", query }));
        setLast({ askedAt, skipped });
        return overview;
      },
    }),
    [editor, settingsStamp, renewals],
  );
  const renew = (): void => {
    setLast(null);
    setRenewals(renewals + 1);
  };
  return (
    <>
      {last && last.skipped.length > 0 && (
        <p class="failure" role="alert">
          {counted(last.skipped.length, "file")} could not be read, so the totals may be low.{" "}
          {last.skipped[0]}
        </p>
      )}
      <OverviewView
        source={source}
        place={place}
        onPlace={(overview) => editor.go({ overview })}
        onOpen={(sessionId) => editor.ask({ type: "openSession", sessionId })}
      />
      {last && latestCall(live) > last.askedAt && (
        <button type="button" class="button newer" onClick={renew}>
          Add the newer calls
        </button>
      )}
    </>
  );
}

function latestCall(live: Reading[]): number {
  return Math.max(0, ...live.map(({ status }) => status.lastCallAt ?? 0));
}
