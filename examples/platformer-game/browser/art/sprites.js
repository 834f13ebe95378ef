// The cells of the sprite sheets. The level's frame tracks say which cell shows when.

/** @import {Brush} from './brush.js' */

/** A hero's cells: 0 to 2 stand, 3 to 8 run, and these two. */
export const RISING = 9;
export const FALLING = 10;

const HEROES = [
  { fur: '#ff8a47', dark: '#8a3b3b', pale: '#fff1e0', ear: '#8a3b3b', scarf: '#35c9c0' },
  { fur: '#f4f0ff', dark: '#9d8fd0', pale: '#ffffff', ear: '#ffb3c8', scarf: '#ff5d84' },
];

/**
 * The fox or the rabbit, facing right with its feet at the origin.
 * @param {Brush} brush
 * @param {number} seat
 * @param {number} cell
 */
export function hero(brush, seat, cell) {
  const { fur, dark, pale, ear, scarf } = HEROES[seat];
  const runs = cell >= 3 && cell < RISING;
  const phase = (cell - 3) / 6 * 2 * Math.PI;
  const stride = runs ? 7 * Math.cos(phase) : cell < RISING ? 3.5 : cell === RISING ? -6 : 6;
  const bob = runs ? -2.5 * Math.abs(Math.sin(phase)) : cell === 1 || cell === 2 ? 1 : 0;
  const wind = cell < 3 ? bob / 8 - 0.6 : runs ? Math.sin(phase) / 5 : cell === RISING ? -0.8 : 0.6;

  brush.line(dark, 4.5, `M-1 -9L${-stride} -2h1.5`);
  brush.at({ y: bob, angle: runs ? 0.12 : 0 }, () => {
    if (seat === 1) brush.oval(pale, -9, -10, 4.5);
    else {
      brush.at({ x: -5, y: -10, angle: 0.3 + wind / 3 }, () => {
        brush.fill(fur, 'M0 0Q-10 -12 -21 -3Q-10 9 0 0');
        brush.fill(pale, 'M-14 -6Q-18 -6 -21 -3Q-18 1 -13 2.4L-15 -1.5Z');
      });
    }
    brush.line(fur, 4.5, `M1 -9L${stride} ${-2 - bob}h1.5`);
    brush.oval(fur, 0, -13, 8, 8.5);
    brush.oval(pale, 3, -12, 4, 5.5);
    brush.at({ x: -5, y: -19, angle: wind }, () => brush.line(scarf, 4, 'M0 0q-5 -3 -11 0'));
    for (const x of [-4, 5]) {
      brush.at({ x, y: -33, angle: x / 24 - (runs ? 0.35 : 0) }, () => {
        brush.fill(fur, seat ? 'M-2.5 2C-8 -22 8 -22 2.5 2' : 'M-5.5 3L0 -12L5.5 3');
        brush.fill(ear, seat ? 'M0 0C-4 -16 4 -16 0 0' : 'M-2.4 0L0 -7.5L2.4 0');
      });
    }
    brush.line(scarf, 5, 'M-6 -19q6 3 12 0');
    brush.oval(fur, 1, -28, 11.5, 9.5);
    brush.fill(pale, 'M-5 -21Q0 -29 7 -26Q12 -28 14.5 -26Q10 -15 -5 -21');
    for (const x of [2.5, 9]) brush.oval('#2b1b45', x, -29, 1.5, cell === 2 ? 0.4 : 2.2);
    brush.oval(seat ? '#ff7d9c' : '#2b1b45', 13, -25.5, 1.6, 1.3);
    brush.oval('#ff7d9c66', -1.5, -25, 2.3, 1.5);
  });
}

/**
 * A flying deck, with the middle of its top at the origin. It has four cells.
 * @param {Brush} brush
 * @param {number} width
 * @param {string} trim A colour.
 * @param {number} cell
 */
export function platform(brush, width, trim, cell) {
  const half = width / 2;
  for (const x of [22 - half, half - 22]) {
    brush.line('#46284f', 2.5, `M${x} 10v17`);
    brush.oval('#fff1e030', x, 27, 15, 3);
    brush.oval('#fff1e0', x, 27, [14, 10, 3, 10][cell], 1.7);
    brush.oval('#f2b35e', x, 27, 2.6);
  }
  brush.fill('#63375f', `M${3 - half} 5Q${7 - half} 19 ${22 - half} 19H${half - 22}
    Q${half - 7} 19 ${half - 3} 5Z`);
  brush.line(trim, 3, `M${11 - half} 12H${half - 11}`);
  brush.line('#c9784f', 7, `M${3 - half} 4H${half - 3}`);
  brush.line('#ffcf8f', 3, `M${2 - half} 1.5H${half - 2}`);
  for (let x = 14 - half; x < half - 6; x += 13) brush.line('#8a4a48', 1, `M${x} 3.5v3.5`);
  brush.glow('#ffc46b', 0, 15, 28);
  brush.oval('#46284f', 0, 14, 6);
  brush.oval('#ffe6a3', 0, 14, 4.2);
}

/** It has four cells. @type {(brush: Brush, cell: number) => void} */
export function firefly(brush, cell) {
  brush.glow('#ffe27a', 0, 1, 27 + cell);
  for (const side of [-1, 1]) {
    const angle = side * (0.6 + cell * 0.3);
    brush.at({ y: -3, angle }, () => brush.oval('#ffffffb0', 0, -6, 2.8, 5.5));
  }
  brush.oval('#fff7b8', 0, 1.5, 4.4, 5.2);
  brush.oval('#8a4a48', 0, -4, 2.7, 2.3);
}

/** The switch: up in cell 0, and pressed in cell 1. @type {(b: Brush, cell: number) => void} */
export function button(brush, cell) {
  brush.glow(cell ? '#7dffd8' : '#ff7d9c', 0, -6, 28);
  brush.fill(cell ? '#7dffd8' : '#ff5d84', `M-12 -3a12 ${cell ? 4 : 11} 0 0 1 24 0`);
  brush.line('#46284f', 5, 'M-15 -1.5h30');
}

/** One of the dots along a platform's path. @param {Brush} brush */
export function dot(brush) {
  brush.oval('#63375f50', 0, 0, 2.8);
  brush.oval('#fff1e0d0', 0, 0, 1.6);
}

/** The lighthouse's beams, 900 by 200. @param {Brush} brush */
export function beams(brush) {
  const light = brush.context.createRadialGradient(0, 0, 0, 0, 0, 450);
  light.addColorStop(0, '#fff3b8d0');
  light.addColorStop(1, '#fff3b800');
  brush.fill(light, 'M0 -5L450 -70V70L0 5L-450 70V-70Z');
  brush.glow('#fff3b8', 0, 0, 100);
}
