// What other folders may use of packs/.
export { PACK_FIELDS, record, shot } from "./verbs.ts";
