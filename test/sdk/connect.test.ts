import { execFile } from "node:child_process";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { builtFile } from "../../base/package.ts";
import { serve } from "../support/site.ts";

test("connecting leaves the host's DNS order alone, and uses nothing that Node deprecates", async () => {
  const { origin } = await serve({});
  const program = `import dns from "node:dns";
    import { openBrowser } from "${pathToFileURL(builtFile("index.js")).href}";
    await openBrowser({ connect: "${origin.replace("http", "ws")}/browser" }).catch(({ message }) => console.log(message));
    console.log(dns.getDefaultResultOrder());`;
  const flags = ["--pending-deprecation", "--input-type=module", "--eval", program];
  expect(await promisify(execFile)(process.execPath, flags)).toEqual({
    stdout: expect.stringMatching(/Unexpected server response: 404\nverbatim\n$/),
    stderr: "",
  });
});
