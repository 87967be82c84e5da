import { useLayoutEffect } from "preact/hooks";
import { FailedChange, useAttempts } from "../components/Failure.tsx";
import { SessionView } from "../components/SessionView.tsx";
import { counted, moment } from "../format.ts";
import type { LiveSource, Offered, Snapshot } from "../sources/live.ts";
import { Notice, Placeholder } from "./Notice.tsx";
import { useStore } from "./useStore.ts";

interface PickerProps {
  snapshot: Snapshot;
  onPick: (source: string) => Promise<void>;
}

/** The session that the server follows, or why there is none. */
export function LiveSession({ source }: { source: LiveSource }) {
  const { snapshot, connection } = useStore(source);
  const name = snapshot?.words?.name || snapshot?.name;
  useLayoutEffect(() => {
    document.title = name ? `${name} · carrycost` : "carrycost";
  }, [name]);
  if (!snapshot) {
    return connection === "refused" ? null : (
      <Placeholder title="Waiting for carrycost">
        The figures appear here as soon as there are any.
      </Placeholder>
    );
  }
  const { words, report, problem, isGone, autopilotFault } = snapshot;
  const picker = <Picker snapshot={snapshot} onPick={source.follow} />;
  if (!words || !report) {
    return (
      <div class="page-absent">
        <Placeholder title={isGone ? "This session’s transcript is gone" : "Nothing to show yet"}>
          {isGone ? `${snapshot.source} has been deleted or moved.` : problem}
        </Placeholder>
        {picker}
      </div>
    );
  }
  return (
    <>
      {problem && <Notice title="These figures may be off">{problem}</Notice>}
      {autopilotFault && <Notice title="The autopilot is on, but not at work">{autopilotFault}</Notice>}
      <SessionView
        key={snapshot.source}
        name={name ?? ""}
        words={words}
        report={report}
        onChoose={source.choose}
        onPrice={source.setPrice}
        onDraft={source.draft}
        picker={picker}
      >
        {words.activity?.state !== "running" && <Running snapshot={snapshot} onPick={source.follow} />}
      </SessionView>
    </>
  );
}

/** The sessions that are running, where the page could not tell which of them to go on to. */
function Running({ snapshot, onPick }: PickerProps) {
  const { failure, attempt } = useAttempts();
  const running = snapshot.offered.filter((session) => session.isOtherLive);
  if (running.length === 0) return null;
  return (
    <section class="page-running" aria-label="Running sessions">
      <span>Running here now:</span>
      {running.map(({ source, name }) => (
        <button key={source} type="button" class="button" onClick={() => attempt(onPick(source))}>
          Follow {name}
        </button>
      ))}
      <FailedChange cause={failure} />
    </section>
  );
}

function labelOf({ name, branch, beganAt, activity }: Offered): string {
  return [name, branch, `began ${moment(beganAt)}`, activity.label].filter(Boolean).join(" · ");
}

function Picker({ snapshot, onPick }: PickerProps) {
  const { failure, attempt } = useAttempts();
  const others = snapshot.offered.filter(({ source }) => source !== snapshot.source);
  if (others.length === 0) return null;
  const live = others.filter((session) => session.isOtherLive).length;
  const pick = (select: HTMLSelectElement): void => {
    attempt(onPick(select.value));
    select.value = "";
  };
  return (
    <div class="session-picker">
      <select aria-label="Follow another session" onChange={(event) => pick(event.currentTarget)}>
        <option value="" hidden>
          {live > 0 ? `${counted(live, "other live session")} here` : "Follow another session"}
        </option>
        {others.map((session) => (
          <option key={session.source} value={session.source}>
            {labelOf(session)}
          </option>
        ))}
      </select>
      <FailedChange cause={failure} />
    </div>
  );
}
