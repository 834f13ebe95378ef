// The evening sky, and the layers that drift past behind the level.

import { dice } from './brush.js';

/** @import {Brush} from './brush.js' */

/** 960 by 540. @param {Brush} brush */
export function sky(brush) {
  const colours = ['#1d1b4b', '#37307a', '#71489a', '#c9679a', '#ff9d8a', '#ffd9a0'];
  brush.fill(brush.fade(0, 520, colours), 'M0 0H960V540H0Z');
  const roll = dice('stars');
  for (let i = 0; i < 130; i++) {
    const y = roll(0, 270);
    const brightness = roll(0.3, 1) * (1 - y / 270);
    brush.oval(`rgb(255 240 230 / ${brightness})`, roll(0, 960), y, roll(0.5, 1.3));
  }
  brush.glow('#ffd9a0', 290, 416, 330);
  brush.oval(brush.fade(340, 480, ['#fff6d8', '#ffd39a']), 290, 416, 76);
  brush.glow('#b9a8ff', 130, 150, 44);
  brush.fill('#fff1e0', 'M134 134a16 16 0 1 0 17 21a13.5 13.5 0 0 1 -17 -21');
  for (const [x, y, length] of [[90, 262, 190], [150, 274, 200], [650, 300, 210], [760, 288, 150],
    [180, 378, 110], [310, 396, 130]]) {
    brush.line('#ffb9a838', 7, `M${x} ${y}h${length}`);
  }
}

/** Islands in the haze, 1200 by 200. @param {Brush} brush */
export function farIslands(brush) {
  const roll = dice('far');
  for (const [x, y, scale] of [[120, 56, 0.4], [470, 70, 0.3], [650, 96, 0.5], [790, 142, 0.3],
    [990, 70, 0.6]]) {
    brush.at({ x, y, scale }, () => {
      let path = 'M-76 0Q0 -12 76 0L60 20L34 30L8 70L-18 36L-52 24Z';
      for (let treeX = -44; treeX < 56; treeX += roll(26, 50)) {
        const radius = roll(11, 19);
        path += `M${treeX - 2} 0v-16a${radius} ${radius} 0 1 1 4 0V0Z`;
      }
      brush.fill(brush.fade(-50, 80, ['#8a4c9a70', '#8a4c9a60', '#b85c9a10']), path);
    });
  }
}

/**
 * A bank of cloud, 1600 by 170.
 * @param {Brush} brush
 * @param {string[]} colours From its top to its bottom.
 */
export function clouds(brush, colours) {
  const roll = dice(colours[0]);
  let path = 'M-20 170V60';
  for (let x = -20; x < 1600;) {
    const width = roll(36, 120);
    x += width;
    const y = 52 + 16 * Math.sin(x / 95) + roll(-6, 6);
    path += `A${width * 0.62} ${width * 0.5} 0 0 1 ${x} ${y}`;
  }
  brush.fill(brush.fade(10, 150, colours), `${path}V170Z`);
}
