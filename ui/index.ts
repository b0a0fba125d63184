// What other folders may use of ui/.
export { serveUi } from "./server/serve.ts";
