// Command teacounter is a Bubble Tea program that counts keys. Its argument picks how it reacts.
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
)

type (
	counted struct{}
	frame   struct{}
)

type model struct {
	manner        string
	count, frames int
}

func animate() tea.Cmd {
	return tea.Tick(20*time.Millisecond, func(time.Time) tea.Msg { return frame{} })
}

func (m model) Init() tea.Cmd {
	if m.manner == "animated" {
		return animate()
	}
	return nil
}

func (m model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message.(type) {
	case tea.KeyPressMsg:
		if m.manner == "timer" {
			return m, tea.Tick(45*time.Millisecond, func(time.Time) tea.Msg { return counted{} })
		}
		if m.manner == "debounce" {
			// What it draws at once is not yet the answer.
			m.frames++
			return m, tea.Tick(300*time.Millisecond, func(time.Time) tea.Msg { return counted{} })
		}
		for begun := time.Now(); m.manner == "compute" && time.Since(begun) < 120*time.Millisecond; {
			continue
		}
		m.count++
	case counted:
		m.count++
	case frame:
		m.frames++
		return m, animate()
	}
	return m, nil
}

func (m model) View() tea.View {
	return tea.NewView(fmt.Sprintf("n=%d. frame %d", m.count, m.frames))
}

func main() {
	if _, err := tea.NewProgram(model{manner: os.Args[1]}).Run(); err != nil {
		log.Fatal(err)
	}
}
