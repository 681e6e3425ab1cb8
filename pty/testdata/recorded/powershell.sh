# PowerShell calls home, so record this in a network namespace that has only loopback.
# step: ["", "PS .*>"]
POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off exec pwsh -NoProfile
