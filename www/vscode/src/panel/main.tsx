import wasm from "bundled:wasm";
import { render } from "preact";
import init from "../../../../pkg/carrycost.js";
import { App } from "./App.tsx";
import { Editor } from "./editor.ts";
import "../../../src/styles/index.css";
import "./theme.css";
import "./panel.css";

const root = document.querySelector("main") as HTMLElement;

init({ module_or_path: wasm }).then(
  () => render(<App editor={new Editor()} isNarrow={root.classList.contains("panel")} />, root),
  (error: unknown) => render(<p class="failure">The panel could not start: {String(error)}</p>, root),
);
