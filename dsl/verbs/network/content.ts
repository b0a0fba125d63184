// The body of a request or of a mock's answer, with the type that goes with it.
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileError } from "../../../base/index.ts";

export interface Content {
  body?: Buffer;
  headers: Record<string, string>;
}

export function content(
  { json, body, form }: { json?: unknown; body?: string; form?: Record<string, string> },
  textType: string,
): Content {
  const typed = (text: string, type: string): Content => ({
    body: Buffer.from(text),
    headers: { "content-type": type },
  });
  if (json !== undefined) return typed(JSON.stringify(json), "application/json");
  if (form) return typed(new URLSearchParams(form).toString(), "application/x-www-form-urlencoded");
  return body === undefined ? { headers: {} } : typed(body, `${textType}; charset=utf-8`);
}

export async function fileContent(file: string): Promise<Content> {
  const { lookup } = await import("mrmime");
  try {
    return { body: readFileSync(file), headers: { "content-type": lookup(file) ?? "application/octet-stream" } };
  } catch (error) {
    throw fileError("read", file, error);
  }
}

type Part = string | { file: string; name?: string; type?: string };

export async function multipartContent(fields: Record<string, Part[]>): Promise<Content> {
  const form = new FormData();
  for (const [field, parts] of Object.entries(fields)) {
    for (const part of parts) {
      if (typeof part === "string") form.append(field, part);
      else {
        const { body = "", headers } = await fileContent(part.file);
        const type = part.type ?? headers["content-type"];
        form.append(field, new Blob([Buffer.from(body)], { type }), part.name ?? path.basename(part.file));
      }
    }
  }
  const encoded = new Response(form);
  return { body: Buffer.from(await encoded.arrayBuffer()), headers: Object.fromEntries(encoded.headers) };
}
