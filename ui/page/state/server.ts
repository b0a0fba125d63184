// What the server has told this page.
import { type ErrorData, SnaprefError } from "../../../base/index.ts";
import type { LiveState } from "../../../runner/index.ts";
import type { Activity, CommandName, Details, Standing, Suite } from "../../protocol.ts";
import { type Arguments, Connection, type News } from "./connection.ts";
import { Observable, useValue } from "./observable.ts";

export type Standings = ReadonlyMap<string, Standing>;

export const connection = new Connection();

export const server = {
  suite: new Observable<Suite | undefined>(undefined),
  standings: new Observable<Standings>(new Map()),
  activity: new Observable<Activity>({ watching: false, errors: [], warnings: [] }),
  /** These three are of the test that is shown. */
  details: new Observable<Details | undefined>(undefined),
  live: new Observable<LiveState | undefined>(undefined),
  picture: new Observable<string | undefined>(undefined),
  /** The files that changed last. */
  changed: new Observable<string[]>([]),
};

/** Why the user's last command was not carried out. */
export const refusal = new Observable<ErrorData | undefined>(undefined);

let shownId: string | undefined;

function take(news: News): void {
  if (news.type === "suite") server.suite.value = news.suite;
  else if (news.type === "activity") server.activity.value = news.activity;
  else if (news.type === "changed") server.changed.value = news.files;
  else if (news.type === "standings")
    server.standings.value = new Map([...server.standings.value, ...Object.entries(news.standings)]);
  else if (news.type === "details" && news.details.id === shownId) server.details.value = news.details;
  else if (news.type === "picture" && news.id === shownId) server.picture.value = news.jpeg;
  else if (news.type === "live" && news.id === shownId) {
    server.live.value = news.state;
    // The next run must not begin with this one's last picture.
    if (!news.state) server.picture.value = undefined;
  }
}

export function connect(): void {
  connection.open(take);
  connection.state.follow(() => {
    if (connection.state.value !== "open") return;
    server.standings.value = new Map();
    tell("show", { id: shownId });
  });
}

export function show(id: string | undefined): void {
  if (id === shownId) return;
  shownId = id;
  refusal.value = server.details.value = server.live.value = server.picture.value = undefined;
  tell("show", { id });
}

export const useIsConnected = (): boolean => useValue(connection.state) === "open";

/** Shows the reason if the work fails. A lost connection has a notice of its own. */
export function attempt(work: Promise<unknown>): void {
  work.catch((thrown: unknown) => {
    if (connection.state.value === "open") refusal.value = SnaprefError.from(thrown).toData();
  });
}

/** A command whose answer does not matter, unless it is a refusal. */
export function tell<Name extends CommandName>(command: Name, ...request: Arguments<Name>): void {
  attempt(connection.ask(command, ...request));
}
