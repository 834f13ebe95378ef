import process from 'node:process';

import { serve } from './serve.js';

const { PORT = '5173', CURVECAST_URL = 'http://127.0.0.1:7421', CURVECAST_TOKEN } = process.env;

try {
  const { url } = await serve({ port: Number(PORT), url: CURVECAST_URL, token: CURVECAST_TOKEN });
  console.log(`Play the game:   ${url}  (in two windows, for two players)`);
} catch (error) {
  console.error(`The game server cannot start. ${error}`);
  process.exit(1);
}
