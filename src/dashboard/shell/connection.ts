import { useEffect, useRef, useState } from "preact/hooks";
import { news, request } from "./api.js";

const ASK_EVERY_MS = 1000;
const PATIENCE_MS = 4000;

/** Whether the sandbox answers. When another process does, every view is told to load again. */
export function useConnection(paused: boolean): boolean {
  const [connected, setConnected] = useState(true);
  const instance = useRef<string>();
  useEffect(() => {
    const ask = async (): Promise<void> => {
      if (document.hidden && instance.current) return;
      const answer = await request("instance", { signal: AbortSignal.timeout(PATIENCE_MS) })
        .then((response) => response.text())
        .catch(() => undefined);
      setConnected(answer !== undefined);
      if (answer && instance.current && answer !== instance.current) news.dispatchEvent(new Event("restarted"));
      instance.current = answer ?? instance.current;
    };
    if (paused) return;
    ask();
    const timer = setInterval(ask, ASK_EVERY_MS);
    return () => clearInterval(timer);
  }, [paused]);
  return connected;
}
