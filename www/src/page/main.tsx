import { render } from "preact";
import init from "../../../pkg/carrycost.js";
import { Simulator } from "../components/Hindsight.tsx";
import { compiledCore } from "../sources/core.ts";
import { readEmbedded } from "../sources/embedded.ts";
import { simulateInWorker } from "../sources/simulator.ts";
import { messageOf } from "../sources/types.ts";
import { App } from "./App.tsx";
import { Placeholder } from "./Notice.tsx";
import { Shell } from "./Shell.tsx";
import { applyTheme, savedTheme } from "./ThemeSwitch.tsx";
import "../styles/index.css";
import "./page.css";

const root = document.getElementById("viewer") as HTMLElement;

async function start(): Promise<void> {
  applyTheme(savedTheme());
  await init({ module_or_path: compiledCore });
  render(
    <Simulator.Provider value={simulateInWorker}>
      <App embedded={readEmbedded()} />
    </Simulator.Provider>,
    root,
  );
}

start().catch((error: unknown) =>
  render(
    <Shell>
      <Placeholder title="The viewer could not start">{messageOf(error)}</Placeholder>
    </Shell>,
    root,
  ),
);
