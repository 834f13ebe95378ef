// For tests outside this folder, which cannot import its packages by name.

export { WebSocket } from 'ws';
