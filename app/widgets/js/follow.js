// Follows the class over a WebSocket, through drop-outs and restarts. It returns what stops it.

const SILENCE_MS = 25_000; // the server speaks at least every 10 s

export function follow(path, onState, onConnected = () => {}) {
  let socket, timer;

  function hangUp() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function connectAfter(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(connect, milliseconds);
  }

  function connect() {
    hangUp();
    socket = new WebSocket(location.origin.replace("http", "ws") + path);
    socket.onmessage = ({ data }) => {
      connectAfter(SILENCE_MS);
      onConnected(true);
      onState(JSON.parse(data));
    };
    socket.onclose = async () => {
      onConnected(false);
      connectAfter(500 + 1000 * Math.random());
      // A refused socket does not say why. Once another class has begun, its code is needed.
      const page = await fetch("/class/picture.css", { method: "HEAD" }).catch(() => null);
      if (page?.status === 403) location.replace("/j");
    };
    connectAfter(SILENCE_MS);
  }

  // A phone that slept or changed networks holds a socket that only looks open.
  const wake = () => document.hidden || connect();
  const events = ["online", "visibilitychange"];
  events.forEach((name) => addEventListener(name, wake));
  connect();
  return () => {
    events.forEach((name) => removeEventListener(name, wake));
    hangUp();
  };
}
