// Counts keys, at once or after the milliseconds that its argument gives.
const delay = Number(process.argv[2]);
let count = 0;
const show = () => process.stdout.write(`\rn=${count++}.`);
process.stdin.setRawMode(true);
process.stdin.on("data", () => (delay ? setTimeout(show, delay) : setImmediate(show)));
show();
