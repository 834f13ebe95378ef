// Times for people to read and type.

/**
 * A clock's reading as 1:05.250, with hours once there are any.
 * @param {number} timeMs
 * @param {number} [decimals] Of a second, up to 3.
 */
export function formatReading(timeMs, decimals = 3) {
  const wholeMs = Math.round(Math.abs(timeMs));
  const seconds = Math.floor(wholeMs / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  /** @type {(value: number, width?: number) => string} */
  const pad = (value, width = 2) => String(value).padStart(width, '0');
  const sign = timeMs < 0 && wholeMs > 0 ? '-' : '';
  const head = hours > 0 ? `${hours}:${pad(minutes % 60)}` : minutes;
  const fraction = decimals > 0 ? `.${pad(wholeMs % 1000, 3).slice(0, decimals)}` : '';
  return `${sign}${head}:${pad(seconds % 60)}${fraction}`;
}

/**
 * Reads seconds, M:SS or H:MM:SS, each with any decimals.
 * @param {string} text
 * @returns {number | undefined} Milliseconds.
 */
export function parseReading(text) {
  const match = /^(-?)((?:\d+:){0,2}(?:\d+\.?\d*|\.\d+))$/.exec(text.trim());
  if (!match) return undefined;
  const seconds = match[2].split(':').reduce((sum, part) => 60 * sum + Number(part), 0);
  return ((match[1] ? -1 : 1) * Math.round(seconds * 1e6)) / 1000;
}

/**
 * A server time in local time, with its date unless that is today's.
 * @param {number} serverMs
 */
export function formatInstant(serverMs) {
  const date = new Date(serverMs);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined,
    today ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' });
}
