import type { Embedded } from "../sources/embedded.ts";
import { FilesPage } from "./FilesPage.tsx";
import { LivePage } from "./LivePage.tsx";
import { OneSession } from "./OneSession.tsx";
import { SavedOverview } from "./SavedOverview.tsx";
import { Shell } from "./Shell.tsx";

export function App({ embedded }: { embedded: Embedded }) {
  switch (embedded.mode) {
    case "files":
      return <FilesPage />;
    case "live":
      return <LivePage />;
    case "report":
    case "overview":
      return (
        <Shell tools={<span class="page-badge">Saved report</span>}>
          {embedded.mode === "report" ? (
            embedded.sessions.map((session) => <OneSession key={session.id} session={session} />)
          ) : (
            <SavedOverview overview={embedded.overview} />
          )}
        </Shell>
      );
  }
}
