// Gives the tests the package, loaded as plain ES modules.

import * as phaser from '../node_modules/curvecast/src/adapters/phaser.js';
import * as core from '../node_modules/curvecast/src/entries/browser.js';

globalThis.curvecast = { ...core, ...phaser };
