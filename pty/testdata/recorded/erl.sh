# step: ["", "1>"]
# step: ["6*7.\r", "42\\n2>"]
exec erl
