const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** NaN if it is no real time. One with no zone is UTC, so that a playbook means the same on every machine. */
export function parseTime(text: string): number {
  const [, day = "", time = "00:00", zone = "Z"] = ISO_TIME.exec(text.trim()) ?? [];
  // Date.parse would turn 30 February into a day in March.
  const dayExists = !Number.isNaN(Date.parse(day)) && new Date(day).toISOString().startsWith(day);
  return dayExists ? Date.parse(`${day}T${time}${zone.toUpperCase().replace(/(\d\d)(\d\d)/, "$1:$2")}`) : Number.NaN;
}
