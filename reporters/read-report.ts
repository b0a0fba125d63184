import fs from "node:fs";
import path from "node:path";
import { decodeText, fileError, messageOf, shownPath, SnaprefError } from "../base/index.ts";
import { type Report, REPORT_FORMAT, REPORT_VERSION } from "./events.ts";
import { REPORT_FILE } from "./json.ts";

/** Reads a report.json, or the one in an output folder, and checks it against its schema. */
export async function readReport(fileOrFolder: string): Promise<Report> {
  let file = path.resolve(fileOrFolder);
  const refuse = (reason: string, hint = "use the report.json that snapref run wrote"): SnaprefError =>
    new SnaprefError("usage", `${shownPath(process.cwd(), file)} ${reason}`, { hint });
  let text: string;
  try {
    if (fs.statSync(file).isDirectory()) file = path.join(file, REPORT_FILE);
    text = decodeText(fs.readFileSync(file));
  } catch (error) {
    throw fileError("read the report", shownPath(process.cwd(), file), error);
  }
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw refuse(`is not valid JSON: ${messageOf(error)}`);
  }
  if (!(data instanceof Object && "format" in data && data.format === REPORT_FORMAT)) {
    throw refuse("is not a snapref report");
  }
  if ("version" in data && typeof data.version === "number" && data.version > REPORT_VERSION) {
    throw refuse(`has version ${data.version}, and this snapref reads up to ${REPORT_VERSION}`, "upgrade snapref");
  }
  const [{ Ajv2020 }, { default: schema }] = await Promise.all([
    import("ajv/dist/2020.js"),
    import("../schemas/report.schema.json", { with: { type: "json" } }),
  ]);
  const isReport = new Ajv2020({ validateSchema: false, code: { optimize: false } }).compile<Report>(schema);
  if (isReport(data)) return data;
  const [fault] = isReport.errors ?? [];
  throw refuse(`is damaged: ${fault?.instancePath || "the report"} ${fault?.message}`);
}
