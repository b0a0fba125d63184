// A file that is no source of the browser's code may still be read by the application. This looks for signs of that.
import path from "node:path";
import { isInside, listOf } from "../../../base/index.ts";
import type { Project } from "../../../project/index.ts";
import { type CodeFiles, isCode } from "../code/files.ts";
import type { Matcher } from "../globs.ts";
import { placesAbove, type Repository } from "../repository.ts";
import { UNIT_TEST } from "./server-use.ts";

const { posix } = path;

export const MARKDOWN: RegExp = /\.(md|markdown)$/i;
/** Markdown whose name is worked out: `posts/*.md`, `${slug}.md`, `slug + ".md"`, `*.{md,txt}` or `/\.md$/`. */
const ANY_MARKDOWN = /([*}"'`\\]\.[({]?|\*\.\{[\w,]*,)(md|markdown)(x\?)?["'`?$,|)}](?!:)/;
const LINTER_CONFIG = /(^|\/)\.?(eslint|prettier|lint-?staged|markdownlint|remark)[^/]*$/;
/** Frameworks serve what is in these as it is. */
const PUBLISHED = /(^|\/)(public|static|wwwroot)\//;
/** Folders whose name says that they are for tests. */
const FOR_TESTS = /(^|\/)(_[^/]*|(playbooks|tests?|specs?|e2e|fixtures?|mocks?|test-?data|fragments)\/)|\.(har|star)$/;
const OTHER_PROGRAM = /\.(html?|py|rb|php|go|java|cs|rs|sh)$/;
const QUOTES = ['"', "'", "`"];

export interface KnownFiles {
  project: Project;
  repository: Repository;
  code: CodeFiles;
  /** The files and folders that tests read. */
  reads: Set<string>;
  playbooks: Set<string>;
  isIgnored: Matcher;
}

export class OtherUse {
  readonly #known: KnownFiles;
  readonly #folder: string;
  readonly #playbookFolders: Set<string>;
  #loader: Promise<string | undefined> | undefined;

  constructor(known: KnownFiles) {
    this.#known = known;
    this.#folder = known.repository.nameOf(known.project.folder) || ".";
    this.#playbookFolders = new Set([...known.playbooks].map((name) => posix.dirname(name)));
  }

  /** Why the application may read a file, if there is a sign of that. With `isRead`, a test reads it too. */
  async signOf(name: string, isRead: boolean): Promise<string | undefined> {
    const { project, repository } = this.#known;
    const isForTests = this.#isForTests(name);
    if (this.#isServed(name, isForTests || !isRead) || (isRead && !isForTests && !/\.ya?ml$/.test(name)))
      return "the application may read it";
    if (project.webServer.some((server) => "command" in server && server.command.includes(posix.basename(name))))
      return "a webServer's command names it";
    const loader = MARKDOWN.test(name) && !isRead && (await (this.#loader ??= this.#markdownLoader()));
    if (loader) return `${repository.shown(loader)} may load any Markdown`;
    const [user] = await this.#programsHolding(spellingsOf(name), isRead);
    if (user) return `${repository.shown(user)} names it`;
    // Tools of every kind name the folders that hold playbooks.
    const isData = isRead && !/\.(ya?ml|star)$/.test(name) && !this.#playbookFolders.has(posix.dirname(name));
    const [lister] = isData ? await this.#programsHolding(folderSpellingsOf(name), isRead) : [];
    return lister && `${repository.shown(lister)} names its folder`;
  }

  #isForTests(name: string): boolean {
    return (
      FOR_TESTS.test(posix.relative(this.#folder, name)) ||
      placesAbove(posix.dirname(name)).some((place) => place !== this.#folder && this.#playbookFolders.has(place))
    );
  }

  /** With `onlyApart`, a folder that holds the whole project does not count. */
  #isServed(name: string, onlyApart: boolean): boolean {
    const { project, repository } = this.#known;
    if (PUBLISHED.test(posix.relative(this.#folder, name))) return true;
    return project.webServer
      .flatMap((server) => [...("folder" in server ? [server.folder] : []), ...listOf(server.watch)])
      .map((place) => path.resolve(project.folder, place))
      .filter((place) => !onlyApart || !isInside(place, project.folder))
      .some((place) => isInside(repository.fileOf(repository.nameOf(place)), repository.fileOf(name)));
  }

  async #markdownLoader(): Promise<string | undefined> {
    const programs = await this.#programsHolding([".md", ",md", "{md", "(md", "markdown"], false);
    return programs.find((name) => ANY_MARKDOWN.test(this.#known.code.text(name) ?? ""));
  }

  /** The application's files with one of these texts in it, such as a server that seeds itself from a test's table. */
  async #programsHolding(texts: string[], orManifest: boolean): Promise<string[]> {
    const { repository, isIgnored, reads, playbooks } = this.#known;
    return (await repository.holding(texts)).filter((other) => {
      if (
        isIgnored(other) ||
        reads.has(other) ||
        playbooks.has(other) ||
        UNIT_TEST.test(other) ||
        LINTER_CONFIG.test(other)
      )
        return false;
      return isCode(other) || OTHER_PROGRAM.test(other) || (orManifest && posix.basename(other) === "package.json");
    });
  }
}

/** An import may leave out the extension of code or JSON. */
function spellingsOf(name: string): string[] {
  const { dir, base, name: stem, ext } = posix.parse(name);
  const starts = isCode(name) || ext === ".json" ? [".", posix.basename(dir) || "."] : [];
  const imports = starts.flatMap((start) => [`${start}/${stem}`, ...(isCode(name) ? [`${start}/${stem}.js`] : [])]);
  return [base, ...imports].flatMap((written) => [...QUOTES, "?"].map((end) => written + end));
}

/** As in `fixtures/${name}.json`, `fixtures/*.json` and `join(root, "fixtures")`. */
function folderSpellingsOf(name: string): string[] {
  const folder = posix.basename(posix.dirname(name));
  const whole = QUOTES.flatMap((quote) => [`${quote}${folder}${quote}`, `/${folder}${quote}`, `${folder}/${quote}`]);
  return [...whole, ...["$", "*", "{", "#{", "%"].map((start) => `${folder}/${start}`)];
}
