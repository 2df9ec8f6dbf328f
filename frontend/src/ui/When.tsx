import { useReducer } from "react";
import { useEvery } from "../watching";

const DAY = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const DISTANCE = new Intl.RelativeTimeFormat("en");
const MINUTE = 60_000;
const UNITS = [
  ["day", 24 * 60 * MINUTE],
  ["hour", 60 * MINUTE],
  ["minute", MINUTE],
] as const;
const MONTH = 30 * 24 * 60 * MINUTE;

/** Such as `5 minutes ago` or `in 7 days`, and the date from a month away. */
export function distanceTo(moment: Date, now: number): string {
  const away = moment.getTime() - now;
  if (Math.abs(away) > MONTH) return DAY.format(moment);
  const [unit, length] = UNITS.find(([, each]) => Math.abs(away) >= each) ?? [];
  return unit && length ? DISTANCE.format(Math.round(away / length), unit) : "just now";
}

/** A moment by its distance from now, which it keeps up with. */
export function Ago({ date }: { date: string }) {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEvery(30, tick);
  return <Time date={date} spell={(moment) => distanceTo(moment, Date.now())} />;
}

export function When({ date }: { date: string }) {
  return <Time date={date} spell={DAY.format} />;
}

function Time({ date, spell }: { date: string; spell: (moment: Date) => string }) {
  const moment = new Date(date);
  if (Number.isNaN(moment.getTime())) return null;
  return (
    <time dateTime={date} title={moment.toLocaleString()}>
      {spell(moment)}
    </time>
  );
}
