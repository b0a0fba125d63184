import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect } from "vitest";
import { PACKAGE_ROOT } from "../../base/package.ts";
import { readJson } from "./cli.ts";

const isValid = new Ajv2020().compile(readJson(PACKAGE_ROOT, "schemas/telemetry-v2.schema.json"));

/** Every telemetry line in a home, oldest first, each checked against the schema. */
export function readEvents(home: string) {
  const names = fs.readdirSync(home).sort();
  const archives = names.filter((name) => /^events\.jsonl\.\d{8}T\d{6}\.\d{3}Z\.gz$/.test(name));
  const texts = archives.map((name) => gunzipSync(fs.readFileSync(path.join(home, name))).toString());
  if (names.includes("events.jsonl")) texts.push(fs.readFileSync(path.join(home, "events.jsonl"), "utf8"));
  const events = texts
    .join("")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  expect(events.filter((event) => !isValid(event))).toEqual([]);
  return events;
}
