// A schedule's times are shown on the clock of its own zone.

import { count } from "../kit";

export const seconds = (iso: string) => Date.parse(iso) / 1000;

export function inZone(time: number, timeZone: string) {
  const date = new Date(time * 1000);
  return date.toLocaleString(undefined, {
    timeZone,
    weekday: "short",
    year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

/** Never "tomorrow", which a length of time cannot tell. */
export function soon(time: number) {
  const minutes = Math.round((time - Date.now() / 1000) / 60);
  if (minutes < 1) return "in a moment";
  if (minutes < 90) return `in ${count(minutes, "minute")}`;
  const hours = Math.round(minutes / 60);
  return `in ${hours < 48 ? count(hours, "hour") : count(Math.round(hours / 24), "day")}`;
}

export const zoneWords = (zone: string) => zone.replaceAll("_", " ");
