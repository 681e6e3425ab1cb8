# step: ["", "preview 1 "]
# step: ["7", "preview 7 "]
# step: ["8", "preview 78 "]
seq 999 >list
exec fzf --preview 'sleep 0.2; echo preview {} .' <list
