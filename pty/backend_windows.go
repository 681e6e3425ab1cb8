package pty

import (
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

func startBackend(Config) (backend, error) { return nil, host.CheckPseudoTerminals() }

func startCommandTree(CommandConfig) (commandTree, error) { return nil, host.CheckPseudoTerminals() }

func pauseBriefly(d time.Duration) { <-time.After(d) }
