import { useLayoutEffect, useState } from "preact/hooks";
import { FilesSource } from "../sources/files.ts";
import { DropTarget } from "./DropTarget.tsx";
import { Notice } from "./Notice.tsx";
import { OpenFiles } from "./OpenFiles.tsx";
import { type Open, Pickers } from "./Pickers.tsx";
import { Problems } from "./Problems.tsx";
import { ReadProgress } from "./ReadProgress.tsx";
import { Shell } from "./Shell.tsx";
import { usePlace } from "./usePlace.ts";
import { useStore } from "./useStore.ts";
import { Welcome } from "./Welcome.tsx";

export function FilesPage() {
  const [source] = useState(() => new FilesSource());
  const state = useStore(source);
  const { ids, problems, gaps, failure, isReading, progress, isDemo } = state;
  const isEmpty = ids.length + state.documents.length === 0;
  const [place, go] = usePlace();

  // The address says whether the demo is open, so that Back leaves it and a reload finds it.
  const wantsDemo = place.demo !== undefined;
  useLayoutEffect(() => {
    if (wantsDemo && isEmpty) source.openDemo();
    else if (!wantsDemo && isDemo) source.leaveDemo();
  }, [wantsDemo, isDemo]);

  // After a reload, the first files return to the place in the address. Later ones must not be hidden by it.
  const open: Open = (listing) => {
    if (!isEmpty || wantsDemo) go({});
    source.open(listing);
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
      {ids.length > 1 && place.session === undefined && (
        <Problems title="Some costs may be missing" problems={gaps} onDismiss={source.dismissGaps} />
      )}
      {isEmpty ? (
        <Welcome onOpen={open} onDemo={() => go({ demo: "month" })} />
      ) : (
        <OpenFiles source={source} state={state} place={place} go={go} />
      )}
      {isReading && <ReadProgress progress={progress} onStop={wantsDemo ? closeAll : source.stop} />}
      <DropTarget onOpen={open} />
    </Shell>
  );
}
