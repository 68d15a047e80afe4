// The package's index also loads fetch, WebSocket, caches and mocks, which takes four times as long, and replaces
// the dispatcher of Node's own fetch.
declare module 'undici/lib/dispatcher/agent.js' {
  export { Agent as default } from 'undici';
}
