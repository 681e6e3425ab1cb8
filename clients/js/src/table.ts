// Generated from the tool table by "go generate ./schemas". DO NOT EDIT.

export const version = "0.2.0";
/** The assertions that can wait. */
export const retrying: readonly string[] = ["assert_contains", "assert_at_position", "assert_snapshot"];
/** The fields whose keys are the user's own. */
export const freeForm: readonly string[] = ["env", "events", "headers", "json", "reaped", "state"];
