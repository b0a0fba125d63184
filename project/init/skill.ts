/** The instructions that a coding agent loads when it is asked for a browser test. */
export const SKILL = `---
name: snapref
description: Write, run and mend this project's browser tests with the snapref MCP tools. Use when asked for an end-to-end test, or when a playbook fails.
---

# Browser tests with snapref

A test is a playbook: a YAML file of steps. \`test_list\` shows the ones that exist. Read one first, and follow its style.

## Explore

1. \`browser_close\`, then \`browser_open\`, with a \`login\` if the test starts signed in.
2. \`browser_navigate\` to a path such as \`/\`. The project's server is started for you.
3. \`browser_snapshot\`, then act by ref. Each reply says what changed.
4. Check the result with \`browser_act\`, such as \`{"assert_text": "status", "equals": "Saved"}\`. Assert something that
   would be false if the feature were broken. Put \`\${unique}\` in the names of things that the test creates.

## Save

\`test_save\` writes what you did to a new file. Give it a name that says what it proves, and leave out your detours;
\`browser_export\` with \`numbered: true\` numbers the steps. Read the file. Replace any target that goes by position.

## Run

\`test_run\` with the file's path. A test is finished when it has passed twice from its start. After a change to the
application's code, pass \`restart: true\`.

## Mend

- Read the failure. \`test_trace\` shows the page, the console and the requests at any step.
- If a control was renamed or moved, \`test_fix\` proposes the new target. It replays the test, with its effects.
- Otherwise run with \`pause_on_failure: true\`, look at the paused session with the \`browser_\` tools, edit the playbook,
  and call \`test_resume\`.
- If the application is wrong, say so and leave the test red. Never weaken an assertion or add a sleep to make it pass.
`;
