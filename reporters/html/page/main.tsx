import { render } from "preact";
import { App } from "./app.tsx";
import { data, embeddedRun } from "./embedded.ts";
import { RunContext } from "./parts/run.ts";
import { restoreTheme } from "./parts/theme.tsx";

const root = document.createElement("div");
restoreTheme();
document.getElementById("no-script")?.replaceWith(root);
render(
  <RunContext.Provider value={embeddedRun}>
    <App report={data.report} />
  </RunContext.Provider>,
  root,
);
