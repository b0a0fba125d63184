// Part of the build: compiles the validator of every built-in schema, so that no run pays for loading ajv.
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { writeWhole } from "../base/files/files.ts";
import { builtFile } from "../base/package.ts";
import { PLAYBOOK_SCHEMA } from "../dsl/playbook/keys.ts";
import { validationSchema } from "../dsl/schema/json-schema.ts";
import { AJV_OPTIONS, COMPILED_VALIDATORS } from "../dsl/schema/validators.ts";
import { CONDITION_SCHEMA, fieldsSchema, MATCHERS_SCHEMA, OPTIONS_SCHEMA } from "../dsl/step/step-keys.ts";
import { FLAGS_SCHEMA } from "../project/config/flags.ts";
import { CONFIG_SCHEMA } from "../project/config/validate.ts";
import { BUILT_IN_VERBS } from "../project/verbs.ts";

const fields = [
  FLAGS_SCHEMA,
  CONFIG_SCHEMA,
  PLAYBOOK_SCHEMA,
  OPTIONS_SCHEMA,
  MATCHERS_SCHEMA,
  CONDITION_SCHEMA,
  ...BUILT_IN_VERBS.map(fieldsSchema),
];
const texts = [...new Set(fields.map((field) => JSON.stringify(validationSchema(field))))];
const ajv = new Ajv({ ...AJV_OPTIONS, code: { source: true } });
for (const [index, text] of texts.entries()) ajv.addSchema(JSON.parse(text), `schema${index}`);
const exported = Object.fromEntries(texts.map((text, index) => [text, `schema${index}`]));
writeWhole(builtFile(COMPILED_VALIDATORS), standalone(ajv, exported));
