// An island is painted from its spline, so it takes whatever shape a designer gives it.

import { dice } from './brush.js';

/** @import {Brush} from './brush.js' */
/** @import {Island} from '../../shared/level.js' */

/** @type {Record<string, (brush: Brush, roll: ReturnType<typeof dice>) => void>} */
const SCENERY = {
  tree(brush, roll) {
    const top = -roll(70, 92);
    brush.fill('#46284f', `M-7 2Q-1 -30 -5 ${top}h7Q3 -30 8 2Z`);
    brush.line('#46284f', 3.5, `M0 -30Q16 -40 22 ${top + 10}M0 -40Q-14 -46 -22 ${top + 10}`);
    ['#b84a86', '#e56b9a', '#ff96ab', '#ffc6c2'].forEach((colour, layer) => {
      for (let i = 0; i < 11; i++) {
        const angle = i * 2.4 + layer;
        const out = Math.sqrt(i / 10) * (38 - layer * 5);
        brush.oval(colour, Math.cos(angle) * out - layer * 2,
          top + Math.sin(angle) * out * 0.5 - layer * 7, roll(13, 19) - layer * 3.4);
      }
    });
    brush.line('#46284f', 1, `M27 ${top + 28}v14`);
    brush.glow('#ff9a5c', 27, top + 47, 30);
    brush.oval('#f2553f', 27, top + 47, 7, 6);
    brush.oval('#ffb066', 27, top + 47, 3.5, 6);
    brush.line('#46284f', 1.8, `M24 ${top + 41}h6m0 12h-6`);
  },

  cottage(brush) {
    brush.fill('#6b4070', 'M16 -90h12v34h-12Z');
    brush.fill(brush.fade(-56, 0, ['#c9a0b8', '#fbe3d0']), 'M-38 2V-50L0 -76L38 -50V2Z');
    brush.line('#8a3560', 13, 'M-46 -42Q-16 -56 0 -80Q16 -56 46 -42');
    brush.line('#e0607a', 8, 'M-46 -45Q-16 -59 0 -83Q16 -59 46 -45');
    brush.fill('#5a3560', 'M-26 2V-22a10 10 0 0 1 20 0V2Z');
    brush.glow('#ffc46b', 18, -24, 44);
    brush.fill('#ffd773', 'M9 -15V-26a9 9 0 0 1 18 0V-15Z');
    brush.line('#8a5560', 1.5, 'M18 -35V-15M9 -24h18M7 -14h22');
    brush.oval('#ffd773', 0, -52, 5);
  },

  lighthouse(brush) {
    brush.fill('#fbe9dc', 'M-25 2L-15 -104H15L25 2Z');
    brush.fill('#e0607a', 'M-23 -20L-20.7 -44H20.7L23 -20ZM-18.7 -66L-16.6 -88H16.6L18.7 -66Z');
    brush.fill('#3a2a6a38', 'M-25 2L-15 -104H-5L-9 2Z');
    brush.fill('#5a3560', 'M-5 2V-9a6 6 0 0 1 12 0V2ZM-2 -51v-6a3 3 0 0 1 6 0v6Z');
    brush.glow('#ffc46b', 0, -118, 40);
    brush.fill('#ffd98c', 'M-11 -106v-24h22v24Z');
    brush.line('#46284f', 2, 'M-11 -106v-24M11 -106v-24M0 -144v-8M-20 -105v-9h40v9');
    brush.line('#46284f', 5, 'M-20 -104h40');
    brush.fill('#e0607a', 'M-18 -129Q-6 -135 0 -147Q6 -135 18 -129Z');
  },
};

/**
 * Paints in the level's coordinates.
 * @param {Brush} brush
 * @param {string} name
 * @param {Island} island
 */
export function island(brush, name, { outline, ledge, things }) {
  const roll = dice(name);
  const bottom = Math.max(...outline.map(([, y]) => y));
  const rock = brush.fade(ledge.y, bottom, ['#4a2f66', '#6a3f7c', '#a85a8c']);
  brush.fill(rock, `M${outline.join('L')}Z`);
  // Facets run from each corner of the underside up to the turf.
  outline.slice(2).forEach(([x, y], i) => {
    const topX = x + (ledge.x - x) * 0.25 + roll(-14, 14);
    const topY = ledge.y + ledge.slope * (topX - ledge.x);
    brush.fill(i % 2 ? '#1d124030' : '#ffb0a01c', `M${outline[i + 1]}L${x} ${y}L${topX} ${topY}Z`);
  });

  for (const { kind, x, y } of things) brush.at({ x, y }, () => SCENERY[kind]?.(brush, roll));

  brush.at({ x: ledge.x, y: ledge.y, angle: Math.atan(ledge.slope) }, () => {
    const half = ledge.width / 2 * Math.hypot(1, ledge.slope);
    for (let x = 14 - half; x < half - 10; x += roll(20, 56)) {
      const length = roll(24, 66);
      brush.line('#2f7f7c', 1.5, `M${x} 8v${length}`);
      for (let y = 20; y < length + 8; y += 7) brush.oval('#3f9c8a', x + (y % 2 ? 2 : -2), y, 3, 2);
    }
    for (const [colour, y] of /** @type {const} */ ([['#27636f', 12], ['#45ad8e', 7]])) {
      for (let x = 5 - half; x < half; x += roll(8, 12)) brush.oval(colour, x, y, 8, roll(5, 9));
    }
    brush.line('#8fe0a0', 6, `M${-half} 2H${half}`);
    for (let x = 5 - half; x < half - 4; x += roll(7, 24)) {
      const height = roll(4, 11);
      brush.line('#8fe0a0', 1.4, `M${x} 0l1 ${-height}M${x - 2} 0l-2 ${-height / 2}`);
      if (height > 8.5) brush.oval(height > 10 ? '#ffe6a3' : '#ffc6d8', x + 1, -height, 2.3);
    }
  });
}
