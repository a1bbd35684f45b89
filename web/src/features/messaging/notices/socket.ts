const RECONNECT_MS = 5000;
const HEARTBEAT_MS = 20_000;

function announcesNotice(frame: unknown): boolean {
  try {
    return ['topic', 'user'].includes(JSON.parse(String(frame)).cmd);
  } catch {
    return false;
  }
}

/**
 * Keeps one socket open until the returned function is called. `onNews` is called for each notice,
 * and after a reconnection, since notices may have come in between.
 */
export function listenForNotices(address: () => Promise<string>, onNews: () => void): () => void {
  let socket: WebSocket | undefined;
  let heartbeat: ReturnType<typeof setInterval> | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;

  function hangUp() {
    clearInterval(heartbeat);
    clearTimeout(retry);
    if (!socket) return;
    // An error is followed by a close, which must not start a second attempt.
    socket.onopen = socket.onmessage = socket.onerror = socket.onclose = null;
    socket.close();
  }

  function reconnect() {
    hangUp();
    if (!stopped) retry = setTimeout(connect, RECONNECT_MS, true);
  }

  function open(url: string, isAgain: boolean) {
    const opened = new WebSocket(url);
    socket = opened;
    let answered = true;
    opened.onopen = () => {
      if (isAgain) onNews();
      heartbeat = setInterval(() => {
        // A dead network does not close the socket. It only goes quiet.
        if (!answered) return reconnect();
        answered = false;
        opened.send('HeartBeat');
      }, HEARTBEAT_MS);
    };
    opened.onmessage = ({ data }) => {
      answered = true;
      if (announcesNotice(data)) onNews();
    };
    opened.onerror = opened.onclose = reconnect;
  }

  function connect(isAgain: boolean) {
    address()
      .then((url) => stopped || open(url, isAgain))
      .catch(reconnect);
  }

  connect(false);
  return () => {
    stopped = true;
    hangUp();
  };
}
