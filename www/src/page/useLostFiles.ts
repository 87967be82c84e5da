import { useLayoutEffect, useState } from "preact/hooks";

/** Only that there were files is kept, and only for this tab. */
const STORAGE_KEY = "carrycost.had-files.v1";

function hadFiles(): boolean {
  try {
    return sessionStorage.getItem(STORAGE_KEY) !== null;
  } catch {
    return false;
  }
}

/** Whether this tab had the user's files open before it was loaded again, and has had none since. */
export function useLostFiles(hasFiles: boolean): boolean {
  const [areLost, setLost] = useState(hadFiles);
  useLayoutEffect(() => {
    if (!hasFiles) return;
    setLost(false);
    try {
      sessionStorage.setItem(STORAGE_KEY, "");
      // A reload runs no clean-up, so only closing the files comes here.
      return () => sessionStorage.removeItem(STORAGE_KEY);
    } catch {
      // Where storage is blocked, a reload shows the plain welcome.
      return;
    }
  }, [hasFiles]);
  return areLost;
}
