// Asks a real `snapref mcp` for the same things under two sets of grants, and prints what it answers.
import { once } from "node:events";
import http from "node:http";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const snapref = fileURLToPath(new URL("../../dist/snapref.js", import.meta.url));

async function serve(html) {
  const server = http.createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const elsewhere = await serve("<h1>Elsewhere</h1>");
const shop = await serve(`<button>Pay</button> <a href="${elsewhere}">Leave</a>`);
const calls = [
  { name: "browser_navigate", arguments: { url: shop } },
  { name: "browser_click", arguments: { target: 'button "Pay"' } },
  { name: "browser_screenshot", arguments: { path: "shop.png" } },
  { name: "browser_click", arguments: { target: 'link "Leave"' } },
];

for (const flags of [[], ["--allow-drive", "--allow-origins", shop]]) {
  console.log(["snapref mcp", ...flags].join(" "));
  const client = new Client({ name: "example", version: "1" });
  // The server's audit lines go to this process's stderr.
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [snapref, "mcp", ...flags], env: process.env }),
  );
  for (const call of calls) {
    const { content } = await client.callTool(call);
    console.log(`  ${call.name}: ${content[0].text.split("\n")[0]}`);
  }
  await client.close();
}
