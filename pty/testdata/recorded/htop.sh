# step: ["", "Load average"]
# step: ["h", "Released under"]
exec htop
