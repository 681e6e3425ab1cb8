// Serves HTTP/2 with OpenSSL, which sends its session tickets after the client's first request.
import { readFileSync } from "node:fs";
import http2 from "node:http2";

const [pem, port] = process.argv.slice(2);
http2
  .createSecureServer({ key: readFileSync(pem), cert: readFileSync(pem) }, (request, response) => {
    setTimeout(() => response.end("answer"), 1000 * Number.parseFloat(request.url.split("delay=")[1]));
  })
  .listen(Number(port), "127.0.0.1");
