# step: ["", "\\[New\\]"]
# step: ["i", "INSERT"]
# step: ["x", "^x"]
# step: ["\u001b", "(?m)^ +1,1 +All$"]
exec vim -n -i NONE file
