package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

func (s *inspectSettings) watchCommand() *cobra.Command {
	var count uint
	cmd := s.leaf("watch URI", "Read a resource, and again each time that it changes", 1, 1, func(r *inspection, args []string) error {
		r.jsonLines = true
		err := r.watchResource(args[0], count)
		// Without --count, an interrupt is how a watch ends.
		if r.ctx.Err() != nil && count == 0 {
			return nil
		}
		return err
	})
	cmd.Flags().UintVar(&count, "count", 0, "exit after so many `changes` (default: at Ctrl+C)")
	return cmd
}

// noteUpdate takes a change of the watched resource, or of a part of it. Some servers tell every client of every change.
func (r *inspection) noteUpdate(changed string) {
	watched := r.watched.Load()
	if watched == nil {
		return
	}
	rest, below := strings.CutPrefix(changed, strings.TrimSuffix(*watched, "/"))
	if below && (rest == "" || strings.ContainsAny(rest[:1], "/?#")) {
		select {
		case r.updates <- changed:
		default:
		}
	}
}

// watchResource subscribes before it reads, so that no change falls between the two.
func (r *inspection) watchResource(uri string, count uint) error {
	ctx, cancel := r.step()
	defer cancel()
	r.watched.Store(&uri)
	ended, err := r.session.Subscribe(ctx, uri)
	if err != nil {
		return err
	}
	for changes := uint(0); ; changes++ {
		if err := r.read([]string{uri}); err != nil || r.writeErr != nil || (count > 0 && changes == count) {
			return err
		}
		select {
		case changed := <-r.updates:
			if !r.json {
				r.remark("%s updated: %s", time.Now().Format(time.TimeOnly), changed)
			}
		case err := <-ended:
			return err
		case <-r.session.Done():
			return r.session.Err()
		case <-r.ctx.Done():
			return errors.New("interrupted before the resource had changed as often as --count says")
		}
	}
}
