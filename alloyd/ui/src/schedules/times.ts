// A schedule's times are shown on the clock of its own zone.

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

export const zoneWords = (zone: string) => zone.replaceAll("_", " ");
