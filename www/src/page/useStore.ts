import { useLayoutEffect, useState } from "preact/hooks";
import type { Store } from "../sources/store.ts";

/** The store's present state. The component is drawn again when it changes. */
export function useStore<State>(store: Store<State>): State {
  const [state, setState] = useState(store.state);
  useLayoutEffect(() => store.subscribe(setState), [store]);
  return state;
}
