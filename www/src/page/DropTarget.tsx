import { useLayoutEffect, useState } from "preact/hooks";
import { droppedEntries } from "../sources/entries.ts";
import type { Open } from "./Pickers.tsx";

/** Makes the whole window take dropped files, and says so while they hover. */
export function DropTarget({ onOpen }: { onOpen: Open }) {
  // Each element that the pointer crosses raises its own enter and leave.
  const [depth, setDepth] = useState(0);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (type: `drag${"enter" | "leave" | "over"}` | "drop", act?: (files: DataTransfer) => void) => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act?.(event.dataTransfer);
      };
      window.addEventListener(type, listener, { signal: listening.signal });
    };
    on("dragenter", () => setDepth((depth) => depth + 1));
    on("dragleave", () => setDepth((depth) => Math.max(0, depth - 1)));
    on("dragover");
    on("drop", (files) => {
      setDepth(0);
      onOpen(droppedEntries(files));
    });
    return () => listening.abort();
  }, [onOpen]);
  return depth > 0 ? <div class="page-drop-overlay">Drop to open</div> : null;
}
