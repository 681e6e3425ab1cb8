package client

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTimeSpentSigningInIsNotTheServers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start, restart := time.Now(), pauseTimeout(ctx)
		<-time.After(time.Hour)
		restart()
		<-ctx.Done()
		if took := time.Since(start); took != time.Hour+time.Minute {
			t.Errorf("timed out after %v", took)
		}
	})
}
