# A debounce of 300 ms in a program that ticks 60 times a second.
# step: ["", "n=0\\."]
# step: ["x", "n=1\\."]
# step: ["x", "n=2\\."]
exec node -e 'let n = 0; const show = text => process.stdout.write("\r" + text); setInterval(() => {}, 16); show("n=0.")
process.stdin.setRawMode(true).on("data", () => { show("..."); setTimeout(() => show(`n=${++n}.`), 300) })'
