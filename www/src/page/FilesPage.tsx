import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { FilesSource } from "../sources/files.ts";
import { warmUp } from "../sources/simulator.ts";
import { DropTarget } from "./DropTarget.tsx";
import { Notice } from "./Notice.tsx";
import { OpenFiles } from "./OpenFiles.tsx";
import { type Open, Pickers } from "./Pickers.tsx";
import { Problems } from "./Problems.tsx";
import { ReadProgress } from "./ReadProgress.tsx";
import { Shell } from "./Shell.tsx";
import { useLostFiles } from "./useLostFiles.ts";
import { usePlace } from "./usePlace.ts";
import { useStore } from "./useStore.ts";
import { Welcome } from "./Welcome.tsx";

export function FilesPage() {
  const [source] = useState(() => new FilesSource());
  const state = useStore(source);
  const { ids, problems, gaps, copies, failure, isReading, progress, isDemo } = state;
  const isEmpty = ids.length + state.documents.length === 0;
  const [place, go] = usePlace();

  // The address says whether the demo is open, so that Back leaves it and a reload finds it.
  const wantsDemo = place.demo !== undefined;
  useLayoutEffect(() => {
    if (wantsDemo && isEmpty) source.openDemo();
    else if (!wantsDemo && isDemo) source.leaveDemo();
  }, [wantsDemo, isDemo]);
  useEffect(() => {
    if (!wantsDemo) warmUp();
  }, []);
  const hasLostFiles = useLostFiles(!isEmpty && !isDemo) && !wantsDemo;

  // After a reload, the first files return to the place in the address. Later ones must not be hidden by it.
  const open: Open = (listing) => {
    source.open(listing, () => {
      if (!isEmpty || wantsDemo) go({});
    });
  };
  const closeAll = (): void => {
    go({});
    source.closeAll();
  };
  const tools = !isEmpty && (
    <>
      {isDemo && <span class="page-badge">Demo: a made-up month</span>}
      <Pickers onOpen={open} />
      <button type="button" class="button" onClick={closeAll}>
        Close all
      </button>
    </>
  );
  return (
    <Shell tools={tools}>
      {failure && (
        <Notice title="Nothing was opened" onDismiss={source.dismiss}>
          {failure}
        </Notice>
      )}
      <Problems title="Not everything could be opened" problems={problems} onDismiss={source.dismiss} />
      <Problems title="Copies count once" problems={copies} onDismiss={source.dismissCopies} isCalm />
      {ids.length > 1 && place.session === undefined && (
        <Problems title="Some costs may be missing" problems={gaps} onDismiss={source.dismissGaps} />
      )}
      {hasLostFiles && (
        <Notice title="Drop your files again" isCalm>
          A browser gives them up at a reload, and this page keeps no copy. You will be back where you were.
        </Notice>
      )}
      {isEmpty ? (
        <Welcome onOpen={open} onDemo={() => go({ demo: "month" })} />
      ) : (
        <OpenFiles source={source} state={state} place={place} go={go} />
      )}
      {isReading && (
        <ReadProgress progress={progress} onStop={wantsDemo && isEmpty ? closeAll : source.stop} />
      )}
      <DropTarget onOpen={open} />
    </Shell>
  );
}
