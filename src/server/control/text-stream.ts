import { setImmediate as nextTurn } from "node:timers/promises";

/** A response's body, made no faster than it is read. Calls are answered between its pieces. */
export function textStream(pieces: AsyncIterable<string>): ReadableStream<Uint8Array> {
  const iterator = pieces[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      await nextTurn();
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
    cancel: async () => void (await iterator.return?.()),
  });
}
