import { useEffect, useState } from "preact/hooks";
import type { Buckets, FileBucket } from "../../../pkg/carrycost.js";

/** Saves a tick. A folder's path ends in `/`, and its tick also holds for files that come later. */
export type OnChoose = (paths: string[], included: boolean) => Promise<void>;

/** Whether each path is ticked, the latest choice last. */
type Ticks = [path: string, included: boolean][];

/** Where no host saves ticks, they last as long as the page. Like saved ones, they hold for a whole project. */
const unsaved = new Map<string | null, Ticks>();

function tickOf(file: FileBucket, ticks: Ticks): boolean {
  const covers = (path: string): boolean =>
    path.endsWith("/") ? file.path.startsWith(path) : file.path === path;
  return ticks.findLast(([path]) => covers(path))?.[1] ?? file.included;
}

export interface Ticking {
  isIncluded: (file: FileBucket) => boolean;
  /** Shows the tick at once, and takes it back if saving it fails. */
  tick: (paths: string[], included: boolean) => Promise<void>;
}

export function useTicks({ project, files }: Buckets, onChoose: OnChoose | undefined): Ticking {
  const [ticks, setTicks] = useState<Ticks>(() => (onChoose ? [] : (unsaved.get(project) ?? [])));

  // Ticks that the report has caught up with must not outlive a later change made elsewhere.
  useEffect(() => {
    const areSaved = ticks.length > 0 && files.every((file) => tickOf(file, ticks) === file.included);
    if (onChoose && areSaved) setTicks([]);
  }, [files]);

  const tick = async (paths: string[], included: boolean): Promise<void> => {
    const added: Ticks = paths.map((path) => [path, included]);
    const all = [...ticks.filter(([path]) => !paths.includes(path)), ...added];
    setTicks(all);
    if (!onChoose) unsaved.set(project, all);
    await onChoose?.(paths, included).catch((error: unknown) => {
      setTicks((now) => now.filter((made) => !added.includes(made)));
      throw error;
    });
  };
  return { isIncluded: (file) => tickOf(file, ticks), tick };
}
