import { svg } from '../dom.js';

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  spline: 'M2 13C11 14 5 2 14 3',
  route: 'M1.5 12.5H14.5M2 12.5C8 12.5 6 4.5 14 4.5M11.5 2L14 4.5L11.5 7',
  mover: 'M1.5 13C4 13 5 11.5 6.5 9.5M13 6A3 3 0 1 1 7 6A3 3 0 1 1 13 6',
  track: 'M2 2V14H14M5 11L8 5L11 9L14 4',
  frame_track: 'M2 4H14V12H2ZM6 4V12M10 4V12',
  camera_rig: 'M2 4.5H10V11.5H2ZM10 7L14 5V11L10 9',
  dolly: 'M3 2.5H9.5V8.5H3ZM9.5 4.5L13 3V8L9.5 6.5M6 8.5V12.5M1.5 13.5Q8 11 14.5 13.5',
  sequence: 'M2 2.5H9V5.5H2ZM5 10.5H11V13.5H5ZM8 8H14',
  clock: 'M14 8A6 6 0 1 1 2 8A6 6 0 1 1 14 8M8 5V8L10 9.5',
  closed: 'M6 4L10 8L6 12',
  open: 'M4 6L8 10L12 6',
  play: 'M5 3L13 8L5 13Z',
  pause: 'M4 3H6V13H4ZM10 3H12V13H10Z',
  undo: 'M6 3L2.5 6.5L6 10M2.5 6.5H10A3.5 3.5 0 0 1 10 13.5H7',
  redo: 'M10 3L13.5 6.5L10 10M13.5 6.5H6A3.5 3.5 0 0 0 6 13.5H9',
  rewind: 'M3.5 3V13M13 3.5L6.5 8L13 12.5Z',
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  return svg('svg', { class: `icon icon-${name}`, viewBox: '0 0 16 16', 'aria-hidden': 'true' },
    svg('path', { d: PATHS[name] }));
}
