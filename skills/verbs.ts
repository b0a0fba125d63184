import { defineVerb, OPTIONAL_URL } from "../dsl/index.ts";

const WAIT = {
  kind: "duration",
  description: "How long a late page may take to show its data. By default 10s.",
} as const;
const TIMEOUT_MS = 60_000;

export const skill = defineVerb({
  name: "skill",
  summary: "Extract a page's fields with the skill for its host.",
  notes: "The value is `{domain, url, fields}`. See [Skills](skills.md).",
  fields: {
    url: OPTIONAL_URL,
    name: { type: "string", description: "The skill to use, whatever the host." },
    wait_for: WAIT,
  },
  effect: "code",
  timeoutMs: TIMEOUT_MS,
  examples: ["- verb: skill\n  name: page\n  pick: fields.headings.0.text\n  equals: Verbs"],
  async run(fields, context) {
    const { runSkill } = await import("./run.ts");
    return runSkill(fields, context);
  },
});

export const jobPosting = defineVerb({
  name: "job_posting",
  summary: "Extract the job posting on a page.",
  notes:
    "The value is `{provider, title, company, location, url, apply_url, description, text}`. See [Skills](skills.md#job-postings).",
  fields: { url: OPTIONAL_URL, wait_for: WAIT },
  effect: "code",
  timeoutMs: TIMEOUT_MS,
  examples: ["- job_posting: job.html\n  pick: title\n  equals: Tea taster"],
  async run(fields, context) {
    const { runSkill } = await import("./run.ts");
    return (await runSkill({ ...fields, name: "job-posting" }, context)).fields;
  },
});
