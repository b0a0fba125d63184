import { render } from "preact";
import { restoreTheme } from "../../reporters/html/page/index.ts";
import { App } from "./app.tsx";
import { keepDraftsCurrent } from "./state/drafts.ts";
import { connect } from "./state/server.ts";

restoreTheme();
connect();
keepDraftsCurrent();
render(<App />, document.body);
