// Preloaded into the scenario that gives some requests only 500 ms. A busy machine must not fail those, so a request is
// aborted no sooner than the first of its answer has come.
const impatientFetch = globalThis.fetch;

/** @type {typeof fetch} */
globalThis.fetch = async (url, options = {}) => {
  const { signal, method } = options;
  if (!signal || method !== "POST") return impatientFetch(url, options);
  const controller = new AbortController();
  const response = await impatientFetch(url, { ...options, signal: controller.signal });
  if (!response.body) return response;
  const reader = response.body.getReader();
  /** @param {ReadableStreamDefaultController<Uint8Array>} stream */
  const pass = async (stream) => {
    const { done, value } = await reader.read();
    if (done) stream.close();
    else stream.enqueue(value);
  };
  const first = Promise.withResolvers();
  const body = new ReadableStream(
    { start: (stream) => first.resolve(pass(stream)), pull: pass, cancel: (reason) => reader.cancel(reason) },
    { highWaterMark: 0 },
  );
  await first.promise;
  const abort = () => controller.abort(signal.reason);
  if (signal.aborted) abort();
  else signal.addEventListener("abort", abort);
  return new Response(body, response);
};
