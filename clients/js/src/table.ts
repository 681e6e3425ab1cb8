// Generated from the tool table by "go generate ./schemas". DO NOT EDIT.

export const version = "0.3.0";
/** The fields whose keys are the user's own. */
export const freeForm: readonly string[] = ["env", "events", "headers", "json", "reaped", "state"];
