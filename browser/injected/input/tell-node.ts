import { type PageReport, REPORT_NAME } from "../../model/page-api.ts";

export function tellNode(news: PageReport): void {
  (Reflect.get(globalThis, REPORT_NAME) as ((json: string) => void) | undefined)?.(JSON.stringify(news));
}
