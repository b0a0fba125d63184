import type { Application } from "../../project/index.ts";
import type { OutputFolder } from "../../reporters/index.ts";
import { convertCoverage } from "./convert.ts";
import { type CoverageJob, coverageJob, rawFolder } from "./raw.ts";
import { writeCoverage } from "./report.ts";
import { placesOf } from "./sources.ts";

/** One run's coverage: what its jobs are told, and the reports at its end, which return their warnings. */
export function measureCoverage(
  application: Application,
  output: OutputFolder,
): { job: CoverageJob; report(): Promise<string[]> } {
  const { project, baseUrl, servers } = application;
  const folder = output.claimFolder("coverage");
  const raw = rawFolder(folder);
  return {
    job: coverageJob(raw, baseUrl, true),
    async report() {
      const options = typeof project.coverage === "object" ? project.coverage : {};
      const { files, warnings } = await convertCoverage(raw, placesOf(project, servers), options);
      await writeCoverage(files, folder, project);
      return files.length > 0 ? warnings : [...warnings, "coverage found no script file of the application"];
    },
  };
}
