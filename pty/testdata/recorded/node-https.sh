# HTTP/2 over TLS: a new connection, an open one, a key that leaves it idle, and a slow answer.
# step: ["", "n=0\\."]
# step: ["a", "n=1\\."]
# step: ["a", "n=2\\."]
# step: ["i", "idle"]
# step: ["s", "n=3\\."]
exec node -e 'let n = 0, server; const show = text => process.stdout.write("\r" + text); show("n=0.")
process.stdin.setRawMode(true).on("data", key => {
  if (key == "i") return show("idle")
  show("...."); server ??= require("http2").connect(process.env.SERVER, {rejectUnauthorized: false})
  server.request({":path": key == "s" ? "/?delay=1s" : "/?delay=100ms"}).on("end", () => show(`n=${++n}.`)).resume()
})'
