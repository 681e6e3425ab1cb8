// Asks the server at its second argument, by the protocol in its first, and counts the answers. The key q wants one
// after 50 ms, and s after 1 s. Any other key is only counted.
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";

const [protocol, address] = process.argv.slice(2);
const [host, port] = address.split(":");
const agent = new http.Agent({ keepAlive: true });
let count = 0;
let connection;

/** @param {string} text */
const show = (text) => process.stdout.write(`\r${text}\x1b[K`);
const answered = () => show(`n=${++count}.`);

/** @param {string} kind @param {string} text */
function postgresMessage(kind, text) {
  const message = Buffer.from(`${kind}....${text}`, "latin1");
  message.writeInt32BE(text.length + 4, kind.length);
  return message;
}

/** @param {() => void} then */
function whenPostgresIsReady(then) {
  /** @param {Buffer} data */
  const look = (data) => {
    if (!data.toString("latin1").endsWith("Z\0\0\0\x05I")) return;
    connection.off("data", look);
    then();
  };
  connection.on("data", look);
}

/** @type {Record<string, (seconds: number) => void>} */
const ask = {
  http: (seconds) => http.get(`http://${address}/?delay=${seconds}s`, { agent }, (body) => body.on("end", answered).resume()),
  events: (seconds) =>
    http.get(`http://${address}/?events=1&delay=${seconds}s`, { agent }, (body) => body.once("data", answered).resume()),
  http2(seconds) {
    connection ??= http2.connect(`https://${address}`, { rejectUnauthorized: false });
    connection
      .request({ ":path": `/?delay=${seconds}s` })
      .on("end", answered)
      .resume();
  },
  redis(seconds) {
    connection ??= net.connect(Number(port), host).on("data", answered);
    connection.write(`DEBUG SLEEP ${seconds}\r\n`);
  },
  postgres(seconds) {
    const query = () => {
      connection.write(postgresMessage("Q", `select pg_sleep(${seconds})\0`));
      whenPostgresIsReady(answered);
    };
    if (connection) return query();
    connection = net.connect(Number(port), host);
    connection.write(postgresMessage("", "\0\x03\0\0user\0postgres\0\0"));
    whenPostgresIsReady(query);
  },
};

process.stdin.setRawMode(true).on("data", (key) => {
  const seconds = { q: 0.05, s: 1 }[String(key)];
  if (!seconds) return answered();
  show("wait");
  ask[protocol](seconds);
});
show("n=0.");
