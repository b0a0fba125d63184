// Makes docs/images/ui.png: a test of the example shop has lost its button, and the right one is being picked.
// Run it after a build, with `npx jiti scripts/ui-picture.ts`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { PNG } from "pngjs";
import { builtFile, PACKAGE_ROOT } from "../base/package.ts";
import { type BrowserSession, openSession } from "../index.ts";

const PICTURE = path.join(PACKAGE_ROOT, "docs/images/ui.png");
const LIVE = 'application "Live page"';
/** The shop's window, and the middle of its button there. */
const SHOP = { width: 1180, height: 680, button: { x: 345, y: 565 } };

function copyProject(folder: string): void {
  const own = (name: string): string => path.join(PACKAGE_ROOT, name);
  fs.cpSync(own("playbooks"), path.join(folder, "playbooks"), { recursive: true });
  fs.symlinkSync(own("examples"), path.join(folder, "examples"));
  fs.mkdirSync(path.join(folder, "node_modules"));
  fs.symlinkSync(PACKAGE_ROOT, path.join(folder, "node_modules/snapref"));
  fs.copyFileSync(own("snapref.config.ts"), path.join(folder, "snapref.config.ts"));
  const browse = path.join(folder, "playbooks/browse.yaml");
  const broken = fs.readFileSync(browse, "utf8").replace("Add to basket", "Add to cart");
  fs.writeFileSync(
    browse,
    broken.replace("steps:", `emulate: { width: ${SHOP.width}, height: ${SHOP.height} }\nsteps:`),
  );
}

async function stage(page: BrowserSession, url: string): Promise<void> {
  await page.navigate(`${url}#test=playbooks/browse.yaml@desktop&project=desktop`);
  await page.click("button /^Run \\d+ shown/");
  await page.assert_visible("progressbar");
  await page.assert_hidden("progressbar");
  await page.click('button "Run and pause"');
  await page.click('button "Pick"');
  const scale = Number(await page.eval("document.querySelector('.tab').style.getPropertyValue('--scale')"));
  await page.hover(LIVE, { position: { x: SHOP.button.x * scale, y: SHOP.button.y * scale } });
  await page.assert_text(".pointed-target", { equals: 'button "Add to basket"' });
}

/** Fewer shades make the file smaller, and hardly show. */
function shrink(file: string): void {
  const png = PNG.sync.read(fs.readFileSync(file));
  png.data.set(png.data.map((value) => Math.round(value / 5) * 5));
  fs.writeFileSync(file, PNG.sync.write(png, { colorType: 2, filterType: 0, deflateStrategy: 0 }));
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "snapref-picture-"));
const cwd = path.join(scratch, "tea-shop");
copyProject(cwd);
const ui = spawn(process.execPath, [builtFile("snapref.js"), "ui", "--no-open"], {
  cwd,
  stdio: ["ignore", "pipe", "inherit"],
});
const page = await openSession({
  emulate: { width: 1360, height: 820 },
  output: scratch,
  timeouts: { step: "3m" },
});
try {
  await stage(page, String(await once(ui.stdout, "data")).trim());
  await page.screenshot({ path: PICTURE, screenshot_mode: "viewport" });
  shrink(PICTURE);
} finally {
  ui.kill("SIGINT");
  await Promise.all([once(ui, "exit"), page.close()]);
  fs.rmSync(scratch, { recursive: true, force: true });
}
