package cli

import "github.com/mcp-tui-test/mcp-tui-test/pty"

const useNativeBuild = "If this is an emulated container, use one of this machine's own architecture."

func checkActivity(c *checkup) diagnosis {
	c.launch("echo ready; read line")
	switch {
	case c.call("get_status").Text("activity") == string(pty.Input):
		return diagnosis{Status: healthy, Detail: "The kernel shows what a program waits for."}
	case pty.SystemLimits().HidesWaits:
		return diagnosis{
			Status: limited, Remedy: useNativeBuild,
			Detail: "/proc does not show this build's system calls, as under an emulator such as QEMU. " +
				"The activity is unknown, and a read after input takes all of settle_time.",
		}
	}
	return diagnosis{
		Status: limited, Remedy: waitForOutcome,
		Detail: "What a program waits for cannot be seen. " +
			"The activity is unknown, and a read after input takes all of settle_time.",
	}
}

var lostOrphans = diagnosis{
	Status: limited, Remedy: useNativeBuild,
	Detail: "PR_SET_CHILD_SUBREAPER fails, as under an emulator such as QEMU. " +
		"Closing still ends a process that left its parent, but a key does not wait for its work.",
}
