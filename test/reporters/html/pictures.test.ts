import { expect, test } from "vitest";
import { embedPictures } from "../../../reporters/html/pictures.ts";
import { project } from "../../support/cli.ts";
import { attempt, result, step } from "../results.ts";

const png = (filler) => Buffer.concat([Buffer.from("89504e47", "hex"), Buffer.alloc(96, filler)]);
const traced = (path) => step({ attachments: [{ role: "trace", path }] });

test("a failure's pictures are embedded first, equal ones once, and other files never", () => {
  const folder = project({
    "pass.png": png(1),
    "failure.png": png(2),
    "same.png": png(2),
    "trace.png": png(3),
    "notes.png": "text",
  });
  const tests = [
    result([attempt([traced("pass.png")])]),
    result([
      attempt(["notes.png", "gone.png", "same.png", "trace.png"].map(traced), {
        ok: false,
        failure_screenshot: "failure.png",
      }),
    ]),
  ];
  const { pictures, embedded } = embedPictures({ tests }, folder, 250);
  expect(embedded).toEqual({ "failure.png": 0, "same.png": 0, "trace.png": 1 });
  expect(pictures[1]).toBe(`data:image/png;base64,${png(3).toString("base64")}`);
});
