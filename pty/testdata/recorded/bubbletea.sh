# teacounter is tests/programs/teacounter.
# step: ["", "n=0\\."]
# step: ["x", "n=1\\."]
# step: ["x", "n=2\\."]
exec teacounter plain
