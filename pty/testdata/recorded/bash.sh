# step: ["", "\\$$"]
# step: ["e", "\\$ e"]
# step: ["cho $((6*7))\r", "42\\n"]
# step: ["sleep 0.2; echo $((7*7))\r", "49\\n"]
# step: ["sleep 0.8; seq 99 | less\r", "(?m)^:$"]
PS1='$ ' exec bash --norc
