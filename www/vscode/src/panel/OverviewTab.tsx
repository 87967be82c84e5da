import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { OverviewView } from "../../../src/components/overview/OverviewView.tsx";
import { Sentence } from "../../../src/components/overview/Sentence.tsx";
import type { OverviewPlace } from "../../../src/components/overview/source.ts";
import { counted } from "../../../src/format.ts";
import type { Summary } from "../protocol.ts";
import type { Editor } from "./editor.ts";
import { OpenedSession } from "./OpenedSession.tsx";
import { useSummaries } from "./useSummaries.ts";

interface Props {
  editor: Editor;
  place: OverviewPlace;
  /** Grows whenever the overview should be asked for again. */
  renewals: number;
  /** The session that has a tab of its own. */
  followedId: string | null;
}

/** What the totals lack. */
function Gaps({ summary: { skipped, obstacle } }: { summary: Summary }): JSX.Element {
  return (
    <>
      {skipped.length > 0 && (
        <p class="failure" role="alert">
          {counted(skipped.length, "file")} could not be read, so the totals may be low. {skipped[0]}
        </p>
      )}
      {obstacle && (
        <details class="banner" data-testid="unstored">
          <summary>Deleted transcripts are missing from these totals.</summary>
          <p>
            Agents delete old transcripts. The carrycost command keeps what they cost, and adds Claude Code’s
            quota and the autopilot’s receipts.
          </p>
          <p>
            <Sentence text={`The command ${obstacle}`} />
          </p>
        </details>
      )}
    </>
  );
}

/** All sessions, or the one that was chosen among them. */
export function OverviewTab({ editor, place, renewals, followedId }: Props): JSX.Element {
  const { source, summary } = useSummaries(editor, renewals);
  const [openedId, setOpenedId] = useState<string | null>(null);
  const scrolled = useRef(0);
  useLayoutEffect(() => scrollTo(0, openedId === null ? scrolled.current : 0), [openedId]);
  const open = (id: string): void => {
    scrolled.current = scrollY;
    if (id === followedId) editor.go({ tab: "session" });
    else setOpenedId(id);
  };
  return (
    <>
      {/* It stays in the page, so that the way back finds its order and its rows. */}
      <div class="opened" hidden={openedId !== null}>
        {summary && <Gaps summary={summary} />}
        <OverviewView
          source={source}
          place={place}
          onPlace={(overview) => editor.go({ overview })}
          onOpen={open}
        />
      </div>
      {openedId !== null && (
        <OpenedSession
          {...{ editor, renewals }}
          id={openedId}
          row={summary?.overview.sessions.find(({ id }) => id === openedId)}
          onBack={() => setOpenedId(null)}
        />
      )}
    </>
  );
}
