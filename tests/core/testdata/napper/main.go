// Command napper counts keys, each after a short timer.
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	for n, key := 0, make([]byte, 1); ; n++ {
		fmt.Printf("\rn=%d.", n)
		if _, err := os.Stdin.Read(key); err != nil {
			return
		}
		<-time.After(30 * time.Millisecond)
	}
}
