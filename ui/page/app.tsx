import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Address, hrefOf, RunContext, useAddress, useShortcuts } from "../../reporters/html/page/index.ts";
import type { ListedTest, Suite } from "../protocol.ts";
import { Help } from "./shell/help.tsx";
import { NewPlaybook } from "./shell/new-playbook.tsx";
import { Notices, Refusal, Stopped } from "./shell/notices.tsx";
import { Overview } from "./shell/overview.tsx";
import { TopBar } from "./shell/top-bar.tsx";
import { useValue } from "./state/observable.ts";
import { runAt } from "./state/run-files.ts";
import { server, show, useIsConnected } from "./state/server.ts";
import { findTests, withStatus } from "./suite/filter.ts";
import { inTreeOrder } from "./suite/nodes.ts";
import { Sidebar } from "./suite/sidebar.tsx";
import { TestPage } from "./test/test-page.tsx";

const opening = (id: string | undefined): Address => ({ test: id, attempt: "", step: "", view: "" });

/** An edit can change a file's ids: a test is renamed, or the file is invalid and counts as one. The page stays with it. */
function testNear(id: string, { tests }: Suite): ListedTest | undefined {
  const isInFile = ({ file }: ListedTest): boolean => id.startsWith(file) && /^($|::|#|@)/.test(id.slice(file.length));
  return tests.find((test) => test.id === id) ?? tests.find(isInFile);
}

function Workspace({ suite }: { suite: Suite }): VNode {
  const [address, change] = useAddress();
  const [standings, files] = [useValue(server.standings), useValue(server.details)?.files];
  const isConnected = useIsConnected();
  const [hasSidebar, setSidebar] = useState(true);
  const [modal, setModal] = useState<"new" | "help">();
  const { q, tag, project, status } = address;
  const found = useMemo(() => findTests(suite.tests, address), [suite, q, tag, project]);
  const shown = useMemo(() => withStatus(found, status, standings), [found, status, status && standings]);
  const run = useMemo(() => runAt(suite.root, files), [suite.root, files]);
  const test = address.test ? testNear(address.test, suite) : undefined;
  useLayoutEffect(() => show(test?.id), [test?.id]);

  function choose(next?: Pick<ListedTest, "id">): void {
    if (next?.id !== address.test) change(opening(next?.id));
  }
  const step = (by: number) => () => {
    const ordered = inTreeOrder(shown);
    const next = ordered[ordered.findIndex(({ id }) => id === test?.id) + by];
    if (next) choose(next);
  };
  useShortcuts({ j: step(1), k: step(-1) });
  const [onNew, onClose] = [() => setModal("new"), () => setModal(undefined)];
  return (
    <RunContext.Provider value={run}>
      <div class={isConnected ? "workspace" : "workspace offline"}>
        <TopBar
          suite={suite}
          shown={shown}
          chosen={test?.id}
          hasSidebar={hasSidebar}
          onSidebar={() => setSidebar(!hasSidebar)}
          onChoose={choose}
          onNew={onNew}
          onHelp={() => setModal("help")}
        />
        <Stopped />
        <div class="columns">
          <Sidebar
            suite={suite}
            found={found}
            shown={shown}
            chosen={test?.id}
            address={address}
            hidden={!hasSidebar}
            onChange={change}
            onChoose={choose}
          />
          <div class="content">
            <Notices problem={suite.problem} />
            {test ? (
              <TestPage key={test.file} suite={suite} test={test} address={address} onChange={change} />
            ) : (
              <Overview
                suite={suite}
                missing={address.test}
                linkTo={({ id }) => hrefOf({ ...address, ...opening(id) })}
                onNew={onNew}
              />
            )}
          </div>
        </div>
      </div>
      <Refusal />
      {modal === "help" && <Help onClose={onClose} />}
      {modal === "new" && (
        <NewPlaybook
          suite={suite}
          onClose={onClose}
          onMade={(id) => {
            onClose();
            choose({ id });
          }}
        />
      )}
    </RunContext.Provider>
  );
}

export function App(): VNode {
  const suite = useValue(server.suite);
  if (suite) return <Workspace suite={suite} />;
  return (
    <main class="workspace">
      <Stopped />
    </main>
  );
}
