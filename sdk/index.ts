// What other folders may use of sdk/.
export { openBrowser, openSession, type SharedBrowser } from "./open.ts";
export { demoRefIntegrity } from "./ref-integrity.ts";
export type { BrowserSession, SessionOptions } from "./session.ts";
