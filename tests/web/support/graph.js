// Reads a track's graph as a person does: by where things are on the screen.

import assert from 'node:assert/strict';

import { eventually } from './eventually.js';

/** A track with a key for each [time_ms, value or values, other fields]. */
export function track(name, rows, fields = {}) {
  const keys = rows.map(([time_ms, value, rest]) => ({ time_ms, value: [value].flat(), ...rest }));
  return { name, track: { keys, ...fields } };
}

export function near(got, want, tolerance) {
  assert.ok(Math.abs(got - want) <= tolerance, `${got} is not within ${tolerance} of ${want}`);
}

/** The middle of an element, in the page's pixels. */
export function centre(page, selector) {
  return eventually(() => page.evaluate((wanted) => {
    const box = document.querySelector(wanted)?.getBoundingClientRect();
    return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, selector), selector);
}

/** The graph's scales, from where two keys of known [time, value] are drawn. */
export async function calibrate(page, [first, [t0, v0]], [second, [t1, v1]]) {
  const a = await centre(page, `[data-key="${first}"]`);
  const b = await centre(page, `[data-key="${second}"]`);
  const [pxPerMs, pxPerValue] = [(b.x - a.x) / (t1 - t0), (b.y - a.y) / (v1 - v0)];
  const x = (timeMs) => a.x + (timeMs - t0) * pxPerMs;
  return { pxPerMs, pxPerValue, x, y: (value) => a.y + (value - v0) * pxPerValue };
}

/** The vertices of a drawn line, in the page's pixels. */
export function vertices(page, selector = '.graph-curve') {
  return eventually(() => page.evaluate((wanted) => {
    const { x, y } = document.querySelector('.graph')?.getBoundingClientRect() ?? {};
    return document.querySelector(wanted)?.getAttribute('d').slice(1).split('L')
      .map((pair) => pair.split(' ').map(Number))
      .map((point) => ({ x: x + point[0], y: y + point[1] }));
  }, selector), selector);
}

export async function passesThrough(page, { x, y }, selector) {
  return (await vertices(page, selector)).some((at) => Math.hypot(at.x - x, at.y - y) < 1.5);
}

export function frames(page, count = 2) {
  return page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

export function holdClock(server, seek_ms, name = 'main') {
  return server.put([], { clock_operations: [{ name, paused: true, seek_ms }] });
}

export function showsText(page, selector, text) {
  return page.locator(selector).getByText(text, { exact: true }).waitFor();
}
