// What other folders may use of skills/.
export { jobPosting, skill } from "./verbs.ts";
